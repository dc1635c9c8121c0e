// Evidence painted inside the letters.
//
// Evidence is spread over many parts, so marking the strongest few would mislead. Each part's
// contribution is smeared over its neighbourhood instead, and the sum colours the ink: warm for the
// tag, cool against it, and grey where there is none.
#pragma once

#include <string>
#include <vector>

#include "analysis/attribution.hpp"
#include "apps/sheet.hpp"

namespace glyphsift {

inline constexpr const char* colour_for = "#e0400f";
inline constexpr const char* colour_against = "#1f6fd0";

/// Evidence changes slowly, so it is kept for square cells of this many pixels.
inline constexpr int cell_size = 4;

/// (rows, columns) of cells, from -1 (strongly against) to 1.
using Heat = Matrix<float>;

/// One heat map for each font's sheet, all on the same scale.
std::vector<Heat> heat_maps(const std::vector<Attribution>& fonts, const std::vector<Sheet>& sheets,
                            std::size_t tag);

/// The colour of each cell, as a PNG for a page to stretch over the letters.
std::string heat_png(const Heat& heat);

/// A box of the sheet as a PNG: coloured ink on a clear ground.
std::string painted_png(const Sheet& sheet, const Heat& heat, const Box& box);

}  // namespace glyphsift
