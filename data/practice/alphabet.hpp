// The centre lines of 52 letters. The baseline is at 0, small letters reach 70, capitals 100,
// ascenders 106 and descenders -28.
//
// Strokes are separated by ';' and have no corners. Each begins with a point and goes on with
//   L x y   a line
//   H x y   a quarter of an oval that sets out horizontally; V sets out vertically
//   C ...   a cubic curve, with three points
// After a point, 's' marks an end that may carry a serif and 'g' the place of a stencil's gap.
// A stroke of one point is a dot.
#pragma once

#include <array>
#include <string_view>

namespace glyphsift {

/// In the order of latin_letters.
inline constexpr std::array<std::string_view, 52> stroke_alphabet = {
    "0 0 s L 25 66 g L 38 100; 38 100 L 76 0 s; 12 30 L 31 30 g L 64 30",
    "0 0 s L 0 100 s; 0 100 L 19 100 g L 28 100 H 53 77 V 28 53 L 19 53 g L 0 53;"
    "27 53 L 30 53 H 58 27 V 30 0 L 19 0 g L 0 0",
    "76 82 C 69 94 58 100 44 100 g H 0 50 V 44 0 g C 58 0 69 6 76 18",
    "0 0 s L 0 100 s; 0 100 L 19 100 g L 26 100 H 70 50 V 26 0 L 19 0 g L 0 0",
    "0 0 s L 0 100 s; 0 100 L 19 100 g L 54 100 s; 0 52 L 19 52 g L 46 52; 0 0 L 19 0 g L 56 0 s",
    "0 0 s L 0 100 s; 0 100 L 19 100 g L 54 100 s; 0 50 L 19 50 g L 46 50",
    "75 84 C 68 95 58 100 44 100 g H 0 50 V 42 0 g H 78 36 L 78 47; 48 45 L 84 45",
    "0 0 s L 0 100 s; 64 0 s L 64 100 s; 0 52 L 19 52 g L 64 52",
    "0 0 s L 0 50 g L 0 100 s",
    "44 100 s L 44 26 V 22 0 g H 0 24",
    "0 0 s L 0 100 s; 60 100 s L 0 38; 23 60 L 35 43 g L 64 0 s",
    "0 0 s L 0 100 s; 0 0 L 19 0 g L 52 0 s",
    "0 0 s L 0 70 g L 0 100; 0 100 L 43 0; 43 0 L 58 35 g L 86 100; 86 100 L 86 0 s",
    "0 0 s L 0 66 g L 0 100; 0 100 L 66 0; 66 0 L 66 34 g L 66 100 s",
    "0 50 V 43 100 g H 86 50 V 43 0 g H 0 50",
    "0 0 s L 0 100 s; 0 100 L 19 100 g L 28 100 H 56 71 V 28 42 L 19 42 g L 0 42",
    "0 50 V 43 100 g H 86 50 V 43 0 g H 0 50; 56 26 L 86 -10",
    "0 0 s L 0 100 s; 0 100 L 19 100 g L 28 100 H 55 73 V 28 46 L 19 46 g L 0 46; 32 46 L 60 0 s",
    "55 84 C 51 95 41 100 29 100 g H 3 76 C 3 44 58 60 58 25 V 29 0 g C 15 0 4 6 0 19",
    "35 0 s L 35 74 g L 35 100; 0 100 s L 70 100 s",
    "0 100 s L 0 34 V 32 0 g H 64 34 L 64 100 s",
    "0 100 s L 37 0; 37 0 L 50 35 g L 74 100 s",
    "0 100 s L 27 0; 27 0 L 39 41 g L 56 100; 56 100 L 85 0; 85 0 L 96 41 g L 112 100 s",
    "2 100 s L 68 0 s; 0 0 s L 20 30 g L 46 70 g L 66 100 s",
    "0 100 s L 35 44; 70 100 s L 50 68 g L 35 44; 35 47 L 35 0 s",
    "4 100 s L 36 100 g L 60 100; 60 100 L 2 0; 2 0 L 28 0 g L 62 0 s",
    "4 56 C 7 66 15 70 25 70 g H 46 48 L 46 0 s; 46 39 L 26 39 H 0 19 V 20 0 g H 46 24",
    "0 0 s L 0 106 s; 0 35 V 27 70 g H 54 35 V 27 0 g H 0 35",
    "51 55 C 47 65 39 70 29 70 g H 0 35 V 29 0 g C 39 0 47 5 51 15",
    "54 0 s L 54 106 s; 0 35 V 27 70 g H 54 35 V 27 0 g H 0 35",
    "54 34 L 54 38 V 28 70 g H 0 35 V 29 0 g C 39 0 47 4 52 13; 0 37 L 54 37",
    "14 0 s L 14 44 g L 14 86 V 34 106 L 41 106; 0 70 L 38 70",
    "0 37 V 27 70 g H 53 37 V 27 4 g H 0 37; 53 70 s L 53 0 V 26 -28 C 16 -28 8 -25 3 -17",
    "0 0 s L 0 106 s; 0 38 V 27 70 g H 49 46 L 49 0 s",
    "0 0 s L 0 35 g L 0 70 s; 0 98",
    "16 70 s L 16 20 g L 16 -10 V -2 -28 L -6 -28; 16 98",
    "0 0 s L 0 106 s; 45 70 s L 0 24; 18 41 L 27 29 g L 49 0 s",
    "0 0 s L 0 53 g L 0 106 s",
    "0 0 s L 0 70 s; 0 40 V 23 70 g H 42 48 L 42 0 s; 42 40 V 65 70 g H 84 48 L 84 0 s",
    "0 0 s L 0 70 s; 0 38 V 27 70 g H 49 46 L 49 0 s",
    "0 35 V 29 70 g H 58 35 V 29 0 g H 0 35",
    "0 -28 s L 0 70 s; 0 35 V 27 70 g H 54 35 V 27 0 g H 0 35",
    "54 -28 s L 54 70 s; 0 35 V 27 70 g H 54 35 V 27 0 g H 0 35",
    "0 0 s L 0 70 s; 0 36 C 0 52 7 64 19 68 g C 24 70 30 70 38 70",
    "43 58 C 40 66 32 70 23 70 g H 2 53 C 2 30 45 42 45 18 V 22 0 g C 12 0 3 4 0 13",
    "14 92 L 14 44 g L 14 18 V 32 0 L 39 0; 0 70 L 38 70",
    "0 70 s L 0 24 V 22 0 g H 49 32; 49 0 s L 49 70 s",
    "0 70 s L 28 0; 28 0 L 41 32 g L 56 70 s",
    "0 70 s L 21 0; 21 0 L 32 35 g L 43 70; 43 70 L 65 0; 65 0 L 76 36 g L 86 70 s",
    "1 70 s L 52 0 s; 0 0 s L 13 18 g L 51 70 s",
    "0 70 s L 29 1; 56 70 s L 42 34 g L 24 -12 C 20 -23 14 -28 4 -28",
    "3 70 s L 24 70 g L 46 70; 46 70 L 1 0; 1 0 L 25 0 g L 48 0 s",
};

}  // namespace glyphsift
