#include "core/isa.hpp"

#include <atomic>
#include <cstdlib>

#include "core/error.hpp"

namespace glyphsift {
namespace {

Isa initial_isa() {
  const char* variable = std::getenv("GLYPHSIFT_ISA");
  const std::string wanted = lower_case(variable == nullptr ? "" : variable);
  std::vector<std::string> names;
  Isa widest = Isa::plain;
  for (const Isa isa : every_isa) {
    if (!is_available(isa)) continue;
    if (wanted == name_of(isa) || (wanted == "baseline" && isa == Isa::baseline)) return isa;
    names.emplace_back(name_of(isa));
    widest = isa;
  }
  if (wanted.empty()) return widest;
  throw Error("GLYPHSIFT_ISA is \"", wanted, "\", but this machine has only ", join(names, ", "));
}

std::atomic<Isa>& chosen_isa() {
  static std::atomic<Isa> isa = initial_isa();
  return isa;
}

}  // namespace

const char* name_of(Isa isa) {
#ifdef __ARM_NEON
  if (isa == Isa::baseline) return "neon";
#endif
  constexpr const char* names[] = {"plain", "baseline", "avx2", "avx512"};
  return names[static_cast<int>(isa)];
}

bool is_available(Isa isa) {
#if defined(__GNUC__) && defined(__x86_64__)
  if (isa == Isa::avx2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == Isa::avx512) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  }
#endif
#if defined(__GNUC__)
  if (isa == Isa::baseline) return true;
#endif
  return isa == Isa::plain;
}

Isa active_isa() { return chosen_isa().load(std::memory_order_relaxed); }

void set_isa(Isa isa) {
  if (!is_available(isa)) throw Error("this machine cannot run ", name_of(isa), " kernels");
  chosen_isa() = isa;
}

}  // namespace glyphsift
