// `ref` and `simd` must give the same bytes, on each target that this CPU has.
#include <cmath>
#include <random>

#include "core/job_text.h"
#include "core/level.h"
#include "shader/ir/scalar.h"
#include "simd/targets.h"
#include "support/support.h"

namespace softshade::test {
namespace {

class Twins : public testing::TestWithParam<int64_t> {
 protected:
  static std::unique_ptr<Engine> MakeSimd(int threads = 2) {
    return MakeEngine({EngineKind::kSimd, simd::TargetName(GetParam()), threads});
  }
};

INSTANTIATE_TEST_SUITE_P(, Twins, testing::ValuesIn(simd::Targets()),
                         [](const auto& test) { return simd::TargetName(test.param); });

// A view with a padded stride, in an image whose other pixels must stay as they are.
ImageView Inside(const Image& image, Size size) {
  return {image.view().Row(1) + 4, size.width, size.height, image.view().stride};
}

Layer RandomEffect(std::mt19937& random, Size size) {
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 1001) / 1000;
  };
  const auto below = [&](unsigned end) { return static_cast<int>(random() % end); };
  const auto sampler = [&] {
    return SamplerChoice{below(4) != 0, below(2) == 0, static_cast<Wrap>(below(3))};
  };
  if (below(3) == 0) {
    return {.source = "push",
            .samplers = {{"from", {below(4) != 0}}},
            .set = {{"progress", {between(0, 1)}},
                    {"direction", {below(3) - 1.0, below(3) - 1.0}},
                    {"ease", {1.0 * below(2)}}}};
  }
  Layer layer{.source = "trampoline", .set = {{"force", {between(-0.5, 1)}}}};
  if (below(2) == 0)
    layer = {.source = "magnifier",
             .samplers = {{"texture", sampler()}},
             .set = {{"zoom", {between(-3, 1)}}}};
  if (below(2) == 0) layer.samplers["screen"] = sampler();
  if (below(3) != 0)
    layer.rect = {between(-0.5, 0.7) * size.width, between(-0.5, 0.7) * size.height,
                  between(0.1, 1.5) * size.width, between(0.1, 1.5) * size.height};
  return layer;
}

TEST_P(Twins, EffectsAtAwkwardSizes) {
  std::mt19937 random(1);
  std::vector<Size> sizes{{1, 1},   {1, 9},   {9, 1},   {2, 2},   {17, 3},
                          {33, 33}, {255, 5}, {257, 6}, {513, 7}, {321, 181}};
  for (int i = 0; i < 90; ++i)
    sizes.push_back({1 + static_cast<int>(random() % 300), 1 + static_cast<int>(random() % 40)});
  for (int threads = 0; const Size size : sizes) {
    const auto simd = MakeSimd(1 + threads++ % 4);
    const Size padded{size.width + 3, size.height + 2};
    const Image first = Noise(padded, 1, /*opaque=*/true);
    const Image second =
        Noise({1 + static_cast<int>(random() % 200), 1 + static_cast<int>(random() % 50)}, 2);
    for (int repeat = 0; repeat < 4; ++repeat) {
      const Job job{.layers = {RandomEffect(random, size)}};
      const auto render = [&](Engine& engine) {
        Scene scene(job, engine);
        const bool is_push = job.layers[0].source == "push";
        scene.layer(0).SetInput(is_push ? "from" : "screen", Inside(first, size));
        if (is_push || (job.layers[0].source == "magnifier" && repeat % 2 == 0))
          scene.layer(0).SetInput(is_push ? "to" : "texture", second.view());
        Image target = Noise(padded, 3);
        scene.Render(Inside(target, size), 0);
        return target;
      };
      const Image drawn = render(*simd);
      ASSERT_TRUE(Same(render(Ref()), drawn))
          << job.layers[0].source << " at " << size.width << "x" << size.height;
      const Image untouched = Noise(padded, 3);
      CopyPixels(Inside(untouched, size), Inside(drawn, size));
      ASSERT_TRUE(Same(drawn, untouched));
    }
  }
}

