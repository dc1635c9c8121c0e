#include "data/picture/letter_folder.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "data/image.hpp"
#include "data/picture.hpp"

namespace glyphsift {
namespace {

/// A letter that is cropped to its ink may have so little paper, as an I has none, that its ink
/// passes for that. Such an image is read again, on the paper that most of the others have.
void reread_inverted(std::span<LetterImage> images, std::span<const Path> files,
                     std::span<const std::optional<Rgb>> papers) {
  std::vector<Rgb> found;
  for (const std::optional<Rgb>& paper : papers) {
    if (paper) found.push_back(*paper);
  }
  if (found.empty()) return;
  const auto middle = found.begin() + std::ssize(found) / 2;
  std::ranges::nth_element(found, middle);
  std::optional<Rgb> usual = *middle;
  for (std::size_t i = 0; i < images.size(); ++i) {
    Image& image = images[i].pixels;
    const Rgb own = papers[i].value_or(*middle);
    const auto is_near = [](float a, float b) { return std::abs(a - b) < 128; };
    if (std::ranges::equal(own, *middle, is_near)) continue;
    const Box ink = ink_bounds(image);
    const bool is_stem = image.height() > 1.5 * image.width();
    const bool touches_edge =
        ink.left == 0 || ink.top == 0 || ink.right == image.width() || ink.bottom == image.height();
    if (ink.empty() ? is_stem : touches_edge) image = load_image(files[i], usual);
  }
}

}  // namespace

Specimen load_letter_images(const Source& source, const DrawOptions& options) {
  std::vector<LetterImage> images;
  std::vector<Path> files;
  std::map<char32_t, Path> file_of;
  for (const Path& file : source.files()) {
    const char32_t character = character_named_by(file);
    if (character != 0 && !file_of.emplace(character, file).second) {
      throw Error(
          source.name(), ": ", to_utf8(file_of[character].filename()), " and ",
          to_utf8(file.filename()),
          " show the same letter; give each typeface a folder of its own, with one image a letter");
    }
    if (character != 0 && options.characters.find(character) == options.characters.npos) continue;
    images.push_back({character});
    files.push_back(file);
  }
  std::vector<std::string> failures(files.size());
  std::vector<std::optional<Rgb>> papers(files.size());
  parallel_for(files.size(), [&](std::size_t i) {
    try {
      // MyFonts' images are known to be black on white, however heavy the letter.
      images[i].pixels = source.kind == Source::Kind::myfonts ? load_grey(files[i])
                                                              : load_image(files[i], papers[i]);
    } catch (const Error& error) {
      failures[i] = error.what();
    }
  });
  reread_inverted(images, files, papers);
  std::erase_if(images, [](const LetterImage& image) { return image.pixels.empty(); });
  std::erase(failures, "");
  if (images.empty() && !failures.empty()) throw Error(failures.front());
  Specimen specimen = naming_errors(source.name(), [&] { return size_letters(images, options); });
  specimen.notes.insert(specimen.notes.end(), failures.begin(), failures.end());
  return specimen;
}

}  // namespace glyphsift
