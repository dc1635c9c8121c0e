// Web fonts are ordinary fonts, packed: WOFF table by table with zlib, and WOFF2 with Brotli.
#pragma once

#include <string>

#include "core/files.hpp"

namespace glyphsift {

bool is_packed_font(Bytes file);

/// The font inside. Throws Error if it is damaged or too large, or is WOFF2 in a build without
/// libwoff2dec.
std::string unpack_font(Bytes file);

}  // namespace glyphsift
