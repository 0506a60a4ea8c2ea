#pragma once

#include <optional>

#include "shader/engine.h"
#include "simd/jit/compiler.h"

namespace softshade::simd {

// Runs the hand-written kernel of an effect, or else transliterates and compiles the shader.
class SimdEngine final : public Engine {
 public:
  SimdEngine(int64_t target, int threads) : target_(target), threads_(threads) {}

  void Prepare(const Draw& draw) override;
  void Run(const Draw& draw) override;
  void BuildLevels(Surface& surface, int count) override;
  std::string Describe() const override;

  // A guess at how long Prepare will take. Nothing if it need not compile.
  std::optional<double> SecondsToPrepare(const Draw& draw);

 private:
  struct Generated {
    KernelSource source;
    std::shared_ptr<const Kernel> kernel;
  };

  Compiler& compiler();
  Generated& GeneratedFor(const Draw& draw);
  const Generated& Compiled(const Draw& draw);

  int64_t target_;
  int threads_;
  std::optional<Compiler> compiler_;
  std::map<ShaderKey, Generated> generated_;
};

}  // namespace softshade::simd
