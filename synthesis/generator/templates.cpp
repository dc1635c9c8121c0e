#include "synthesis/generator/templates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cluster/kmeans.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "nn/adam.hpp"
#include "synthesis/generator/description.hpp"
#include "synthesis/generator/whole.hpp"

namespace glyphsift::synthesis {
namespace {

constexpr std::size_t least_members = 5;
constexpr std::size_t most_candidates = 32;
constexpr float stored_margin = 2;

// ---- Fitting warps without a network ----

struct Pairing {
  const Template* shape;
  const Letterform* real;
};

struct Fit {
  Matrix<float> coefficients;  ///< One row for each pairing.
  std::vector<float> losses;   ///< The mean of the last three steps.
};

Fit fit_warps(std::span<const Pairing> pairings, std::span<const SampledBasis> steps) {
  Fit fit{{pairings.size(), warp_coefficients}, std::vector<float>(pairings.size())};
  for (std::size_t i = 0; i < pairings.size(); ++i) {
    match_box(*pairings[i].shape, *pairings[i].real, fit.coefficients.row(i).data());
  }
  nn::Parameters parameters;
  const nn::Variable warps =
      parameters.add("warps", {pairings.size(), warp_coefficients}, fit.coefficients.values());
  nn::Adam adam(parameters, {.beta1 = 0.6, .beta2 = 0.9, .epsilon = 0.01F});
  for (std::size_t step = 0; step < steps.size(); ++step) {
    float* gradients = warps.gradient->receive().data;
    for (std::size_t i = 0; i < pairings.size(); ++i) {
      const float loss =
          warp_loss(*pairings[i].shape, warps.value + i * warp_coefficients, *pairings[i].real,
                    steps[step], gradients + i * warp_coefficients);
      if (step + 3 >= steps.size()) fit.losses[i] += loss / 3;
    }
    adam.step(0.25F * (1 - static_cast<double>(step) / static_cast<double>(steps.size())));
  }
  std::copy_n(warps.value, warps.shape.size(), fit.coefficients.data());
  return fit;
}

std::vector<SampledBasis> sample_steps(std::size_t count, Random random) {
  std::vector<SampledBasis> steps(count);
  for (SampledBasis& basis : steps) basis = sample_basis(random);
  return steps;
}

// ---- One template ----

/// The indices of the values, from the least to the greatest.
std::vector<std::size_t> ranked(std::span<const float> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return values[a] < values[b]; });
  return order;
}

/// The fonts that fit this style best of all, the closest first, and then the rest by how nearly.
struct Following {
  std::vector<std::size_t> fonts;
  std::size_t own = 0;
};

Following following_of(const Matrix<float>& misfits, std::size_t style) {
  Following following;
  std::vector<float> keys;
  for (std::size_t font = 0; font < misfits.rows(); ++font) {
    const std::span<const float> row = misfits.row(font);
    const float regret = row[style] - *std::min_element(row.begin(), row.end());
    keys.push_back(regret > 0 ? regret : -1 / (1 + row[style]));
    following.own += regret > 0 ? 0 : 1;
  }
  following.fonts = ranked(keys);
  return following;
}

/// The pieces and holes of a character in a sample of all fonts.
std::vector<Topology> survey_topologies(const Examples& examples, std::size_t character) {
  std::vector<Topology> found;
  const std::size_t stride = divide_rounding_up(examples.fonts.size(), 64);
  for (std::size_t font = 0; font < examples.fonts.size(); font += stride) {
    const ExampleLetter& letter = examples.fonts[font].letters[character];
    if (letter.exists()) found.push_back(topology_of(unpack(letter.field)));
  }
  return found;
}

/// The style's letters that have its usual pieces and holes. Other fonts fill in if they are few.
std::vector<Letterform> candidates_for(const Examples& examples, const Following& following,
                                       std::size_t character, std::span<const Topology> survey) {
  std::vector<Letterform> letters;
  std::vector<Topology> topologies;
  for (std::size_t rank = 0; rank < following.fonts.size(); ++rank) {
    if (letters.size() >= (rank < following.own ? most_candidates : least_members)) break;
    const ExampleLetter& letter = examples.fonts[following.fonts[rank]].letters[character];
    if (!letter.exists()) continue;
    letters.push_back(letter.form());
    topologies.push_back(topology_of(letters.back().field));
  }
  const auto support = [&](const Topology& topology) {
    return std::count(topologies.begin(), topologies.end(), topology) *
           (1 + std::count(survey.begin(), survey.end(), topology));
  };
  const Topology usual = *std::max_element(topologies.begin(), topologies.end(),
                                           [&](auto a, auto b) { return support(a) < support(b); });
  std::vector<Letterform> alike;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (topologies[i] == usual) alike.push_back(letters[i]);
  }
  for (std::size_t rank = letters.size(); rank < following.fonts.size() && alike.size() < 3;
       ++rank) {
    const ExampleLetter& letter = examples.fonts[following.fonts[rank]].letters[character];
    if (letter.exists() && topology_of(unpack(letter.field)) == usual)
      alike.push_back(letter.form());
  }
  return alike.size() < 2 ? letters : alike;
}

