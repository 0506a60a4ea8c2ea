#include "inspect/lint.h"

#include "golden/case_file.h"
#include "inspect/evaluate.h"
#include "inspect/timing.h"
#include "inspect/trace.h"
#include "support/support.h"

namespace softshade::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> Findings(const Job& job) {
  std::vector<std::string> found;
  for (const Finding& finding : Lint(job, 2).findings) {
    if (!finding.silenced)
      found.push_back(fmt::format("{}:{}", NameOf(finding.rule), finding.line));
  }
  return found;
}

class Inspect : public testing::Test {
 protected:
  // `code` starts on line 3.
  Job JobOf(const std::string& code) const {
    const std::string text =
        "void mainImage(out vec4 c, vec2 p) {\n float x = p.x - 8.5; int n = int(p.x) - 8;\n" +
        code + "\n}";
    return {.layers = {{.source = folder.Write("a.frag", text)}}, .size = Size{32, 16}};
  }

  TempFolder folder;
};

TEST_F(Inspect, EachRuleTripsAndItsTwinDoesNot) {
  const std::array<const char*, 3> cases[] = {
      {"domain:3", "c = vec4(pow(x / 20.0, 2.0));", "c = vec4(pow(abs(x) / 20.0, 2.0));"},
      {"domain:3", "c = vec4(sqrt(x) / 9.0);", "c = vec4(x > 0.0 ? sqrt(x) / 9.0 : 0.0);"},
      {"domain:3", "c = vec4(acos(x / 10.0));", "c = vec4(acos(x / 30.0));"},
      {"division-by-zero:3", "c = vec4(x / x);", "c = vec4(1.0 / x);"},
      {"division-by-zero:3", "c = vec4(float(1 + 8 / n) * 0.1);",
       "c = vec4(float(8 / (n + 9)) * 0.1);"},
      {"infinity:3", "c = vec4(0.5 - exp(x * 9.0) * 1e-39);", "c = vec4(0.5 - exp(x) * 1e-39);"},
      {"nan:4", "float big = uintBitsToFloat(0x7f800000u);\n c = vec4(big * x);",
       "float big = 1e30;\n c = vec4(big * x);"},
      {"negative-remainder:3", "c = vec4(float(n % 3) * 0.2 + 0.5);",
       "c = vec4(float((n + 9) % 3) * 0.2);"},
      {"read-before-write:4", "float t; if (x > 0.0) t = 0.5;\n c = vec4(t);",
       "float t; if (x > 0.0) t = 0.5;\n c = vec4(x > 0.0 ? t : 0.0);"},
      {"index-out-of-range:3", "c = vec4(float[](0.1, 0.5, 0.9)[n]);",
       "c = vec4(float[](0.1, 0.5, 0.9)[abs(n) % 3]);"},
      {"divergent-derivative:3", "c = vec4(0.0); if (x > 0.0) c += dFdx(x * x) * 0.1;",
       "c = vec4(0.0); float d = dFdx(x * x); if (x > 0.0) c += d * 0.1;"},
      {"sin-precision:3", "c = vec4(fract(sin(x + p.y) * 43758.5453));", "c = vec4(sin(x + p.y));"},
      {"smoothstep-edges:3", "c = vec4(smoothstep(5.0, 0.0, x));",
       "c = vec4(1.0 - smoothstep(0.0, 5.0, x));"}};
  for (const auto& [finding, trips, twin] : cases) {
    EXPECT_THAT(Findings(JobOf(trips)), ElementsAre(finding)) << trips;
    EXPECT_THAT(Findings(JobOf(twin)), ElementsAre()) << twin;
  }
}

TEST_F(Inspect, ATransitionMustStartAndEndOnItsPictures) {
  const auto findings = [&](const std::string& weight) {
    return Findings(
        {.layers = {
             {.source = folder.Write(
                  "t.glsl",
                  "\nvec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), " +
                      weight + "); }")}}});
  };
  EXPECT_THAT(findings("progress * 0.9"), ElementsAre("transition-endpoints:2"));
  EXPECT_THAT(findings("progress"), ElementsAre());
}

TEST_F(Inspect, OnlyWhatReachesThePictureIsReported) {
  EXPECT_THAT(Findings(JobOf("float unused = sqrt(x); c = vec4(0.5, 0.5, 0.5, x / x);")),
              ElementsAre());
  const Finding finding =
      Lint(JobOf("c = vec4(p.y < 4.0 ? sqrt(x + 6.0) : 0.0);"), 1).findings.at(0);
  EXPECT_EQ(finding.first, (Pixel{0, 12}));
  EXPECT_EQ(finding.count, 2 * 4);
  EXPECT_THAT(finding.text.operands, ElementsAre(-2));
}

