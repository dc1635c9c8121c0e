#include "analysis/whole_image.hpp"

#include <algorithm>
#include <numeric>

#include "data/practice.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {

TEST_CASE("the whole-image CNN tells bold fonts that it never saw, without their targets") {
  constexpr std::size_t trained = 32;
  std::vector<Source> fonts;
  std::vector<bool> bold;
  Matrix<float> targets(trained + 16, 1, NAN);  // A test font's would spoil all the scores.
  for (std::size_t font = 0; font < targets.rows(); ++font) {
    fonts.push_back(practice_source(1, font));
    const std::vector<std::string> tags = practice_tags_of(1, font);
    bold.push_back(std::find(tags.begin(), tags.end(), "bold") != tags.end());
    if (font < trained) targets(font, 0) = bold[font] ? 1 : 0;
  }
  std::vector<std::size_t> order(fonts.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const auto test = std::span(order).first(16);
  const Matrix<float> scores =
      score_by_whole_images(fonts, targets, std::span(order).last(trained), test, {.epochs = 15});

  REQUIRE(scores.rows() == test.size());
  double pairs = 0;
  double in_order = 0;
  for (std::size_t a = 0; a < test.size(); ++a) {
    for (std::size_t b = 0; b < test.size(); ++b) {
      if (!bold[test[a]] || bold[test[b]]) continue;
      pairs += 1;
      in_order += scores(a, 0) > scores(b, 0) ? 1 : 0;
    }
  }
  REQUIRE(pairs > 0);
  CHECK(in_order / pairs > 0.9);
}

}  // namespace glyphsift::testing
