#include "simd/emit/emit.h"

#include <algorithm>

#include "cli/commands.h"
#include "core/fail.h"
#include "core/files.h"
#include "inspect/stand_ins.h"
#include "shader/passes/passes.h"
#include "video/playback.h"

namespace softshade::cli {
namespace {

// Draws nothing, and notes which code the job would run.
class Recorder final : public Engine {
 public:
  explicit Recorder(bool is_general) : is_general_(is_general) {}

  void Prepare(const Draw& /*draw*/) override {}
  void Run(const Draw& draw) override {
    ShaderKey key(draw.shader, is_general_ ? VariantOf(draw).General() : VariantOf(draw));
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) keys.push_back(std::move(key));
  }
  void BuildLevels(Surface& /*surface*/, int /*count*/) override {}
  std::string Describe() const override { return "recorder"; }

  std::vector<ShaderKey> keys;

 private:
  bool is_general_;
};

void Record(const Job& job, bool is_general, Recorder& recorder) {
  video::Playback playback(job, recorder);
  SupplyStandIns(playback.scene(), job);
  playback.Render();
  LayerState& layer = playback.scene().layer(0);
  if (!is_general || !layer.source().IsGodot()) return;
  // A node's code depends on what it is drawn over, and a program may draw it over anything.
  const Size size = playback.scene().size();
  for (const Image& screen : {TestPicture(size, 0), Image(size)}) {
    layer.SetInput("screen", screen.view());
    playback.scene().Render();
  }
}

void PrintPasses(ir::Program program) {
  fmt::print("// As lowered, which is what ref runs\n{}", ir::Listing(program));
  for (const ir::Pass& pass : ir::Passes()) {
    const std::string before = ir::Listing(program);
    program = pass.run(program);
    if (const std::string after = ir::Listing(program); after != before)
      fmt::print("\n// After {}\n{}", pass.name, after);
  }
}

}  // namespace

int Emit(const Flags& flags) {
  const Job job = flags.job.ToJob();
  const bool prebuilds = !flags.emit.prebuilt.empty();
  Recorder recorder(prebuilds);
  Record(job, prebuilds, recorder);
  std::vector<simd::KernelSource> kernels;
  for (const auto& [shader, variant] : recorder.keys) {
    if (flags.emit.ir) {
      PrintPasses(shader->Lower(variant));
    } else {
      kernels.push_back(simd::Transliterate(*shader, variant));
      if (!prebuilds) fmt::print("{}", simd::WrapForLoading(kernels.back()));
    }
  }
  if (!prebuilds) return kFine;
  const std::shared_ptr<const Source> source = LoadSource(job.layers.back());
  if (job.layers.size() > 1 || source->effect != nullptr) Fail("--prebuilt takes one shader file");
  const std::filesystem::path path = flags.emit.prebuilt;
  WriteFile(path, simd::WrapForBuilding(kernels, path.filename().string(),
                                        PackSource(job.layers.back())));
  return kFine;
}

}  // namespace softshade::cli
