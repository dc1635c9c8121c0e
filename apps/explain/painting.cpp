#include "apps/explain/painting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/statistics.hpp"

namespace glyphsift {
namespace {

/// The least width of a part's smear, in capital heights.
constexpr float least_sigma = 0.065F;

/// A spot is shown in full colour only if one like it in every letter would add this much to the
/// logit. Without such a floor, a tag with no evidence to speak of would look as vivid as any.
constexpr float faint_evidence = 0.5F;

std::array<std::uint8_t, 4> colour_of(float heat, int opacity) {
  constexpr float neutral[] = {168, 163, 153};
  constexpr float warm[] = {224, 64, 15};
  constexpr float cool[] = {31, 111, 208};
  std::array<std::uint8_t, 4> colour = {0, 0, 0, static_cast<std::uint8_t>(opacity)};
  for (std::size_t i = 0; i < 3; ++i) {
    const float end = heat > 0 ? warm[i] : cool[i];
    colour[i] = static_cast<std::uint8_t>(neutral[i] + (end - neutral[i]) * std::abs(heat));
  }
  return colour;
}

/// The Gaussian at the centres of the cells first to first + size - 1, for a centre in pixels.
void fill_profile(std::vector<float>& profile, int first, int size, float centre, float sigma) {
  profile.resize(std::max(size, 0));
  for (int i = 0; i < size; ++i) {
    const float distance = (static_cast<float>(first + i) + 0.5F) * cell_size - 0.5F - centre;
    profile[i] = std::exp(-distance * distance / (2 * sigma * sigma));
  }
}

Heat smear(const Attribution& font, const Sheet& sheet, std::size_t tag) {
  Heat heat((sheet.pixels.height() + cell_size - 1) / cell_size,
            (sheet.pixels.width() + cell_size - 1) / cell_size);
  std::vector<float> across, down;
  const std::vector<Place>& places = font.reading.parts.places;
  for (std::size_t part = 0; part < places.size(); ++part) {
    const Place place = sheet.locate(places[part]);
    const Box& ink = sheet.inks[place.letter];  // Evidence stays in its own letter.
    const float narrowest = least_sigma * sheet.cap_height;
    const float sigma = std::max(narrowest, 0.6F * place.size);
    const auto span_of = [&](float centre, int low, int high, int limit) {
      const int first = std::max(static_cast<int>(centre - 2.5F * sigma), low - cell_size);
      const int last = std::min(static_cast<int>(centre + 2.5F * sigma), high + cell_size);
      return std::pair(std::max(0, first / cell_size), std::min(limit, last / cell_size + 1));
    };
    const auto [left, right] = span_of(place.x, ink.left, ink.right, heat.width());
    const auto [top, bottom] = span_of(place.y, ink.top, ink.bottom, heat.height());
    fill_profile(across, left, right - left, place.x, sigma);
    fill_profile(down, top, bottom - top, place.y, sigma);
    // A wider smear covers a longer piece of stroke, so it is that much lower.
    const float height = font.contributions(part, tag) * narrowest / sigma;
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) heat(y, x) += height * down[y - top] * across[x - left];
    }
  }
  return heat;
}

/// Bilinear, between the centres of the cells.
float heat_at(const Heat& heat, int x, int y) {
  const auto position = [](int pixel, int cells) {
    return std::clamp((static_cast<float>(pixel) + 0.5F) / cell_size - 0.5F, 0.0F, cells - 1.001F);
  };
  const float u = position(x, heat.width());
  const float v = position(y, heat.height());
  const auto i = static_cast<std::size_t>(v);
  const auto j = static_cast<std::size_t>(u);
  return std::lerp(std::lerp(heat(i, j), heat(i, j + 1), u - j),
                   std::lerp(heat(i + 1, j), heat(i + 1, j + 1), u - j), v - i);
}

}  // namespace

std::vector<Heat> heat_maps(const std::vector<Attribution>& fonts, const std::vector<Sheet>& sheets,
                            std::size_t tag) {
  std::vector<Heat> maps;
  std::vector<float> strengths;
  for (std::size_t i = 0; i < fonts.size(); ++i) {
    const Heat& heat = maps.emplace_back(smear(fonts[i], sheets[i], tag));
    for (const Place& each : fonts[i].reading.parts.places) {
      const Place place = sheets[i].locate(each);
      strengths.push_back(
          std::abs(heat_at(heat, static_cast<int>(place.x), static_cast<int>(place.y))));
    }
  }
  const float floor = faint_evidence / static_cast<float>(sheets[0].boxes.size());
  const float full = std::max(static_cast<float>(quantile(strengths, 0.95)), floor);
  for (Heat& heat : maps) {
    for (float& value : heat.values()) {
      // Weak evidence is held back a little, so that the strong stands out from it.
      const float strength = std::min(std::abs(value) / full, 1.0F);
      value = std::copysign(strength * std::sqrt(strength), value);
    }
  }
  return maps;
}

std::string heat_png(const Heat& heat) {
  Matrix<std::uint8_t> rgba(0, 4);
  for (const float value : heat.values()) rgba.append(colour_of(std::round(10 * value) / 10, 255));
  return encode_png(rgba.values(), heat.width(), heat.height());
}

std::string painted_png(const Sheet& sheet, const Heat& heat, const Box& box) {
  const Image ink = crop(sheet.pixels, box);
  Matrix<std::uint8_t> rgba(0, 4);
  for (int y = 0; y < ink.height(); ++y) {
    for (int x = 0; x < ink.width(); ++x) {
      const int opacity = 255 - ink(y, x);
      rgba.append(colour_of(opacity == 0 ? 0 : heat_at(heat, box.left + x, box.top + y), opacity));
    }
  }
  return encode_png(rgba.values(), ink.width(), ink.height());
}

}  // namespace glyphsift
