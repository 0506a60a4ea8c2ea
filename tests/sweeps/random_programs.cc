// softshade_random_programs FIRST COUNT: checks random programs on ref, after each pass and on
// simd. They are compiled in batches, each for the next target in turn.
#include <atomic>
#include <cstdlib>

#include "core/parallel.h"
#include "simd/run_kernel.h"
#include "simd/simd_engine.h"
#include "simd/targets.h"
#include "support/random_shader.h"
#include "support/support.h"

namespace softshade::test {
namespace {

constexpr int kBatch = 50;

// Notes each draw's kernel until Compile builds them as one file, and runs them after that.
class BatchEngine final : public Engine {
 public:
  explicit BatchEngine(int64_t target) : target_(target), simd_(target, 1) {}

  void Compile() {
    simd::KernelSource all;
    std::string list;
    for (size_t i = 0; i < sources_.size(); ++i) {
      all.body += fmt::format("namespace k{} {{\n{}}}\n", i, sources_[i].body);
      all.fingerprint += sources_[i].fingerprint;
      list += fmt::format("k{}::kKernel, ", i);
    }
    all.body += "constexpr Kernel kAll[] = {" + list + "};\nconst Kernel& kKernel = kAll[0];\n";
    kernels_ = simd::Compiler(target_).Load(all);
  }

  void Prepare(const Draw& /*draw*/) override {}
  void Run(const Draw& draw) override {
    if (!kernels_) return sources_.push_back(simd::Transliterate(*draw.shader, VariantOf(draw)));
    simd::RunKernel(kernels_.get()[next],
                    {UniformWords(draw), sources_[next].loop_lines, OrderedTextures(draw)}, draw,
                    target_, 1, *this);
  }
  void BuildLevels(Surface& surface, int count) override { simd_.BuildLevels(surface, count); }
  std::string Describe() const override { return simd_.Describe(); }

  size_t next = 0;

 private:
  int64_t target_;
  simd::SimdEngine simd_;
  std::vector<simd::KernelSource> sources_;
  std::shared_ptr<const simd::Kernel> kernels_;
};

int CountFailures(uint32_t first, uint32_t count) {
  const std::vector<int64_t> targets = simd::Targets();
  BatchEngine engine(targets[first / kBatch % targets.size()]);
  for (uint32_t seed = first; seed < first + count; ++seed) RenderRandom(seed, engine);
  engine.Compile();
  int failures = 0;
  for (uint32_t seed = first; seed < first + count; ++seed, ++engine.next) {
    const std::optional<std::string> why = RandomDisagreement(seed, &engine);
    if (why) fmt::print(stderr, "{}\n", *why);
    failures += why ? 1 : 0;
  }
  fmt::print(stderr, "{} to {} on {}: {} failed\n", first, first + count - 1, engine.Describe(),
             failures);
  return failures;
}

}  // namespace
}  // namespace softshade::test

int main(int argc, char** argv) try {
  using namespace softshade;
  using test::kBatch;
  if (argc != 3) throw Error("usage: softshade_random_programs FIRST COUNT");
  const int first = std::stoi(argv[1]);
  const int count = std::stoi(argv[2]);
  std::atomic<int> failed = 0;
  ParallelFor((count + kBatch - 1) / kBatch, DefaultThreads(), [&](int batch, int /*worker*/) {
    failed += test::CountFailures(static_cast<uint32_t>(first + batch * kBatch),
                                  static_cast<uint32_t>(std::min(kBatch, count - batch * kBatch)));
  });
  fmt::print("{} passed, {} failed\n", count - failed, failed.load());
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
