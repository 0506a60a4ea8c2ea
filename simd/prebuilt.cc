#include "simd/prebuilt.h"

#include <map>
#include <mutex>

#include "simd/emit/emit.h"

namespace softshade::simd {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::string, const Kernel* (*)(int64_t)> kernels;
};

Registry& TheRegistry() {
  static Registry registry;
  return registry;
}

}  // namespace

bool RegisterPrebuilt(const std::string& fingerprint, const Kernel* (*for_target)(int64_t)) {
  const std::scoped_lock lock(TheRegistry().mutex);
  return TheRegistry().kernels.emplace(fingerprint, for_target).second;
}

bool HasPrebuilt() {
  const std::scoped_lock lock(TheRegistry().mutex);
  return !TheRegistry().kernels.empty();
}

const Kernel* FindPrebuilt(const KernelSource& source, int64_t target) {
  const std::scoped_lock lock(TheRegistry().mutex);
  const auto found = TheRegistry().kernels.find(source.fingerprint);
  return found == TheRegistry().kernels.end() ? nullptr : found->second(target);
}

}  // namespace softshade::simd