TEST_P(Twins, EffectsAt4K) {
  const Image picture = Noise({3839, 2160}, 1, /*opaque=*/true);
  for (int threads = 2;
       const Layer& layer : {Layer{.source = "trampoline", .set = {{"force", {-0.3}}}},
                             Layer{.source = "magnifier"}, Layer{.source = "push"}}) {
    const Inputs inputs{{layer.source == "push" ? "from" : "screen", picture}};
    EXPECT_TRUE(Same(Render({.layers = {layer}}, Ref(), inputs),
                     Render({.layers = {layer}}, *MakeSimd(threads++), inputs)))
        << layer.source;
  }
}

TEST_P(Twins, MipLevels) {
  const auto simd = MakeSimd();
  for (const Size size :
       {Size{1, 7}, {3, 3}, {5, 2}, {7, 9}, {60, 27}, {64, 64}, {65, 33}, {127, 1}, {321, 181}}) {
    for (const MipFilter filter : {MipFilter::kBox, MipFilter::kGaussian3, MipFilter::kGaussian4}) {
      for (const Format format : {Format::kRgba8, Format::kFloat}) {
        const Image image = Converted(Noise(size, 1), format);
        Surface ours(image.view(), filter);
        Surface twins(image.view(), filter);
        Ref().BuildLevels(ours, ours.level_count());
        simd->BuildLevels(twins, ours.level_count());
        for (int level = 1; level < ours.level_count(); ++level) {
          ASSERT_TRUE(
              Same(Image::CopyOf(ours.levels()[level]), Image::CopyOf(twins.levels()[level])))
              << size.width << "x" << size.height << " level " << level;
        }
      }
    }
  }
}

// The first is separable, and the second is not.
TEST_P(Twins, SamplersInEveryMode) {
  const auto simd = MakeSimd();
  std::mt19937 random(2);
  for (const char* const skew : {"0.0", "uv.yx * skew"}) {
    const std::string shader = fmt::format(
        "uniform sampler2D t; uniform vec2 scale, shift; uniform float skew; varying vec2 uv;"
        "void main() {{ gl_FragColor = texture2D(t, uv * scale + shift + {}); }}",
        skew);
    for (int i = 0; i < 400; ++i) {
      const auto pick = [&](std::initializer_list<double> choices) {
        return choices.begin()[random() % choices.size()];
      };
      const auto scale = [&] { return pick({1, 1, -1, 0.3, 0.97, 1.6, 2, 5, 40, 0, INFINITY}); };
      const auto shift = [&] { return pick({0, 0, 0.25, -0.013, 0.7071, 1e9, -0.0, 1e-42, NAN}); };
      const Job job{.layers = {{.samplers = {{"t",
                                              {random() % 4 != 0, random() % 2 == 0,
                                               static_cast<Wrap>(random() % 3)}}},
                                .set = {{"scale", {scale(), scale()}},
                                        {"shift", {shift(), shift()}},
                                        {"skew", {pick({0, 0.01, 1})}}}}},
                    .size = Size{100, 6}};
      const Format format = i % 4 == 0 ? Format::kFloat : Format::kRgba8;
      const Inputs inputs{
          {"t", Converted(Noise({static_cast<int>(pick({100, 100, 1, 2, 17, 33, 256})),
                                 static_cast<int>(pick({6, 6, 1, 2, 31}))},
                                1),
                          format)}};
      ASSERT_TRUE(Same(RenderText(shader, job, Ref(), inputs, format),
                       RenderText(shader, job, *simd, inputs, format)))
          << skew << ", case " << i;
    }
  }
}

