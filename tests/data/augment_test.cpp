#include "data/augment.hpp"

#include "tests/support/support.hpp"

namespace glyphsift::testing {

TEST_CASE("skew tilts level strokes, shear upright ones, and rotation both") {
  const auto moves = [](const Distortion& distortion, Point from, Point to) {
    return length(affine_of(distortion)(from) - to) < 1e-6;
  };
  CHECK(moves({.skew = 45}, {1, 0}, {1, 1}));
  CHECK(moves({.skew = 45}, {0, 1}, {0, 1}));
  CHECK(moves({.shear = 45}, {1, 0}, {1, 0}));
  CHECK(moves({.shear = 45}, {0, 1}, {1, 1}));
  CHECK(moves({.rotation = 90}, {1, 0}, {0, 1}));
  CHECK(moves({45, 45, 90}, {1, 0}, {-1, 2}));
}

TEST_CASE("random distortions fill their limits on both sides, and keep areas") {
  Random random(1);
  Distortion least;
  Distortion most;
  for (int i = 0; i < 500; ++i) {
    const Distortion drawn = random_distortion(random, {1, 20, 5});
    for (const auto angle : {&Distortion::skew, &Distortion::shear, &Distortion::rotation}) {
      least.*angle = std::min(least.*angle, drawn.*angle);
      most.*angle = std::max(most.*angle, drawn.*angle);
    }
    const Affine map = affine_of(drawn);
    REQUIRE(std::abs(map.xx * map.yy - map.xy * map.yx - 1) < 1e-6);
  }
  CHECK(most.skew - least.skew == doctest::Approx(2).epsilon(0.02));
  CHECK(most.shear - least.shear == doctest::Approx(40).epsilon(0.02));
  CHECK(most.rotation - least.rotation == doctest::Approx(10).epsilon(0.02));
}

}  // namespace glyphsift::testing
