// softshade_random_programs FIRST COUNT [--no-simd]: checks random programs, on each target in
// turn.
#include <cstdlib>

#include "simd/targets.h"
#include "support/random_shader.h"
#include "support/support.h"

int main(int argc, char** argv) try {
  using namespace softshade;
  if (argc < 3) throw Error("usage: softshade_random_programs FIRST COUNT [--no-simd]");
  const auto first = static_cast<uint32_t>(std::stoul(argv[1]));
  const auto count = static_cast<uint32_t>(std::stoul(argv[2]));
  const std::vector<int64_t> targets = simd::Targets();
  uint32_t failed = 0;
  for (uint32_t seed = first; seed < first + count; ++seed) {
    const auto simd =
        argc > 3
            ? nullptr
            : MakeEngine({EngineKind::kSimd, simd::TargetName(targets[seed % targets.size()]), 1});
    std::optional<std::string> why;
    const std::string error =
        test::ErrorOf([&] { why = test::RandomDisagreement(seed, simd.get()); });
    if (error != "no error") why = fmt::format("seed {}: {}", seed, error);
    if (why) fmt::print(stderr, "{}\n", *why);
    failed += why ? 1U : 0U;
  }
  fmt::print("{} passed, {} failed\n", count - failed, failed);
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