TEST_P(Twins, EveryOpOnAwkwardValues) {
  const std::vector<uint32_t> awkward{
      0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x3f000000, 0xbf000000,
      0x3f800000, 0xbfc00000, 0x40200000, 0x3effffff, 0x4afffffe, 0x4b000001, 0xcb7fffff,
      0x4f000000, 0xcf000000, 0x4f7fffff, 0x4f800000, 0x42ff0000, 0xc2fd0000, 0x7f7fffff,
      0x7f800000, 0xff800000, 0x7fc00000, 0xffa00001, 0xffffffff, 0x7fffffff, 3,
      31,         33,         0x01000001};
  const Image operands({256, 64}, Format::kFloat);
  std::mt19937 random(3);
  for (size_t y = 0; y < 64; ++y) {
    for (size_t x = 0; x < 256; ++x) {
      for (const auto& [plane, index] : {std::pair{0, x}, {1, y}}) {
        const uint32_t bits = index < awkward.size() ? awkward[index]
                                                     : static_cast<uint32_t>(random()) >>
                                                           (random() % 2 == 0 ? 0 : random() % 32);
        operands.view().Plane(static_cast<int>(y), plane)[x] = scalar::FromBits(bits);
      }
    }
  }
  const std::vector<std::string> results{
      "a + b, a - b, a * b, a / b",
      "-a, abs(a), min(a, b), max(a, b)",
      "min(a, 1.0), max(a, 0.0), sqrt(a), floor(a)",
      "round(a), sin(a), cos(a), exp2(a)",
      "log2(a), atan(a, b), a < b, a <= b",
      "a == b, float(i), float(uint(i)), pow(a, b)",
      "intBitsToFloat(ivec4(i + j, i - j, i * j, i / j))",
      "intBitsToFloat(ivec4(uint(i) / uint(j), i & j, i | j, i ^ j))",
      "intBitsToFloat(ivec4(i << j, i >> j, uint(i) >> j, i / 8))",
      "intBitsToFloat(ivec4(int(a), uint(a), i < j, uint(i) < uint(j)))",
      "dFdx(a), dFdy(b), ceil(a), trunc(a)"};
  std::string shader =
      "uniform sampler2D t; uniform int which; void main() { vec4 x = texelFetch(t, "
      "ivec2(gl_FragCoord), 0);"
      "float a = x.x, b = x.y; int i = floatBitsToInt(a), j = floatBitsToInt(b);\n";
  for (size_t i = 0; i < results.size(); ++i)
    shader += fmt::format("if (which == {}) gl_FragColor = vec4({});\n", i, results[i]);
  shader += "}";
  const auto simd = MakeSimd();
  for (size_t i = 0; i < results.size(); ++i) {
    const Job job{.layers = {{.set = {{"which", {static_cast<double>(i)}}}}}};
    EXPECT_TRUE(Same(RenderText(shader, job, Ref(), {{"t", operands}}, Format::kFloat),
                     RenderText(shader, job, *simd, {{"t", operands}}, Format::kFloat)))
        << results[i];
  }
}

// This is what lets a fetch go to the target without passing through floats.
TEST(Levels, PackingATexelEqualsStoringItsColour) {
  for (uint32_t fine = 0; fine <= 65280; ++fine)
    ASSERT_EQ(LevelOf(static_cast<float>(fine) * kTexelScale), (fine + 128) >> 8);
  EXPECT_EQ(ColourOf(255), 1.0f);
}

TEST(HandWritten, EffectsEqualTheirTransliteratedShaders) {
  std::mt19937 random(4);
  for (int i = 0; i < 60; ++i) {
    const Job job{.layers = {RandomEffect(random, {70, 40})}, .size = Size{70, 40}};
    const auto hand_written = LoadSource(job.layers[0]);
    Source generated = *SourceFromText({"effect", std::string(hand_written->effect->source)});
    generated.effect = hand_written->effect;
    const Image lens = Noise({20, 20}, 5);
    const auto render = [&](const std::shared_ptr<const Source>& source) {
      Scene scene(job, {source}, Simd());
      if (job.layers[0].source == "magnifier") scene.layer(0).SetInput("texture", lens.view());
      SupplyStandIns(scene, job);
      return scene.Render();
    };
    ASSERT_TRUE(Same(render(hand_written), render(std::make_shared<Source>(generated))))
        << job.layers[0].source << ", case " << i;
  }
}

}  // namespace
}  // namespace softshade::test
