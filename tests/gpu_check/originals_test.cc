// The published shaders, unmodified, against the built-in effects.
#include "golden/case_file.h"
#include "inspect/check.h"
#include "support/support.h"

namespace softshade::test {
namespace {

// The job with the published shader, given the uniforms that the effect's driver finds.
Job WithOriginal(Job job) {
  Layer& layer = job.layers[0];
  layer.set = effects::FindEffect(layer.source)
                  ->drive({layer.set, {320, 180}}, layer.rect.value())
                  .uniforms;
  layer.source = Originals() / (layer.source + ".shader");
  return job;
}

// The published trampoline divides 0 by 0 in the middle of an odd rect.
void CopyMiddleQuad(const Job& job, const Image& from, const Image& to) {
  const Rect rect = job.layers[0].rect.value();
  if (job.layers[0].source != "trampoline" || static_cast<int>(rect.width * rect.height) % 2 == 0)
    return;
  const int left = static_cast<int>(rect.x + rect.width / 2) & ~1;
  const int top = static_cast<int>(rect.y + rect.height / 2) & ~1;
  for (int y = top; y < top + 2; ++y)
    std::copy_n(from.view().Pixels(y) + left, 2, to.view().Pixels(y) + left);
}

void ForEachEffectCase(const std::function<void(const CaseFile&)>& visit) {
  int count = 0;
  for (const auto& entry : fs::directory_iterator(Data() / "godot-truth")) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(".toml") ||
        (!name.starts_with("trampoline") && !name.starts_with("magnifier")))
      continue;
    SCOPED_TRACE(name);
    visit(ReadCase(entry));
    ++count;
  }
  EXPECT_EQ(count, 27);
}

void ExpectEffectBounds(const Job& job, const Image& ours, const Image& theirs) {
  EXPECT_TRUE(Near(ours, theirs, 2, 0.999));
  CopyMiddleQuad(job, ours, theirs);
  EXPECT_TRUE(Near(ours, theirs, 8));
}

TEST(Effects, MatchGodot) {
  ForEachEffectCase([](const CaseFile& file) {
    ExpectEffectBounds(file.job, Render(file.job, Simd()), ReadImage(file.golden));
  });
}

TEST(Effects, MatchOpenGlRunningTheOriginals) {
  SKIP_WITHOUT_ORIGINALS();
  SKIP_WITHOUT_GL();
  ForEachEffectCase([](const CaseFile& file) {
    ExpectEffectBounds(file.job, Render(file.job, Simd()), Render(WithOriginal(file.job), Gl()));
  });
}

TEST(Effects, EqualTheTransliteratedOriginals) {
  SKIP_WITHOUT_ORIGINALS();
  ForEachEffectCase([](const CaseFile& file) {
    const Image ours = Render(file.job, Simd());
    const Image theirs = Render(WithOriginal(file.job), Simd());
    CopyMiddleQuad(file.job, ours, theirs);
    EXPECT_TRUE(Same(ours, theirs));
  });
}

// One column may differ: at the seam, Shadertoy's sampler wraps round to the other side.
void ExpectPush(const std::string& shader, bool ease, Engine& engine, int levels) {
  const Image from = TestPicture({320, 180}, 1);
  const Image to = TestPicture({320, 180}, 2);
  for (const double time : {0.0, 0.37, 1.0, 2.21, 3.3, 5.9}) {
    const Image ours = Render(
        {.layers = {{.source = "push", .set = {{"ease", {ease ? 1.0 : 0.0}}}}}, .time = time},
        Simd(), {{"from", from}, {"to", to}});
    const Job job{
        .layers = {{.samplers = {{"iChannel0", {true, false}}, {"iChannel1", {true, false}}}}},
        .time = time};
    const Difference difference(
        ours.view(),
        RenderText(shader, job, engine, {{"iChannel0", from}, {"iChannel1", to}}).view());
    const int seam = difference.FirstAbove(levels).value_or(Pixel()).x;
    int64_t on_seam = 0;
    for (int y = 0; y < 180; ++y) on_seam += difference.At({seam, y}) > levels ? 1 : 0;
    EXPECT_EQ(difference.CountAbove(levels), on_seam) << "at " << time;
  }
}

