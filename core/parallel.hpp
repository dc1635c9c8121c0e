// The one parallel loop; nothing else in the project names OpenMP.
//
// Results must not depend on the thread count. So a loop body writes only what its index owns, and
// a sum is formed per fixed chunk and then added up in the order of the chunks.
#pragma once

#include <cstddef>

#include "core/function_ref.hpp"

namespace glyphsift {

/// Threads that a loop started here would use: 1 inside another loop, and without OpenMP.
int thread_count();
void set_thread_count(int count);

enum class Schedule {
  on_demand,  ///< A free thread takes the next index: for work of uneven size.
  even,       ///< Each thread takes one run of indices, so its rows stay in its own cache.
};

/// Calls body(0) to body(count - 1). If any throw, the exception of the lowest index is rethrown.
void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body,
                  Schedule schedule = Schedule::on_demand);

/// Calls body(begin, end) on consecutive chunks of [0, count), each `chunk` long but the last.
void parallel_chunks(std::size_t count, std::size_t chunk,
                     FunctionRef<void(std::size_t, std::size_t)> body,
                     Schedule schedule = Schedule::even);

constexpr std::size_t divide_rounding_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace glyphsift
