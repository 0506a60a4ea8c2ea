#include "ref/ref_engine.h"

#include "effects/uniforms.h"
#include "ref/effects.h"
#include "ref/interpreter.h"
#include "ref/mips.h"

namespace softshade::ref {
namespace {

class RefEngine final : public Engine {
 public:
  explicit RefEngine(int threads) : threads_(threads) {}

  void Prepare(const Draw& draw) override {
    if (effects::NativeFor(draw) == Native::kNone) ExecutableFor(draw);
  }

  void Run(const Draw& draw) override {
    if (draw.area.empty()) return;
    BuildAllLevels(draw);
    if (const Native effect = effects::NativeFor(draw); effect != Native::kNone) {
      DrawEffect(effect, draw, threads_);
    } else {
      Interpret(ExecutableFor(draw), draw, threads_);
    }
  }

  void BuildLevels(Surface& surface, int count) override {
    while (surface.built_levels() < count) {
      const ImageView source = surface.levels()[surface.built_levels() - 1];
      BuildLevel(source, surface.AddLevel(), surface.mip_filter(), threads_);
    }
  }

  std::string Describe() const override { return "ref"; }

 private:
  const Executable& ExecutableFor(const Draw& draw) {
    return executables_.For({draw.shader, VariantOf(draw)});
  }

  int threads_;
  Executables executables_;
};

}  // namespace

std::unique_ptr<Engine> MakeEngine(int threads) { return std::make_unique<RefEngine>(threads); }

}  // namespace softshade::ref
