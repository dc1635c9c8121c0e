// Small font files made on the spot, so that tests and fuzzers need none from outside.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace glyphsift::testing {

using FontTables = std::map<std::string, std::string>;

/// Each value as two big-endian bytes.
std::string words(const std::vector<int>& values);

/// The stored form of a glyph that is a box from the origin.
std::string box_glyph(int width, int height);

/// A TrueType font of 1000 units an em, whose glyphs after .notdef are `first`, `first` + 1, ...
FontTables font_tables(const std::vector<std::string>& glyphs, char32_t first = 'A',
                       const std::string& family = "Made", const std::string& style = "Regular");

/// A to Z as boxes 700 units high, the nth of them 100 + 10 n wide.
FontTables capitals_font(const std::string& family = "Made", const std::string& style = "Regular");

/// `start` is where the face will lie in a collection.
std::string as_sfnt(const FontTables& tables, std::size_t start = 0);
std::string as_collection(const std::vector<FontTables>& faces);
std::string as_woff(const FontTables& tables);

}  // namespace glyphsift::testing
