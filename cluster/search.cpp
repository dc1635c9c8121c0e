#include "cluster/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "cluster/linear_algebra.hpp"
#include "core/isa.hpp"
#include "core/parallel.hpp"

namespace glyphsift::cluster {
namespace {

/// Lays out convert(centre, column), which is scale * c, in new buffers.
template <typename Element, typename Score, typename Convert>
Panels<Element, Score> pack(MatrixView<float> centres, std::size_t width, double scale,
                            Buffer<std::byte>& value_bytes, Buffer<std::byte>& offset_bytes,
                            const Convert& convert) {
  constexpr std::size_t per_word = 4 / sizeof(Element);
  const std::size_t panels = divide_rounding_up(centres.rows(), width);
  const std::size_t words = divide_rounding_up(centres.columns(), per_word);
  value_bytes = {cpu_device(), panels * width * words * 4};
  offset_bytes = {cpu_device(), panels * width * 4};
  auto* values = reinterpret_cast<Element*>(value_bytes.data());
  auto* offsets = reinterpret_cast<Score*>(offset_bytes.data());

  std::fill_n(offsets, panels * width, std::numeric_limits<Score>::max());
  for (std::size_t c = 0; c < centres.rows(); ++c) {
    Element* first = values + (c / width * words * width + c % width) * per_word;
    double square = 0;
    for (std::size_t j = 0; j < centres.columns(); ++j) {
      const Element value = convert(c, j);
      first[j / per_word * width * per_word + j % per_word] = -value;
      square += static_cast<double>(value) * value;
    }
    offsets[c] = static_cast<Score>(square / (2 * scale));
  }
  return {values, offsets, panels, words, centres.columns(), nullptr, scale};
}

template <typename T, typename Element, typename Score, typename Kernel>
double label_run(const Points& points, const T* table, const Panels<Element, Score>& centres,
                 Kernel search, std::size_t first, std::size_t count, Label* labels) {
  std::vector<Element> scratch(search_rows * centres.words * (4 / sizeof(Element)));
  double inertia = 0;
  for (std::size_t done = 0; done < count; done += search_rows) {
    const std::size_t taken = std::min(search_rows, count - done);
    const T* rows[search_rows];
    for (std::size_t i = 0; i < taken; ++i) rows[i] = table + offset_of(points, first + done + i);
    inertia += search(centres, rows, taken, scratch.data(), labels + done);
  }
  return inertia;
}

template <typename T>
std::vector<Label> nearest(MatrixView<T> points, MatrixView<float> centres) {
  require(centres.rows() > 0 && centres.columns() == points.columns(),
          "nearest_centres: needs centres as wide as the points");
  std::vector<Label> labels(points.rows());
  if (labels.empty()) return labels;
  Search(points_of(points.data(), points.rows(), points.columns()),
         {centres.data(), centres.rows()})
      .label(0, labels.size(), labels.data());
  return labels;
}

}  // namespace

Search::Search(const Points& points, Centres centres)
    : kernel_(kernels<Kernels>()), points_(points) {
  const MatrixView<float> view(centres.values, centres.count, points.columns);
  if (points.bytes == nullptr) {
    pack_floats(view);
  } else {
    pack_integers(view);
  }
}

void Search::pack_floats(MatrixView<float> centres) {
  origin_ = column_means(centres);
  floats_ =
      pack<float, float>(centres, kernel_.panel_width, 1, values_, offsets_,
                         [&](std::size_t c, std::size_t j) { return centres(c, j) - origin_[j]; });
  floats_.origin = origin_.data();
}

void Search::pack_integers(MatrixView<float> centres) {
  require(centres.columns() <= 1 << 15, "rows of bytes may have at most 32,768 columns");
  float largest = 255;
  for (const float value : centres.values()) {
    require(std::isfinite(value), "centres must be finite");
    largest = std::max(largest, std::abs(value));
  }
  // The finest grid on which a value fits 16 bits, and any partial score fits 32.
  const double worst_score = static_cast<double>(centres.columns()) * largest * (255 + largest / 2);
  const double scale =
      std::exp2(std::floor(std::log2(std::min(32767.0 / largest, 2e9 / worst_score))));
  integers_ = pack<std::int16_t, std::int32_t>(
      centres, kernel_.panel_width, scale, values_, offsets_, [&](std::size_t c, std::size_t j) {
        const double value = centres(c, j) * scale;
        return static_cast<std::int16_t>(value + std::copysign(0.5, value));
      });
}

double Search::label(std::size_t first, std::size_t count, Label* labels) const {
  constexpr std::size_t chunk = 20 * search_rows;
  std::vector<double> inertias(divide_rounding_up(count, chunk));
  const auto label_chunk = [&](std::size_t begin, std::size_t end) {
    inertias[begin / chunk] =
        points_.bytes == nullptr
            ? label_run(points_, points_.floats, floats_, kernel_.search_floats, first + begin,
                        end - begin, labels + begin)
            : label_run(points_, points_.bytes, integers_, kernel_.search_bytes, first + begin,
                        end - begin, labels + begin);
  };
  parallel_chunks(count, chunk, label_chunk, Schedule::on_demand);
  return std::accumulate(inertias.begin(), inertias.end(), 0.0);
}

std::vector<Label> nearest_centres(MatrixView<float> points, MatrixView<float> centres) {
  return nearest(points, centres);
}
std::vector<Label> nearest_centres(MatrixView<std::uint8_t> points, MatrixView<float> centres) {
  return nearest(points, centres);
}

}  // namespace glyphsift::cluster
