#pragma once

#include <memory>

#include "core/limits.h"
#include "simd/emit/emit.h"
#include "simd/jit/cache.h"
#include "simd/kernel.h"

namespace softshade::simd {

// Builds kernels for one target with the system's C++ compiler: $SOFTSHADE_CXX, or else `c++`.
class Compiler {
 public:
  explicit Compiler(int64_t target);

  // Where the compiler is, or empty if there is none.
  const std::filesystem::path& path() const { return path_; }

  // A guess at how long Load will take. Nothing if the kernel is in the cache.
  std::optional<double> SecondsToBuild(const KernelSource& source);
  // Throws MissingError if this machine cannot build it.
  std::shared_ptr<const Kernel> Load(const KernelSource& source);

 private:
  const Cache& cache();
  void RequireCompiler() const;
  std::string KeyOf(const KernelSource& source) const;
  void Run(std::vector<std::string> arguments, const std::filesystem::path& product) const;
  void BuildKernel(const KernelSource& source, const std::filesystem::path& product);

  std::filesystem::path path_;
  std::vector<std::string> flags_;
  std::string header_key_;
  double seconds_ = limits::CompileSeconds();
  std::unique_ptr<Cache> cache_;
};

}  // namespace softshade::simd
