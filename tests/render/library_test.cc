#include <softshade/gtest.h>

#include <cfenv>
#include <future>
#include <locale>

#include "golden/case_file.h"
#include "support/support.h"

namespace softshade::test {
namespace {

fs::path Iris() { return Root() / "examples/iris.glsl"; }

TEST(Library, RendersFromSeveralThreadsAtOnce) {
  const Image from = Noise({97, 41}, 1);
  const Image to = Noise({97, 41}, 2);
  const auto draw = [&](EngineKind engine, double progress) {
    Renderer renderer(Iris(), {.engine = engine, .threads = 2});
    renderer.SetInput("from", from.view());
    renderer.SetInput("to", to.view());
    renderer.Set("progress", {progress});
    auto other = std::async(std::launch::async, [&] { return renderer.Render(); });
    Image image = renderer.Render();
    EXPECT_TRUE(Same(image, other.get()));
    return image;
  };
  std::vector<std::future<Image>> images(6);
  for (size_t i = 0; i < images.size(); ++i)
    images[i] = std::async(std::launch::async, draw, EngineKind::kSimd, static_cast<double>(i) / 5);
  for (size_t i = 0; i < images.size(); ++i)
    EXPECT_TRUE(Same(images[i].get(), draw(EngineKind::kRef, static_cast<double>(i) / 5)));
}

TEST(Library, SeesNewPixelsAndTheirMipLevels) {
  const Image screen = Noise({64, 64}, 1, /*opaque=*/true);
  Renderer renderer("trampoline");
  renderer.SetInput("screen", screen.view());
  renderer.Render();
  Fill(screen.view(), {0.2f, 0.4f, 0.6f, 1});
  renderer.SetInput("screen", screen.view());
  EXPECT_TRUE(Same(renderer.Render(), screen));
}

TEST(Library, RefusesBadViewsAndNames) {
  Renderer renderer("push");
  const Image image({4, 4});
  EXPECT_THAT(ErrorOf([&] {
                renderer.SetInput("from", {image.view().data, 4, 4, 8});
              }),
              HasSubstr("stride"));
  EXPECT_THAT(ErrorOf([&] { renderer.SetInput("form", image.view()); }),
              HasSubstr("no input 'form'; it has from, to"));
  EXPECT_THAT(ErrorOf([&] { renderer.Render(); }), HasSubstr("-i from=FILE"));
}

TEST(Library, IgnoresAndKeepsTheCallersFloatMode) {
  const std::string shader =
      "uniform float k = 0.1; void main() { gl_FragColor = vec4(gl_FragCoord.xy / 7.0 * k, 1e-38 * "
      "k * gl_FragCoord.x, 1.0 / 3.0); }";
  const Image expected = RenderText(shader, {}, Ref(), {}, Format::kFloat);
  const Image deep = ReadImage(Data() / "images/deep.png");
  const CarelessFloatMode mode;
  EXPECT_TRUE(Same(ReadImage(Data() / "images/deep.png"), deep));
  for (const EngineKind kind : {EngineKind::kRef, EngineKind::kSimd}) {
    EXPECT_TRUE(Same(
        RenderText(shader + " ", {}, *MakeEngine({.engine = kind}), {}, Format::kFloat), expected));
  }
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
}

TEST(Library, IgnoresACommaDecimalLocale) {
  const TempFolder folder;
  SKIP_UNLESS(folder.Run("localedef -i de_DE -f ISO-8859-1 ./comma").status == 0,
              "the locales package");
  folder.Write("a.glsl",
               "uniform float k; // = 0.25\nuniform float m;\nvec4 transition(vec2 p) { return "
               "vec4(k, m, 0.75 * p.x, 1.0); }");
  folder.Write("a.toml", "source = 'a.glsl'\nsize = '1200x2'\nset.m = 0.5");
  folder.Write("m.tres", R"([gd_resource type="ShaderMaterial" format=2]
    [sub_resource type="Shader" id=1]
    code = "shader_type canvas_item; uniform float k; void fragment() { COLOR = vec4(k, 0.4, 0.6, 1.0); }"
    [resource]
    shader = SubResource( 1 )
    shader_param/k = 0.2)");
  setenv("LOCPATH", (folder / "").c_str(), 1);
  const std::locale before = std::locale::global(std::locale("comma"));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  const Job job = ReadCase(folder / "a.toml").job;
  EXPECT_THAT(CaseText(job, folder / "b.toml"), HasSubstr("m = 0.5"));
  for (Engine* const engine : {&Ref(), &Simd()}) {
    EXPECT_EQ(At(Render(job, *engine), 1199, 0), (Levels{64, 128, 191, 255}));
    EXPECT_EQ(At(Render({.layers = {{.source = folder / "m.tres"}}}, *engine), 0, 0),
              (Levels{51, 102, 153, 255}));
  }
  std::locale::global(before);
  unsetenv("LOCPATH");
}

TEST(Library, TheMatcherComparesWithAGolden) {
  const TempFolder folder;
  const Image image = Noise({8, 8}, 1);
  const fs::path golden = folder.Write("a.png", image);
  EXPECT_THAT(image, MatchesGolden(golden));
  image.view().Row(3)[0] ^= 1;
  EXPECT_THAT(image, MatchesGolden(golden, 1));
  EXPECT_THAT(image, Not(MatchesGolden(golden)));
  EXPECT_TRUE(Same(ReadImage(folder / "a.actual.png"), image));
}

TEST(Package, InstallsAnywhereAndBuildsShadersIntoAProgram) {
  SKIP_UNLESS(!IsSanitised(), "a build without sanitisers");
  const TempFolder folder;
  folder.Succeed(
      "cmake --install $BUILD --prefix $PWD/first; mv first moved\n"
      "cmake -S $ROOT/examples/find_package -B iris -G Ninja -DCMAKE_PREFIX_PATH=$PWD/moved "
      "-DCMAKE_CXX_FLAGS=-ffp-contract=fast; cmake --build iris\n"
      "SOFTSHADE_CXX=/nowhere iris/iris iris.png\n"
      "moved/bin/softshade render $ROOT/examples/tiles.frag --engine simd -o tiles.png");
  const Inputs inputs{{"from", Flat({320, 180}, {1, 0, 0, 1})},
                      {"to", Flat({320, 180}, {0, 0, 1, 1})}};
  EXPECT_TRUE(Same(ReadImage(folder / "iris.png"),
                   Render({.layers = {{.source = Iris()}}}, Ref(), inputs)));
}

}  // namespace
}  // namespace softshade::test
