#include "shader/passes/passes.h"

#include "simd/emit/emit.h"
#include "support/random_shader.h"
#include "support/support.h"

namespace softshade::test {
namespace {

std::string Kernel(const std::string& body) {
  const auto source = SourceFromText(
      {"secret_name.glsl", "uniform float secret; vec4 transition(vec2 uv) {" + body + "}"});
  return simd::Transliterate(*source->shader, {.textures = {{}, {}}}).body;
}

std::string PerPixel(const std::string& body) {
  const std::string kernel = Kernel(body);
  return kernel.substr(kernel.find("void PerPixel"));
}

TEST(Passes, ListingShowsGuards) {
  const auto source = SourceFromText({"a.frag",
                                      "void main() { float x = gl_FragCoord.x; if (x < 2.0) x = "
                                      "sqrt(x); gl_FragColor = vec4(x); }"});
  EXPECT_EQ(ir::Listing(source->shader->Lower({})), R"(v1 = FragX
v2 = Const 2
v3 = Less v1 v2
v4 = Within v0 v3
v5 = Sqrt v1 if v4
v6 = Select v3 v5 v1
v7 = Output v6 v6 v6 v6
)");
}

TEST(Passes, WorkLeavesThePixelLoopWhenItCan) {
  EXPECT_THAT(PerPixel("return vec4(sin(secret), sin(uv.x), sin(uv.y), 1.0);"),
              Not(HasSubstr("Sin")));
  EXPECT_THAT(PerPixel("return vec4(sin(uv.x * uv.y));"), HasSubstr("Sin"));
  EXPECT_THAT(PerPixel("float s = 0.0; for (int i = 0; i < 4; ++i) s += sin(uv.x * float(i)) * "
                       "uv.y; return vec4(s);"),
              Not(HasSubstr("Sin")));
}

TEST(Passes, WhatALoopOnlyCopiesIsNotCarriedThroughIt) {
  EXPECT_THAT(PerPixel("vec2 p = uv; while (p.x < p.y) p = vec2(p.x + 0.1, p.y); "
                       "return vec4(p.x, sin(p.y), 0.0, 1.0);"),
              Not(HasSubstr("Sin")));
}

TEST(Passes, ATexelThatAllPixelsShareIsFetchedOnce) {
  EXPECT_THAT(PerPixel("return sin(getFromColor(vec2(progress))) * uv.x * uv.y;"),
              testing::AllOf(Not(HasSubstr("Sin")), Not(HasSubstr("span.fetchers"))));
  EXPECT_THAT(PerPixel("vec4 sum = vec4(0.0); for (float x = 0.0; x < progress; x += 0.1) "
                       "sum += sin(textureLod(from, vec2(x), 0.0)) * uv.x; return sum;"),
              testing::AllOf(HasSubstr("FetchOne"), HasSubstr("scalar::Sin")));
}

TEST(Passes, WhatALoopGivesAllPixelsAlikeStaysScalar) {
  const std::string loop =
      "float s = 0.0; while (s < progress) s += 0.1; return vec4(sin(s) * uv.x);";
  EXPECT_THAT(PerPixel(loop), HasSubstr("scalar::Sin"));
  EXPECT_THAT(PerPixel("float progress = uv.y; " + loop), Not(HasSubstr("scalar::Sin")));
}

TEST(Passes, AnArrayThatAllPixelsFillAlikeIsShared) {
  const std::string rest =
      "float a[99]; for (int i = 0; i < 99; ++i) if (float(i) < n) a[i] = 1.0; "
      "return vec4(sin(a[int(secret)]) * uv.x);";
  EXPECT_THAT(PerPixel("float n = progress; " + rest), HasSubstr("scalar::Sin"));
  EXPECT_THAT(PerPixel("float n = uv.x; " + rest), Not(HasSubstr("scalar::Sin")));
}

TEST(Passes, AWipeCopiesPixelsWithoutFloatMaths) {
  EXPECT_THAT(PerPixel("return mix(getFromColor(uv), getToColor(uv), step(uv.x, progress));"),
              HasSubstr("FetchKnown(span, 1"));
}

TEST(Passes, NoUserTextReachesTheKernel) {
  EXPECT_THAT(Kernel("float secret_too = secret; /* secret */ return vec4(secret_too);"),
              Not(HasSubstr("secret")));
}

TEST(RandomPrograms, EachPassKeepsTheBytes) {
  for (uint32_t seed = 0; seed < 500; ++seed)
    ASSERT_EQ(RandomDisagreement(seed, nullptr), std::nullopt);
}

TEST(RandomPrograms, SimdGivesTheSameBytes) {
  for (uint32_t seed = 0; seed < 40; ++seed)
    ASSERT_EQ(RandomDisagreement(seed, &Simd()), std::nullopt);
}

}  // namespace
}  // namespace softshade::test
