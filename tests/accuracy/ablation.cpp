// Cross-validates the default recipe with one ingredient changed at a time, on the fonts' files and
// on screenshots of them, and prints the table of docs/method.md.
//
//     ablation PARTS SCREENSHOTS [ROW]     SCREENSHOTS holds FILE.png for every font
#include <algorithm>
#include <cstdio>
#include <functional>

#include "analysis/additive_model.hpp"
#include "analysis/holdout.hpp"
#include "analysis/statistics.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"

namespace glyphsift {
namespace {

struct Variant {
  const char* name;
  std::function<void(AdditiveOptions&)> change;
};

const Variant variants[] = {
    {"The default recipe", [](AdditiveOptions&) {}},
    {"Without contour parts", [](AdditiveOptions& o) { o.kinds = {PartKind::keypoint}; }},
    {"Without keypoint parts", [](AdditiveOptions& o) { o.kinds = {PartKind::contour}; }},
    {"Without geometry", [](AdditiveOptions& o) { o.codebook.geometry = 0; }},
    {"Without whitening", [](AdditiveOptions& o) { o.codebook.whitening = 0; }},
    {"Without the constant in each term", [](AdditiveOptions& o) { o.codebook.presence = 0; }},
    {"Without damping", [](AdditiveOptions& o) { o.damping = 0; }},
    {"Tags as yes or no, not as weights", [](AdditiveOptions& o) { o.soft_targets = false; }},
    {"Without calibration", [](AdditiveOptions& o) { o.calibrated = false; }},
    {"Solved in blocks of 256 fonts", [](AdditiveOptions& o) { o.logistic.block_size = 256; }},
};

std::vector<Parts> read_screenshots(const Dataset& dataset, const Path& folder) {
  std::vector<Parts> parts(dataset.size());
  parallel_for(parts.size(), [&](std::size_t font) {
    const Path file = folder / path_from_utf8(dataset.corpus().fonts[font].file + ".png");
    try {
      parts[font] = read_source(parse_source(to_utf8(file)), dataset.settings()).parts;
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\n", error.what());  // It is scored as a font without parts.
    }
  });
  return parts;
}

void measure(const Dataset& dataset, const std::vector<Parts>& screenshots,
             const Variant& variant) {
  AdditiveOptions options;
  variant.change(options);
  Predictions pictured{dataset.all_fonts(), {dataset.size(), dataset.corpus().tags.size()}};
  const auto learn = [&](const Holdout& holdout, const Checkpoint&) {
    AdditiveModel model(dataset, holdout.training, options);
    model.card.tags = dataset.corpus().tags;
    parallel_for(holdout.test.size(), [&](std::size_t i) {
      const std::size_t font = holdout.test[i];
      std::ranges::transform(model.judge(screenshots[font].view()).logits,
                             pictured.scores.row(font).begin(), sigmoid);
    });
    return score_fonts(model, dataset, holdout.test);
  };
  const Evaluation files =
      evaluate(dataset, predict_held_out(dataset, holdouts_of(dataset, true), {}, learn), 0);
  const double on_pictures = evaluate(dataset, pictured, 0).mean_precision.value;
  std::printf("| %s | %.1f | %.1f (%.0f%%) | %.3f |\n", variant.name,
              100 * files.mean_precision.value, 100 * on_pictures,
              100 * on_pictures / files.mean_precision.value, files.calibration_error);
  std::fflush(stdout);
}

}  // namespace
}  // namespace glyphsift

int main(int argc, char** argv) try {
  using namespace glyphsift;
  if (argc < 3) throw Error("usage: ablation PARTS SCREENSHOTS [ROW]");
  const Dataset dataset(argv[1]);
  const std::vector<Parts> screenshots = read_screenshots(dataset, argv[2]);
  std::puts(
      "| Recipe | mAP, font files | mAP, screenshots | Calibration error |\n|---|---|---|---|");
  for (const Variant& variant : variants) {
    if (argc == 3 || std::string_view(variant.name).starts_with(argv[3])) {
      measure(dataset, screenshots, variant);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
