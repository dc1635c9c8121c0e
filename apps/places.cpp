#include "apps/places.hpp"

#include <cstdlib>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "apps/command.hpp"

namespace glyphsift {
namespace {

namespace fs = std::filesystem;

Path program_folder() {
#ifdef __APPLE__
  char path[4096];
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
#else
  const char* path = "/proc/self/exe";
#endif
  return fs::canonical(path).parent_path();
}

Path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Path shipped_model(std::string_view name) {
  const std::string file = concat(name, ".safetensors");
  const Path beside = program_folder() / "models" / file;
  const Path installed = program_folder().parent_path() / "share/glyphsift/models" / file;
  for (const Path& path : {beside, installed}) {
    if (fs::exists(path)) return path;
  }
  throw Error("the shipped model is missing: it should be ", to_utf8(beside), " or ",
              to_utf8(installed), ". --model names another");
}

Path cache_folder() {
  const Path base = from_environment("XDG_CACHE_HOME");
  return (base.empty() ? from_environment("HOME") / ".cache" : base) / "glyphsift";
}

void refuse_to_overwrite(const Path& output, const std::vector<Path>& inputs) {
  std::error_code ignored;
  if (!fs::exists(output, ignored)) return;
  for (const Path& input : inputs) {
    if (fs::equivalent(output, input, ignored)) {
      throw UsageError(to_utf8(output), " is an input and would be overwritten; choose another -o");
    }
  }
}

}  // namespace glyphsift
