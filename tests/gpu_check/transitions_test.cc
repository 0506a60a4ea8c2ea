#include <regex>

#include "simd/targets.h"
#include "support/support.h"

namespace softshade::test {
namespace {

constexpr Size kSize{320, 180};

std::vector<fs::path> Transitions() {
  std::vector<fs::path> files = SourcesIn(TransitionsFolder());
  EXPECT_EQ(files.size(), 125);
  return files;
}

Job At(double progress) { return {.layers = {{.set = {{"progress", {progress}}}}}, .size = kSize}; }

// fract(sin(x) * 43758.5453) becomes smooth, by dropping the large factor.
std::string WithSmoothHash(const std::string& text) {
  static const std::regex kFactor(R"([0-9]{5}\.5453[0-9]*)");
  return std::regex_replace(text, kFactor, "0.43");
}

TEST(Transitions, MatchOpenGl) {
  SKIP_WITHOUT_TRANSITIONS();
  SKIP_WITHOUT_GL();
  int hashed = 0;
  std::vector<std::string> exceptions;
  for (const fs::path& file : Transitions()) {
    const std::string original = ReadText(file);
    const std::string text = WithSmoothHash(original);
    hashed += text != original ? 1 : 0;
    for (const double progress : {0.2, 0.5, 0.8}) {
      const testing::AssertionResult near =
          Near(RenderText(text, At(progress)), RenderText(text, At(progress), Gl()), 2, 0.99);
      if (near) continue;
      fmt::print("{} at {}: {}\n", file.stem().string(), progress, near.message());
      exceptions.push_back(file.stem());
      break;
    }
  }
  EXPECT_EQ(hashed, 22);
  // The first multiplies acos() by 120, and Mesa's is good to only four digits. The second has a
  // hash of plain products, whose result turns on the order in which the driver rounds them.
  EXPECT_THAT(exceptions, testing::IsSubsetOf({"ButterflyWaveScrawler", "Drop_Zone_Flicker"}));
}

class EachTarget : public testing::TestWithParam<size_t> {};

// The two best targets. scripts/sweep same-bytes covers all the others.
INSTANTIATE_TEST_SUITE_P(, EachTarget, testing::Values(0, 1));

TEST_P(EachTarget, TransitionsGiveTheBytesOfRef) {
  SKIP_WITHOUT_TRANSITIONS();
  const auto simd =
      MakeEngine({EngineKind::kSimd, simd::TargetName(simd::Targets().at(GetParam()))});
  for (const fs::path& file : Transitions()) {
    for (const double progress : {0.0, 0.23, 0.5, 0.8}) {
      Job job = At(progress);
      job.layers[0].source = file.stem();
      job.size = {161, 91};
      EXPECT_TRUE(Same(Render(job), Render(job, *simd))) << file.stem() << " at " << progress;
    }
  }
}

}  // namespace
}  // namespace softshade::test
