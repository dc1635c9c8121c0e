#include "sift/sift.hpp"

#include "apps/command.hpp"
#include "apps/table.hpp"
#include "apps/terminal.hpp"
#include "data/image.hpp"

namespace glyphsift {
namespace {

std::string header_line() {
  std::vector<Cell> cells = {"file", "x", "y", "size", "angle"};
  for (std::size_t i = 0; i < sift::descriptor_size; ++i) cells.emplace_back(concat('d', i));
  return csv_line(cells);
}

void print_features(const std::string& file, const sift::Features& features) {
  std::string lines;
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < features.keypoints.size(); ++i) {
    const sift::Keypoint& point = features.keypoints[i];
    cells = {file, point.x, point.y, point.size, point.angle};
    for (const int value : features.descriptors.row(i)) cells.emplace_back(value);
    lines += csv_line(cells);
  }
  print(lines);
}

int run(const Arguments& arguments) {
  const sift::Options options{
      .layers = static_cast<int>(arguments.count("--layers", 1, 16)),
      .sigma = static_cast<float>(arguments.number("--sigma", 0.5, 16)),
      .contrast_threshold = static_cast<float>(arguments.number("--contrast", 0, 1)),
      .edge_threshold = static_cast<float>(arguments.number("--edge", 1, 1000)),
      .double_image = !arguments.has("--no-doubling")};
  print(header_line());
  int status = 0;
  for (const std::string& file : arguments.operands()) {
    Image image;
    try {
      image = load_grey(path_from_utf8(file));
    } catch (const Error& error) {
      warn(error.what());
      status = 1;
    }
    print_features(file, sift::detect_and_describe(image, options));
  }
  return status;
}

const Registration registration({
    .name = "sift",
    .topic = Topic::inspection,
    .rank = 10,
    .summary = "List the SIFT keypoints and descriptors of images",
    .operands = "IMAGE...",
    .description =
        "Prints CSV with the columns file, x, y, size, angle and d0 to d127, in OpenCV's "
        "conventions: pixels from the top left, degrees clockwise, and descriptors as bytes. "
        "Colour becomes grey, and nothing else is done to the pixels. A file that cannot be read "
        "is reported, and the others are still listed.",
    .options = {{"--layers", "N", "Scales searched in each octave", "3"},
                {"--sigma", "X", "Blur of each octave's first layer", "1.6"},
                {"--contrast", "X", "Drop keypoints that are fainter than this", "0.04"},
                {"--edge", "X", "Drop keypoints whose curvatures differ by this ratio", "10"},
                {"--no-doubling", "", "Do not enlarge first: faster, but misses the finest parts"}},
    .examples = {"sift letter.png", "sift scans/*.png --contrast 0.08 > keypoints.csv"},
    .run = run,
});

}  // namespace
}  // namespace glyphsift
