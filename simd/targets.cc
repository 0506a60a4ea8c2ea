#include "simd/targets.h"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <strings.h>

#include "core/fail.h"

namespace softshade::simd {

std::vector<int64_t> Targets() { return hwy::SupportedAndGeneratedTargets(); }

std::string TargetName(int64_t target) { return hwy::TargetName(target); }

int64_t TargetNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const int64_t target : Targets()) {
    names.push_back(TargetName(target));
    if (name.empty() || strcasecmp(name.c_str(), names.back().c_str()) == 0) return target;
  }
  for (const char* other : {"AVX3", "AVX2", "SSE4", "SSSE3", "NEON", "EMU128", "SCALAR"}) {
    if (strcasecmp(name.c_str(), other) == 0) {
      Fail<MissingError>("this CPU or build lacks the target {}; it has {}", name,
                         fmt::join(names, ", "));
    }
  }
  Fail("unknown target '{}'; this CPU has {}", name, fmt::join(names, ", "));
}

}  // namespace softshade::simd