TEST_F(Inspect, NotesAndSilencedLinesDoNotFailTheRun) {
  const auto status = [&](const std::string& code) {
    JobOf(code);
    return folder.Run("softshade lint a.frag --size 32x16 --map map.png").status;
  };
  EXPECT_EQ(status("c = vec4(sqrt(x));"), 1);
  EXPECT_EQ(status("c = vec4(sqrt(x)); // softshade: ignore domain"), 0);
  EXPECT_EQ(status("c = vec4(sqrt(x)); // softshade: ignore nan"), 1);
  EXPECT_EQ(status("c = vec4(smoothstep(5.0, 0.0, x));"), 0);
  EXPECT_EQ(ReadImage(folder / "map.png").size(), (Size{32, 16}));
}

TEST_F(Inspect, FindsTheFaultsInThePublishedShaders) {
  SKIP_WITHOUT_ORIGINALS();
  const fs::path eased =
      folder.Write("push.frag", "#define EASE\n" + ReadText(Originals() / "push.frag"));
  EXPECT_THAT(Findings({.layers = {{.source = eased}}, .time = 1}), ElementsAre("domain:10"));
  EXPECT_EQ(folder.Succeed("softshade eval push.frag 'EaseOutBack(0.5)'"), "1.0876975\n");

  Job job = ReadCase(Data() / "godot-truth/trampoline_odd_nan_040.toml").job;
  EXPECT_THAT(Findings(job), ElementsAre());
  job.layers[0].source = Originals() / "trampoline.shader";
  job.layers[0].set = {{"screen_pos", {0.18125, 0.4}}, {"screen_size", {0.403125, 0.33888888}}};
  const Finding finding = Lint(job, 2).findings.at(0);
  EXPECT_EQ(finding.text.message, "0 / 0 divides by zero, and gives NaN");
  EXPECT_EQ(finding.line, 10);
  EXPECT_EQ(finding.first, (Pixel{122, 102}));
}

TEST_F(Inspect, TraceFollowsOnePixel) {
  JobOf(
      "for (int i = 0; i < 1; ++i) x *= 2.0;\nc = x > 99.0 ? vec4(sqrt(x)) : texture(iChannel0, "
      "vec2(0.5));");
  folder.Write("grey.png", Flat({32, 16}, {0.2f, 0.2f, 0.2f, 1}));
  EXPECT_THAT(folder.Succeed("softshade trace a.frag -i iChannel0=grey.png --pixel 10,3"),
              testing::EndsWith(R"(       :     x = 2
       :     n = 2
     3 | for (int i = 0; i < 1; ++i) x *= 2.0;
       :     i = 0
       :     -> true
       :     x = 4
       :     i = 1
       :     -> false
     4 | c = x > 99.0 ? vec4(sqrt(x)) : texture(iChannel0, vec2(0.5));
       :     -> false
       :     fetch iChannel0 at (0.5, 0.5) gives (0.20000002, 0.20000002, 0.20000002, 1)
       :     c = (0.20000002, 0.20000002, 0.20000002, 1)
pixel 10,3 = 51,51,51,255
)"));
}

TEST_F(Inspect, EvalCallsTheShadersOwnFunctions) {
  Job job{
      .layers = {{.source = folder.Write("e.gdshader",
                                         "shader_type canvas_item;\n#define TWO 2\nuniform float k "
                                         "= 1.0;\nmat3 scale(float s) { return mat3(s * k); }"),
                  .set = {{"k", {3}}}}}};
  EXPECT_EQ(Evaluate(job, "scale(2.0)").Text(), "mat3(6, 0, 0, 0, 6, 0, 0, 0, 6)");
  EXPECT_EQ(Evaluate(job, "-TWO").Text(), "-2");
  EXPECT_EQ(Evaluate(job, "uvec2(~0u, 1)").Text(), "uvec2(4294967295, 1)");
  EXPECT_EQ(Evaluate(job, "k > 2.0").Text(), "true");
  EXPECT_EQ(ErrorOf([&] { Evaluate(job, "nothing"); }),
            "cannot evaluate 'nothing': 'nothing' : undeclared identifier");
}

TEST(Bench, TellsAChangeFromNoise) {
  const Timing baseline{{0.9, 1.0, 1.0, 1.1, 3.0}};
  EXPECT_EQ(Compare(baseline, {{1.0, 1.05, 1.2, 1.3, 1.3}}), Change::kNoise);
  EXPECT_EQ(Compare(baseline, {{1.0, 1.3, 1.3, 1.4, 1.4}}), Change::kSlower);
  EXPECT_EQ(Compare(baseline, {{0.5, 0.6, 0.6, 0.7, 2.0}}), Change::kFaster);
}

}  // namespace
}  // namespace softshade::test
