#pragma once

namespace glyphsift {

inline constexpr const char* version = "0.3.0";

}  // namespace glyphsift