/// The most central letter first, and then those that are most like it.
std::vector<Letterform> central_letters(std::vector<Letterform> letters, std::size_t count) {
  std::vector<Description> descriptions;
  descriptions.reserve(letters.size());
  for (const Letterform& letter : letters) descriptions.push_back(describe(letter));
  Matrix<float> distances(letters.size(), letters.size());
  std::vector<float> totals(letters.size());
  for (std::size_t a = 0; a < letters.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const auto &first = descriptions[a].picture, &second = descriptions[b].picture;
      float apart = 0, together = 1;
      for (std::size_t i = 0; i < first.size(); ++i) {
        apart += std::abs(first[i] - second[i]);
        together += first[i] + second[i];
      }
      const float width =
          descriptions[a].measures[log_ink_width] - descriptions[b].measures[log_ink_width];
      distances(a, b) = distances(b, a) = apart / together + 0.2F * std::abs(width);
      totals[a] += distances(a, b);
      totals[b] += distances(a, b);
    }
  }
  std::vector<Letterform> chosen;
  for (const std::size_t index : ranked(distances.row(ranked(totals).front()))) {
    if (chosen.size() < count) chosen.push_back(std::move(letters[index]));
  }
  return chosen;
}

Field congeal(const std::vector<Letterform>& members, std::span<const SampledBasis> steps) {
  Template shape(members.front().field);
  std::vector<Pairing> pairings;
  pairings.reserve(members.size());
  for (const Letterform& member : members) pairings.push_back({&shape, &member});
  const Fit fit = fit_warps(pairings, steps);

  // Those that fit worst are of another construction, and would only blur the rest.
  std::vector<std::size_t> kept = ranked(fit.losses);
  kept.resize(kept.size() - kept.size() / 3);
  std::vector<Matrix<float>> aligned;
  std::vector<float> mean_warp(warp_coefficients);
  for (const std::size_t member : kept) {
    aligned.push_back(unwarp(shape, fit.coefficients.row(member).data(), members[member]));
    for (std::size_t i = 0; i < warp_coefficients; ++i) {
      mean_warp[i] += fit.coefficients(member, i) / static_cast<float>(kept.size());
    }
  }

  Field average = shape.distances;
  std::vector<float> values(aligned.size());
  const auto trimmed = static_cast<std::ptrdiff_t>(values.size() / 4);
  for (std::size_t texel = 0; texel < average.values.values().size(); ++texel) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = aligned[i].data()[texel];
    std::sort(values.begin(), values.end());
    average.values.data()[texel] =
        std::accumulate(values.begin() + trimmed, values.end() - trimmed, 0.0F) /
        static_cast<float>(std::ssize(values) - 2 * trimmed);
  }
  keep_whole(average, shape.distances.values);
  return redistance(draw_warped(Template(average), mean_warp.data(), 0.5F), stored_margin);
}

// ---- Styles ----

TemplateSet make_templates(const Examples& examples, const Matrix<float>& misfits,
                           std::span<const std::size_t> characters, const Random& random,
                           Progress& progress) {
  const std::vector<SampledBasis> steps = sample_steps(40, random);
  TemplateSet templates(misfits.columns() * characters.size());
  parallel_for(characters.size(), [&](std::size_t index) {
    const std::vector<Topology> survey = survey_topologies(examples, characters[index]);
    for (std::size_t style = 0; style < misfits.columns(); ++style) {
      const std::vector<Letterform> members = central_letters(
          candidates_for(examples, following_of(misfits, style), characters[index], survey), 12);
      templates[style * characters.size() + index] = pack(congeal(members, steps));
    }
    progress.advance();
  });
  return templates;
}

