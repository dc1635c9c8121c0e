#pragma once

namespace glyphsift {

inline constexpr const char* version = "0.1.0";

}  // namespace glyphsift
