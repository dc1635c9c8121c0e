#include <algorithm>
#include <cstdio>
#include <map>

#include "core/isa.hpp"
#include "core/progress.hpp"
#include "tests/bench/workload.hpp"

namespace glyphsift::bench {
namespace {

std::map<std::string, void (*)(Job&)>& workloads() {
  static std::map<std::string, void (*)(Job&)> all;
  return all;
}

std::size_t padding_after(std::size_t bytes) { return (8 - bytes % 8) % 8; }

void run(const std::vector<std::string>& words) {
  if (words.size() < 3 || !workloads().contains(words[0])) {
    throw Error("usage: bench WORKLOAD INPUT OUTPUT NUMBER...");
  }
  std::vector<std::size_t> numbers;
  for (std::size_t i = 3; i < words.size(); ++i) numbers.push_back(std::stoul(words[i]));
  Job job(path_from_utf8(words[1]), path_from_utf8(words[2]), numbers);
  workloads().at(words[0])(job);
  job.finish();
}

}  // namespace

Workload::Workload(const char* name, void (*run)(Job&)) { workloads().emplace(name, run); }

Job::Job(const Path& input, const Path& output, std::vector<std::size_t> numbers)
    : input_(input), output_(output), numbers_(std::move(numbers)) {
  for (std::size_t at = 0; at < input_.bytes().size();) {
    const auto* header = reinterpret_cast<const Header*>(input_.bytes().data() + at);
    const std::size_t bytes = header->value_bytes * header->rows * header->columns;
    inputs_.push_back(header);
    at += sizeof(Header) + bytes + padding_after(bytes);
  }
}

void Job::write(const Header& header, Bytes values) {
  output_.write(bytes_of(std::span(&header, 1)));
  output_.write(values);
  output_.write(std::string(padding_after(values.size()), '\0'));
}

void Job::time(int repeats, FunctionRef<void()> work) {
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch stopwatch;
    work();
    seconds_ = repeat == 0 ? stopwatch.seconds() : std::min(seconds_, stopwatch.seconds());
  }
}

void Job::finish() {
  output(Matrix<float>(1, 1, static_cast<float>(seconds_)));
  output_.commit();
}

}  // namespace glyphsift::bench

/// Without arguments, it names the instruction set that is in use.
int main(int count, char** words) {
  try {
    if (count == 1) return std::puts(name_of(glyphsift::active_isa())) < 0 ? 1 : 0;
    glyphsift::bench::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