TEST(Push, MatchesTheOriginalButForTheSeam) {
  SKIP_WITHOUT_ORIGINALS();
  const std::string original = ReadText(Originals() / "push.frag");
  ExpectPush(original, /*ease=*/false, Simd(), 1);
  ExpectPush("#define EASE\n" + original, /*ease=*/true, Simd(), 1);
  SKIP_WITHOUT_GL();
  ExpectPush(original, /*ease=*/false, Gl(), 2);
  // Mesa 22 gives NaN for pow() of a negative number, so it gets the same powers as products.
  ExpectPush("#define EASE\n#define pow(x, n) ((x) * (x) * (n == 3.0 ? (x) : 1.0))\n" + original,
             /*ease=*/true, Gl(), 2);
}

TEST(Check, FailsAFlippedImageAndAHalfTexelShift) {
  SKIP_WITHOUT_GL();
  const Job job{.size = Size{320, 180}};
  const auto shifted = [&](const char* uv, Engine& engine) {
    return RenderText(fmt::format("vec4 transition(vec2 uv) {{ return getFromColor({}); }}", uv),
                      job, engine);
  };
  const Image ours = shifted("uv", Ref());
  EXPECT_TRUE(Tolerance().Accepts({ours.view(), shifted("uv", Gl()).view()}));
  EXPECT_FALSE(Tolerance().Accepts({ours.view(), shifted("uv", Gl()).view().Flipped()}));
  EXPECT_FALSE(
      Tolerance().Accepts({ours.view(), shifted("uv + vec2(0.5 / 320.0, 0.0)", Gl()).view()}));
  EXPECT_FALSE(
      Tolerance().Accepts({ours.view(), shifted("uv + vec2(0.0, 0.5 / 180.0)", Gl()).view()}));
}

TEST(Check, TellsAnUnstablePictureFromAgreement) {
  SKIP_WITHOUT_GL();
  const TempFolder folder;
  folder.Write("hash.frag",
               "void mainImage(out vec4 c, vec2 p) {\n c = vec4(fract(sin(dot(p, vec2(1299.898, "
               "7823.3))) * 43758.5453)); }");
  EXPECT_THAT(folder.Succeed("softshade check hash.frag --size 64x64"),
              testing::AllOf(HasSubstr("hash.frag:2: "), HasSubstr("[sin-precision]"),
                             HasSubstr("any two drivers")));
  EXPECT_THAT(folder.Succeed("softshade check trampoline --diff diff.png; test -s diff.png"),
              testing::AllOf(HasSubstr("driver: "), HasSubstr("agree")));
  EXPECT_EQ(folder.Run("softshade check trampoline --tolerance 0 --outliers 0").status, 1);
}

TEST(Check, ADriverThatCrashesOrHangsIsBlamed) {
  const TempFolder folder;
  const std::string command =
      "SOFTSHADE_GL=osmesa LD_LIBRARY_PATH=$BUILD/broken_driver softshade check push";
  const Ran crashed = folder.Run("ASAN_OPTIONS=handle_segv=0 " + command);
  EXPECT_EQ(crashed.status, 3);
  EXPECT_THAT(crashed.text, HasSubstr("driver crashed"));
  const Ran hung = folder.Run("BROKEN_DRIVER_HANGS=1 SOFTSHADE_GL_TIMEOUT=0.3 " + command);
  EXPECT_EQ(hung.status, 3);
  EXPECT_THAT(hung.text, HasSubstr("does not answer"));
  EXPECT_THAT(folder.Succeed("ldd $BUILD/softshade"),
              Not(testing::ContainsRegex("libOSMesa|libE?GL")));
}

}  // namespace
}  // namespace softshade::test
