#include "tests/data/made_fonts.hpp"

#include <cstdlib>

extern "C" unsigned char* stbi_zlib_compress(unsigned char* data, int size, int* packed_size,
                                             int quality);

namespace glyphsift::testing {
namespace {

std::string longs(const std::vector<std::size_t>& values) {
  std::string bytes;
  for (const std::size_t value : values)
    bytes += words({static_cast<int>(value >> 16), static_cast<int>(value)});
  return bytes;
}

std::string padded(std::string bytes) {
  bytes.resize((bytes.size() + 3) / 4 * 4);
  return bytes;
}

std::string name_table(const std::string& family, const std::string& style) {
  const int first = 2 * family.size();
  const int second = 2 * style.size();
  const std::string both = family + style;
  return words({0, 2, 30, 3, 1, 0x409, 1, first, 0, 3, 1, 0x409, 2, second, first}) +
         words({both.begin(), both.end()});
}

std::string deflated(std::string bytes) {
  int size = 0;
  unsigned char* packed =
      stbi_zlib_compress(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), &size, 8);
  if (size < std::ssize(bytes)) bytes.assign(packed, packed + size);
  std::free(packed);
  return bytes;
}

}  // namespace

std::string words(const std::vector<int>& values) {
  std::string bytes;
  for (const int value : values) bytes += {static_cast<char>(value >> 8), static_cast<char>(value)};
  return bytes;
}

std::string box_glyph(int width, int height) {
  return words({1, 0, 0, width, height, 3, 0, 0x101, 0x101, 0, 0, width, 0, 0, height, 0, -height});
}

FontTables font_tables(const std::vector<std::string>& glyphs, char32_t first,
                       const std::string& family, const std::string& style) {
  const int count = glyphs.size();
  const int start = first;
  FontTables tables{
      {"head", words({1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000}) + std::string(34, '\0')},
      {"maxp", words({0, 0x5000, count + 1})},
      {"hhea", words({1, 0, 800, -200}) + std::string(26, '\0') + words({1})},
      {"hmtx", words({500, 0}) + std::string(2 * glyphs.size(), '\0')},
      {"cmap",
       words({0,      1, 3,     1,      0,         12, 4, 32, 0, 4, 4, 1, 0, start + count - 1,
              0xFFFF, 0, start, 0xFFFF, 1 - start, 1,  0, 0})},
      {"name", name_table(family, style)},
      {"loca", words({0, 0})},
      {"glyf", ""}};
  for (const std::string& glyph : glyphs) {
    tables["glyf"] += padded(glyph);
    tables["loca"] += words({static_cast<int>(tables["glyf"].size() / 2)});
  }
  return tables;
}

FontTables capitals_font(const std::string& family, const std::string& style) {
  std::vector<std::string> glyphs(26);
  for (int i = 0; i < 26; ++i) glyphs[i] = box_glyph(100 + 10 * i, 700);
  return font_tables(glyphs, 'A', family, style);
}

std::string as_sfnt(const FontTables& tables, std::size_t start) {
  std::string directory = words({1, 0, static_cast<int>(tables.size()), 0, 0, 0});
  std::string body;
  for (const auto& [tag, bytes] : tables) {
    directory += tag + longs({0, start + 12 + 16 * tables.size() + body.size(), bytes.size()});
    body += padded(bytes);
  }
  return directory + body;
}

std::string as_collection(const std::vector<FontTables>& faces) {
  std::string header = "ttcf" + longs({0x10000, faces.size()});
  std::string body;
  for (const FontTables& face : faces) {
    const std::size_t start = 12 + 4 * faces.size() + body.size();
    header += longs({start});
    body += as_sfnt(face, start);
  }
  return header + body;
}

std::string as_woff(const FontTables& tables) {
  const std::size_t start = 44 + 20 * tables.size();
  std::string directory;
  std::string body;
  for (const auto& [tag, bytes] : tables) {
    const std::string packed = deflated(bytes);
    directory += tag + longs({start + body.size(), packed.size(), bytes.size(), 0});
    body += padded(packed);
  }
  return "wOFF" + longs({0x10000, start + body.size(), tables.size() << 16, 0, 0, 0, 0, 0, 0, 0}) +
         directory + body;
}

}  // namespace glyphsift::testing
