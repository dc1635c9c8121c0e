#include "tests/apps/run.hpp"

#include "apps/program.hpp"
#include "apps/terminal.hpp"
#include "core/parallel.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {

Outcome run(const std::vector<std::string>& words) {
  const TemporaryFolder folder;
  std::FILE* results = std::fopen(to_utf8(folder / "results").c_str(), "wb");
  std::FILE* messages = std::fopen(to_utf8(folder / "messages").c_str(), "wb");
  redirect_terminal(results, messages);
  int status = 0;
  with_threads(thread_count(), [&] { status = run_program(words); });  // Undoes a --threads.
  redirect_terminal(stdout, stderr);
  std::fclose(results);
  std::fclose(messages);
  return {status, read_file(folder / "results"), read_file(folder / "messages")};
}

}  // namespace glyphsift::testing
