// Our side of a benchmark of library code. harness.py runs `bench NAME INPUT OUTPUT NUMBER...`.
//
// Both files are matrices back to back. Each is three 64-bit integers (bytes a value, rows,
// columns) and then its bytes or floats, padded to a multiple of 8 bytes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/function_ref.hpp"
#include "core/matrix.hpp"

namespace glyphsift::bench {

class Job {
 public:
  Job(const Path& input, const Path& output, std::vector<std::size_t> numbers);

  std::size_t input_count() const { return inputs_.size(); }
  std::size_t number(std::size_t index) const { return numbers_.at(index); }

  template <typename T>
  MatrixView<T> input(std::size_t index) const {
    const Header* header = inputs_.at(index);
    require(header->value_bytes == sizeof(T), "an input has the wrong type");
    return {reinterpret_cast<const T*>(header + 1), header->rows, header->columns};
  }

  template <typename T>
  void output(const Matrix<T>& matrix) {
    write({sizeof(T), matrix.rows(), matrix.columns()}, bytes_of(matrix.values()));
  }

  /// Runs the work several times, and keeps the shortest time as the job's.
  void time(int repeats, FunctionRef<void()> work);

  /// Adds the time as a last output.
  void finish();

 private:
  struct Header {
    std::uint64_t value_bytes, rows, columns;
  };

  void write(const Header& header, Bytes values);

  MappedFile input_;
  OutputFile output_;
  std::vector<const Header*> inputs_;
  std::vector<std::size_t> numbers_;
  double seconds_ = 0;
};

/// Adds a workload to the program: `const Workload workload("name", function);`.
struct Workload {
  Workload(const char* name, void (*run)(Job&));
};

}  // namespace glyphsift::bench
