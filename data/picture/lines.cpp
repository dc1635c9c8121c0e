// Lines are bands in which the middles of components overlap. Within a line, components that
// overlap sideways are one letter, and what is too wide for a letter is cut where it is thinnest.
// The baseline is where most letters end, and the tall ones give the height of the capitals.
#include "data/picture/lines.hpp"

#include <cmath>

#include "data/order.hpp"

namespace glyphsift {
namespace {

/// The median over 200 Google Fonts families.
constexpr float ascender_per_capital = 1.04F;

/// The height of the piece that the median pixel of ink belongs to, counting by the root of the
/// area so that neither dust nor one large shape decides.
int typical_height(const Components& components, std::vector<int> pieces) {
  const auto piece = [&](int index) -> const Component& { return components.pieces[index]; };
  std::sort(pieces.begin(), pieces.end(),
            [&](int a, int b) { return piece(a).box.height() < piece(b).box.height(); });
  double left = 0;
  for (const int index : pieces) left += std::sqrt(piece(index).area) / 2;
  for (const int index : pieces) {
    left -= std::sqrt(piece(index).area);
    if (left <= 0) return piece(index).box.height();
  }
  return 0;
}

void absorb(Cluster& into, const Cluster& other) {
  into.box = united(into.box, other.box);
  into.pieces.insert(into.pieces.end(), other.pieces.begin(), other.pieces.end());
}

/// Negative where they overlap.
int gap_across(const Box& a, const Box& b) {
  return std::max(a.left, b.left) - std::min(a.right, b.right);
}
int gap_down(const Box& a, const Box& b) {
  return std::max(a.top, b.top) - std::min(a.bottom, b.bottom);
}

std::vector<Cluster> find_bands(const Components& components, std::vector<int> pieces) {
  const auto box_of = [&](int index) { return components.pieces[index].box; };
  const auto core_top = [&](int index) { return box_of(index).top + 0.3 * box_of(index).height(); };
  const int typical = typical_height(components, pieces);
  std::sort(pieces.begin(), pieces.end(),
            [&](int a, int b) { return std::pair(core_top(a), a) < std::pair(core_top(b), b); });
  std::vector<Cluster> bands;
  double core_bottom = -1;
  for (const int index : pieces) {
    const Box box = box_of(index);
    if (box.height() < 0.5 * typical) continue;
    if (core_top(index) > core_bottom) bands.emplace_back();
    absorb(bands.back(), {box, {index}});
    core_bottom = std::max(core_bottom, box.bottom - 0.3 * box.height());
  }
  // The upper and lower halves of stencil letters, and the rows of dotted ones, are one line.
  std::vector<Cluster> lines;
  for (const Cluster& band : bands) {
    const Box last = lines.empty() ? Box() : lines.back().box;
    const double low = std::min(last.height(), band.box.height());
    const double high = std::max(last.height(), band.box.height());
    const int gap = gap_down(last, band.box);
    const bool joined =
        gap < -0.35 * low || (gap < 0.12 * high && low < 0.5 * high) || (low < 9 && gap < 6);
    if (lines.empty() || !joined) lines.emplace_back();
    absorb(lines.back(), band);
  }
  // Dots and accents go to the nearest line. What is far from all may be lines of smaller text.
  std::vector<Cluster> with_marks = lines;
  std::vector<int> strays;
  for (const int index : pieces) {
    const Box box = box_of(index);
    if (box.height() >= 0.5 * typical) continue;
    const auto nearest = std::min_element(
        lines.begin(), lines.end(),
        [&](const auto& a, const auto& b) { return gap_down(a.box, box) < gap_down(b.box, box); });
    if (gap_down(nearest->box, box) > 0.2 * nearest->box.height()) {
      strays.push_back(index);
    } else {
      absorb(with_marks[nearest - lines.begin()], {box, {index}});
    }
  }
  if (typical_height(components, strays) < std::max(8, typical / 6)) return with_marks;
  for (Cluster& line : find_bands(components, strays)) {
    if (line.pieces.size() >= 3) with_marks.push_back(std::move(line));
  }
  std::stable_sort(with_marks.begin(), with_marks.end(),
                   [](const Cluster& a, const Cluster& b) { return a.box.top < b.box.top; });
  return with_marks;
}

/// The tallest pieces start letters, and each smaller one joins the letter that it lies over.
std::vector<Cluster> stack_pieces(const Components& components, std::vector<int> pieces,
                                  float size) {
  const auto box_of = [&](int index) { return components.pieces[index].box; };
  std::stable_sort(pieces.begin(), pieces.end(),
                   [&](int a, int b) { return box_of(a).height() > box_of(b).height(); });
  std::vector<Cluster> letters;
  for (const int index : pieces) {
    const Box box = box_of(index);
    const bool small = box.height() < 0.3F * size;
    Cluster* best = nullptr;
    float best_gap = small ? 0.06F * size : -0.85F * box.width();
    for (Cluster& letter : letters) {
      // A dot prefers the stem below it to a taller neighbour, such as an f.
      const bool apart = gap_down(letter.box, box) >= 0;
      const float gap = gap_across(letter.box, box) - (apart ? 0.6F * box.width() : 0);
      if (gap >= best_gap) continue;
      best = &letter;
      best_gap = gap;
    }
    absorb(best != nullptr ? *best : letters.emplace_back(), {box, {index}});
  }
  std::stable_sort(letters.begin(), letters.end(), [](const Cluster& a, const Cluster& b) {
    return a.box.left + a.box.right < b.box.left + b.box.right;
  });
  return letters;
}

/// A stencil face has no closed counters, and a striped or dotted one many pieces to a letter.
bool is_in_pieces(const Image& picture, const Cluster& line, const std::vector<Cluster>& letters) {
  if (letters.size() < 8) return false;
  const auto is_stripe = [](const Cluster& letter) {
    return 4 * letter.box.width() < letter.box.height();
  };
  if (std::count_if(letters.begin(), letters.end(), is_stripe) > 0.4 * letters.size()) return true;
  Image paper = crop(picture, line.box.grown(1));
  for (std::uint8_t& pixel : paper.values()) pixel = 255 - pixel;
  const std::size_t counters =
      connected_components(paper, 256 - faint_ink_threshold).pieces.size() - 1;
  return counters <= letters.size() / 25 || line.pieces.size() > 2 * letters.size();
}

/// Joins the pieces of letters that lie side by side, across the narrowest gaps first.
void join_pieces(std::vector<Cluster>& letters, float size) {
  std::vector<float> gaps;
  for (std::size_t i = 1; i < letters.size(); ++i)
    gaps.push_back(gap_across(letters[i - 1].box, letters[i].box));

  const float widest_gap = std::min(0.16F * size, value_at_share(gaps, 0.42));
  for (int gap = 0; gap <= std::max(widest_gap, 0.0F); ++gap) {
    for (std::size_t i = letters.size(); i-- > 1;) {
      if (gap_across(letters[i - 1].box, letters[i].box) > gap) continue;
      if (united(letters[i - 1].box, letters[i].box).width() > 0.95F * size) continue;
      absorb(letters[i - 1], letters[i]);
      letters.erase(letters.begin() + i);
    }
  }
}

/// Cuts a word of joined letters into windows about a letter wide.
void cut_word(const Components& components, const Cluster& word, float size,
              std::vector<Cluster>& out) {
  std::vector<Box> columns(word.box.width());
  std::vector<int> ink(word.box.width());
  for (int y = word.box.top; y < word.box.bottom; ++y) {
    for (int x = word.box.left; x < word.box.right; ++x) {
      if (!std::binary_search(word.pieces.begin(), word.pieces.end(), components.labels(y, x)))
        continue;
      columns[x - word.box.left] = united(columns[x - word.box.left], {x, y, x + 1, y + 1});
      ++ink[x - word.box.left];
    }
  }
  const int least = std::max(1.0F, 0.35F * size);
  for (int start = 0, end = 0; start < word.box.width(); start = end) {
    end = word.box.width();
    if (end - start > 3 * least) {
      const int last = std::min(start + 3 * least, end - least);
      end = std::min_element(ink.begin() + start + least, ink.begin() + last) - ink.begin();
    }
    Box box;
    for (int x = start; x < end; ++x) box = united(box, columns[x]);
    if (!box.empty()) out.push_back({box, word.pieces});
  }
}

std::vector<Cluster> letters_of(const Components& components, std::vector<Cluster> words,
                                float size) {
  std::vector<float> widths;
  widths.reserve(words.size());
  for (const Cluster& word : words) widths.push_back(word.box.width());
  // A W is about twice as wide as the usual letter.
  const float widest = std::clamp(2.1F * value_at_share(widths, 0.5), 1.6F * size, 2.4F * size);
  std::vector<Cluster> letters;
  for (Cluster& word : words) {
    std::sort(word.pieces.begin(), word.pieces.end());
    if (word.box.width() > widest) {
      cut_word(components, word, size, letters);
    } else {
      letters.push_back(std::move(word));
    }
  }
  return letters;
}

/// How much of a pixel the ink fills at most, along one row of a box.
float coverage(const Image& picture, const Box& box, int y) {
  if (y < 0 || y >= picture.height()) return 0;
  const std::span<const std::uint8_t> row = picture.row(y).subspan(box.left, box.width());
  return 1 - *std::min_element(row.begin(), row.end()) / 255.0F;
}

/// Sets the baseline, and returns how far each letter rises above it, to a fraction of a pixel.
std::vector<float> measure(const Image& picture, TextLine& line) {
  std::vector<float> bottoms;
  std::vector<float> rises;
  for (const Cluster& letter : line.letters) {
    const Box& box = letter.box;
    bottoms.push_back(box.bottom - 1 + coverage(picture, box, box.bottom - 1) +
                      coverage(picture, box, box.bottom));
    rises.push_back(box.top + 1 - coverage(picture, box, box.top) -
                    coverage(picture, box, box.top - 1));
  }
  // Above the median, since round letters overshoot the baseline and descenders pass it.
  line.baseline = value_at_share(bottoms, 0.3);
  for (float& rise : rises) rise = line.baseline - rise;
  return rises;
}

/// `rises` are in reading order.
float cap_height_from(const std::vector<float>& rises) {
  const float high = value_at_share(rises, rises.size() < 12 ? 1 : 0.93);
  std::vector<float> tall;
  for (const float rise : rises) {
    if (rise >= 0.88F * high) tall.push_back(rise);
  }
  if (tall.empty()) return 0;
  if (tall.size() >= 0.75 * rises.size()) return value_at_share(tall, 0.45);  // Capitals only.
  // Text that opens with a tall letter most likely opens with a capital.
  const float by_ascenders = value_at_share(tall, 0.5) / ascender_per_capital;
  const float first = rises.front();
  return first > 0.85F * by_ascenders && first < 1.4F * by_ascenders ? first : by_ascenders;
}

}  // namespace

std::vector<int> plausible_pieces(const Components& components) {
  const int width = components.labels.width();
  const int height = components.labels.height();
  std::vector<int> pieces;
  for (int i = 0; i < std::ssize(components.pieces); ++i) {
    const Box& box = components.pieces[i].box;
    if (box.width() < 40 * box.height() && box.height() < 60 * box.width()) pieces.push_back(i);
  }
  const auto edges_of = [&](int index) {
    const Box& box = components.pieces[index].box;
    return (box.left == 0) + (box.top == 0) + (box.right == width) + (box.bottom == height);
  };
  std::vector<int> inner = pieces;
  std::erase_if(inner, [&](int index) { return edges_of(index) >= 3; });
  if (inner.size() < 3) return pieces;
  const int typical = typical_height(components, inner);
  std::vector<int> kept = pieces;
  std::erase_if(kept, [&](int index) {
    const Box& box = components.pieces[index].box;

    const bool is_rule = box.width() > 3 * typical && box.height() < 0.3 * typical;
    // Frames and blocks of colour are larger than letters, and have a straight top.
    const auto top = components.labels.row(box.top).subspan(box.left, box.width());
    const bool is_block = box.height() > 1.5 * typical && box.width() > 3 * typical &&
                          std::count(top.begin(), top.end(), index) > 0.6 * box.width();
    // Where the typical piece is tiny, it is a dot or a speck of a larger letter.
    const double tallest = edges_of(index) >= 2 ? 2.5 : typical < 12 ? 30 : 5;
    return is_rule || is_block || box.height() > tallest * typical;
  });
  return kept.empty() ? pieces : kept;
}

std::vector<TextLine> find_lines(const Image& picture, const Components& components) {
  std::vector<TextLine> lines;
  std::vector<std::vector<float>> rises;
  for (const Cluster& band : find_bands(components, plausible_pieces(components))) {
    const float size = 0.75F * band.box.height();  // A first guess at the capitals' height.
    std::vector<Cluster> words = stack_pieces(components, band.pieces, size);
    if (is_in_pieces(picture, band, words)) join_pieces(words, size);
    std::erase_if(words, [size](const Cluster& word) { return word.box.height() < 0.28F * size; });
    if (words.empty()) continue;
    TextLine line{letters_of(components, std::move(words), size)};
    rises.push_back(measure(picture, line));
    lines.push_back(std::move(line));
  }
  // Lines whose small letters are of one size share their evidence: not each has a capital.
  std::vector<float> small_sizes;
  small_sizes.reserve(rises.size());
  for (const std::vector<float>& line : rises) small_sizes.push_back(value_at_share(line, 0.25));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::vector<float> pooled;
    for (std::size_t j = 0; j < lines.size(); ++j) {
      if (std::abs(small_sizes[j] - small_sizes[i]) > 0.1F * std::abs(small_sizes[i])) continue;
      pooled.insert(pooled.end(), rises[j].begin(), rises[j].end());
    }
    lines[i].cap_height = cap_height_from(pooled);
  }
  return lines;
}

}  // namespace glyphsift