/// Squared distances from k-means centres, over coarse pictures and measures of the probes.
Matrix<float> first_misfits(const Examples& examples, std::span<const std::size_t> probes,
                            std::size_t style_count, std::uint64_t seed) {
  constexpr std::size_t side = picture_side / 2;
  constexpr std::size_t size = side * side + log_advance;
  Matrix<float> points(examples.fonts.size(), probes.size() * size);
  parallel_for(points.rows(), [&](std::size_t font) {
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      const ExampleLetter& letter = examples.fonts[font].letters[probes[probe]];
      if (!letter.exists()) continue;
      const Description description = describe(letter.form());
      float* point = &points(font, probe * size);
      for (std::size_t i = 0; i < description.picture.size(); ++i) {
        point[i / picture_side / 2 * side + i % picture_side / 2] += description.picture[i] / 4;
      }
      for (const Measure measure : {ink_top, log_upright_stroke, log_level_stroke}) {
        point[side * side + measure] =
            0.7F * description.measures[measure] / measure_spreads[measure];
      }
    }
  });
  const Matrix<float> centres =
      cluster::kmeans(points.view(), {.clusters = style_count, .restarts = 4, .seed = seed})
          .centres;
  Matrix<float> misfits(points.rows(), style_count);
  for (std::size_t font = 0; font < points.rows(); ++font) {
    for (std::size_t style = 0; style < style_count; ++style) {
      for (std::size_t i = 0; i < points.columns(); ++i) {
        const float difference = points(font, i) - centres(style, i);
        misfits(font, style) += difference * difference;
      }
    }
  }
  return misfits;
}

Matrix<float> measure_misfits(const Examples& examples, std::span<const std::size_t> probes,
                              const TemplateSet& templates, const Random& random,
                              Progress& progress) {
  const std::vector<SampledBasis> steps = sample_steps(14, random);
  std::vector<Template> shapes;
  for (const PackedField& packed : templates) shapes.emplace_back(unpack(packed));
  Matrix<float> misfits(examples.fonts.size(), templates.size() / probes.size());
  parallel_for(misfits.rows(), [&](std::size_t font) {
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      const ExampleLetter& letter = examples.fonts[font].letters[probes[probe]];
      if (!letter.exists()) continue;
      const Letterform real = letter.form();
      for (std::size_t style = 0; style < misfits.columns(); ++style) {
        const Pairing pairing{&shapes[style * probes.size() + probe], &real};
        misfits(font, style) +=
            fit_warps({&pairing, 1}, steps).losses[0] / static_cast<float>(probes.size());
      }
    }
    progress.advance();
  });
  return misfits;
}

}  // namespace

Styles learn_styles(const Examples& examples, std::span<const std::size_t> probes,
                    std::size_t style_count, std::uint64_t seed, const Checkpoint& checkpoint) {
  std::vector<std::size_t> characters(examples.fonts.front().letters.size());
  std::iota(characters.begin(), characters.end(), 0);
  if (const std::optional<TensorFile> saved = checkpoint.load()) {
    return {load_templates(*saved, style_count * characters.size()),
            saved->matrix<float>("misfits", examples.fonts.size(), style_count)};
  }

  const std::size_t rounds = 3;
  const Random random(seed);
  Progress progress("Learning templates",
                    rounds * (probes.size() + examples.fonts.size()) + characters.size());
  Styles styles{{}, first_misfits(examples, probes, style_count, seed)};
  for (std::size_t round = 0; round < rounds; ++round) {
    const TemplateSet templates =
        make_templates(examples, styles.misfits, probes, random, progress);
    styles.misfits = measure_misfits(examples, probes, templates, random, progress);
  }
  styles.templates = make_templates(examples, styles.misfits, characters, random, progress);
  checkpoint.save([&](TensorWriter& file) {
    save_templates(file, styles.templates);
    file.add("misfits", styles.misfits);
  });
  return styles;
}

void save_templates(TensorWriter& file, const TemplateSet& templates) {
  Matrix<float> boxes(0, 4);
  std::vector<std::int8_t> texels;
  for (const auto& [values, origin] : templates) {
    boxes.append(std::array{origin.x, origin.y, static_cast<float>(values.width()),
                            static_cast<float>(values.height())});
    texels.insert(texels.end(), values.values().begin(), values.values().end());
  }
  file.add("templates.boxes", boxes);
  file.add("templates.distances", texels);
}

TemplateSet load_templates(const TensorFile& file, std::size_t count) {
  constexpr float largest = 16 * letter_height;
  const Matrix<float> boxes = file.matrix<float>("templates.boxes", count, 4);
  std::span<const std::int8_t> texels = file.view<std::int8_t>("templates.distances", 1).values();
  TemplateSet templates;
  for (std::size_t i = 0; i < count; ++i) {
    const std::span<const float> box = boxes.row(i);
    if (!std::all_of(box.begin(), box.end(), [](float each) { return std::abs(each) < largest; }) ||
        box[2] < 2 || box[3] < 2 || box[2] * box[3] > static_cast<float>(texels.size())) {
      file.refuse("a template has an impossible size");
    }
    const MatrixView<std::int8_t> values(texels.data(), static_cast<std::size_t>(box[3]),
                                         static_cast<std::size_t>(box[2]));
    templates.push_back({Matrix<std::int8_t>(values), {box[0], box[1]}});
    texels = texels.subspan(values.values().size());
  }
  return templates;
}

}  // namespace glyphsift::synthesis
