#include "simd/simd_engine.h"

#include <algorithm>
#include <cstring>

#include "core/float_mode.h"
#include "core/parallel.h"
#include "effects/uniforms.h"
#include "simd/library.h"
#include "simd/prebuilt.h"
#include "simd/run_kernel.h"
#include "simd/targets.h"

namespace softshade::simd {
namespace {

template <class Uniforms>
KernelInputs EffectInputs(const Draw& draw) {
  const Uniforms uniforms = Uniforms::Of(draw);
  KernelInputs inputs{std::vector<uint32_t>(sizeof uniforms / sizeof(uint32_t))};
  std::memcpy(inputs.uniforms.data(), &uniforms, sizeof uniforms);
  for (const char* const name : Uniforms::kTextures)
    inputs.textures.push_back(draw.textures.at(name));
  return inputs;
}

KernelInputs InputsFor(Native effect, const Draw& draw) {
  if (effect == Native::kTrampoline) return EffectInputs<effects::TrampolineUniforms>(draw);
  return effect == Native::kMagnifier ? EffectInputs<effects::MagnifierUniforms>(draw)
                                      : EffectInputs<effects::PushUniforms>(draw);
}

}  // namespace

Compiler& SimdEngine::compiler() { return compiler_ ? *compiler_ : compiler_.emplace(target_); }

SimdEngine::Generated& SimdEngine::GeneratedFor(const Draw& draw) {
  const ShaderKey key(draw.shader, VariantOf(draw));
  const auto found = generated_.find(key);
  if (found != generated_.end()) return found->second;
  if (HasPrebuilt()) {
    KernelSource general = Transliterate(*draw.shader, key.second.General());
    if (const Kernel* const kernel = FindPrebuilt(general, target_)) {
      // It lives as long as the program, so nothing owns it.
      return generated_[key] = {std::move(general), {std::shared_ptr<void>(), kernel}};
    }
  }
  return generated_[key] = {Transliterate(*draw.shader, key.second), nullptr};
}

const SimdEngine::Generated& SimdEngine::Compiled(const Draw& draw) {
  Generated& generated = GeneratedFor(draw);
  if (!generated.kernel) generated.kernel = compiler().Load(generated.source);
  return generated;
}

std::optional<double> SimdEngine::SecondsToPrepare(const Draw& draw) {
  if (effects::NativeFor(draw) != Native::kNone) return std::nullopt;
  const Generated& generated = GeneratedFor(draw);
  return generated.kernel ? std::nullopt : compiler().SecondsToBuild(generated.source);
}

void SimdEngine::Prepare(const Draw& draw) {
  if (effects::NativeFor(draw) == Native::kNone) Compiled(draw);
}

void SimdEngine::Run(const Draw& draw) {
  if (draw.area.empty()) return;
  const DefaultFloatMode mode;
  const Native effect = effects::NativeFor(draw);
  if (effect != Native::kNone)
    return RunKernel(EffectKernel(target_, effect), InputsFor(effect, draw), draw, target_,
                     threads_, *this);
  const Generated& generated = Compiled(draw);
  RunKernel(*generated.kernel,
            {UniformWords(draw), generated.source.loop_lines, OrderedTextures(draw)}, draw, target_,
            threads_, *this);
}

void SimdEngine::BuildLevels(Surface& surface, int count) {
  while (surface.built_levels() < count) {
    const ImageView source = surface.levels()[surface.built_levels() - 1];
    const ImageView& level = surface.AddLevel();
    const MipPlan plan(source.size(), level.size(), surface.mip_filter());
    // Each band filters a few of its neighbours' rows again, so there are only as many as threads.
    constexpr int kPixelsWorthABand = 8192;
    const int bands = std::clamp(level.width * level.height / kPixelsWorthABand, 1, threads_);
    ParallelFor(bands, threads_, [&](int band, int /*worker*/) {
      BuildMipRows(target_, source, level, plan, level.height * band / bands,
                   level.height * (band + 1) / bands);
    });
  }
}

std::string SimdEngine::Describe() const { return "simd " + TargetName(target_); }

}  // namespace softshade::simd
