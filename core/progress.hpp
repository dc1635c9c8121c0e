// Long work reports how far it is. The library prints nothing: a program that wants to show
// progress installs a listener.
#pragma once

#include <cstddef>
#include <string>

namespace glyphsift {

class Stopwatch {
 public:
  Stopwatch();
  double seconds() const;

 private:
  double start_;
};

struct ProgressState {
  std::string label;
  std::size_t done = 0;
  std::size_t total = 0;
  double seconds_elapsed = 0;
  bool ended = false;

  /// At the average pace so far; 0 before the first step.
  double seconds_left() const;
};

/// Called on every step, from any thread, but never by two at once.
using ProgressListener = void (*)(const ProgressState&);
void set_progress_listener(ProgressListener listener);

/// One piece of work of `total` steps. It ends when it goes out of scope.
class Progress {
 public:
  Progress(std::string label, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Safe to call from a parallel loop.
  void advance(std::size_t steps = 1);

 private:
  ProgressState state_;
  Stopwatch stopwatch_;
};

}  // namespace glyphsift
