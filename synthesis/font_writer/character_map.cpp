#include "synthesis/font_writer/character_map.hpp"

namespace glyphsift::synthesis {
namespace {

// Consecutive characters with consecutive glyphs.
struct Range {
  char32_t first, last;
  GlyphId glyph;
};

std::vector<Range> ranges_of(const std::map<char32_t, GlyphId>& characters, char32_t limit) {
  std::vector<Range> ranges;
  for (const auto& [character, glyph] : characters) {
    if (character >= limit) break;
    if (!ranges.empty() && ranges.back().last + 1 == character &&
        glyph == ranges.back().glyph + (character - ranges.back().first)) {
      ranges.back().last = character;
    } else {
      ranges.push_back({character, character, glyph});
    }
  }
  return ranges;
}

// Empty if the ranges are too many for the format, as in some CJK fonts.
std::string format_4(std::vector<Range> ranges) {
  ranges.push_back({0xFFFF, 0xFFFF, 0});
  const std::size_t count = ranges.size(), size = 16 + 8 * count;
  if (size > 0xFFFF) return {};
  Record table;
  table.u16(4, size, 0, 2 * count).raw(search_hints(count, 2));
  for (const Range& range : ranges) table.u16(range.last);
  table.u16(0);
  for (const Range& range : ranges) table.u16(range.first);
  for (const Range& range : ranges) table.u16((range.glyph - range.first) & 0xFFFF);
  return table.raw(std::string(2 * count, '\0')).bytes();
}

std::string format_12(const std::vector<Range>& ranges) {
  Record table;
  table.u16(12, 0).u32(16 + 12 * ranges.size()).u32(0).u32(ranges.size());
  for (const Range& range : ranges) table.u32(range.first).u32(range.last).u32(range.glyph);
  return table.bytes();
}

std::string variation_sequences(Fields cmap) {
  for (std::size_t i = 0; i < cmap.u16(2); ++i) {
    const std::size_t at = cmap.u32(8 + 8 * i);
    if (cmap.u16(at) == 14) return std::string(as_text(cmap.slice(at, cmap.u32(at + 2))));
  }
  return {};
}

}  // namespace

void write_character_map(Draft& draft) {
  const std::string narrow = format_4(ranges_of(draft.characters, 0xFFFF));
  const bool needs_wide = narrow.empty() || draft.characters.rbegin()->first > 0xFFFF;
  const std::string wide = needs_wide ? format_12(ranges_of(draft.characters, 0x110000)) : "";
  const std::string sequences = variation_sequences(fields_of(draft.tables["cmap"]));

  struct Encoding {
    int platform, id;
    std::size_t offset, size;
  };
  const std::size_t after_wide = narrow.size() + wide.size();
  std::vector<Encoding> encodings{{0, 3, 0, narrow.size()},
                                  {0, 4, narrow.size(), wide.size()},
                                  {0, 5, after_wide, sequences.size()},
                                  {3, 1, 0, narrow.size()},
                                  {3, 10, narrow.size(), wide.size()}};
  std::erase_if(encodings, [](const Encoding& encoding) { return encoding.size == 0; });

  Record cmap;
  cmap.u16(0, encodings.size());
  for (const Encoding& encoding : encodings) {
    cmap.u16(encoding.platform, encoding.id).u32(4 + 8 * encodings.size() + encoding.offset);
  }
  draft.tables["cmap"] = cmap.raw(narrow).raw(wide).raw(sequences).bytes();
}

}  // namespace glyphsift::synthesis
