#include <nlohmann/json.hpp>

#include "render/shadertoy/load.h"
#include "support/support.h"

namespace softshade::test {
namespace {

using Json = nlohmann::json;

Json Channel(int index, const std::string& type, const Json& id,
             const std::string& filter = "linear", bool flip = true) {
  return {{"channel", index},
          {"ctype", type},
          {"id", id},
          {"src", "/media/" + id.dump()},
          {"sampler", {{"filter", filter}, {"wrap", "clamp"}, {"vflip", flip ? "true" : "false"}}}};
}

Json Pass(const std::string& type, int id, const std::string& body,
          const std::vector<Json>& inputs = {}) {
  return {
      {"type", type},
      {"name", type + std::to_string(id)},
      {"inputs", inputs},
      {"outputs", {{{"id", id}}}},
      {"code", type == "common"
                   ? body
                   : "void mainImage(out vec4 c, vec2 p) {\r\n vec2 uv = p / iResolution.xy;\r\n" +
                         body + "}"}};
}

class Shadertoy : public testing::Test {
 protected:
  Job JobOf(const std::vector<Json>& passes) const {
    return {.layers = {{.source = folder.Write("toy.json",
                                               Json{{"Shader", {{"renderpass", passes}}}}.dump())}},
            .size = Size{16, 8}};
  }

  static Image OnAllEngines(const Job& job, const Inputs& inputs = {}) {
    Image image = Render(job, Ref(), inputs);
    EXPECT_TRUE(Same(image, Render(job, Simd(), inputs)));
    if (HasGl()) {
      EXPECT_TRUE(Near(image, Render(job, Gl(), inputs), 1));
    }
    return image;
  }

  TempFolder folder;
};

TEST_F(Shadertoy, BuffersAreFloatAndFeedBack) {
  Job job = JobOf(
      {Pass("image", 37,
            "c = vec4(texture(iChannel0, uv).x / STEP, texture(iChannel1, uv).xy / STEP, 0.0) / "
            "255.0;",
            {Channel(0, "buffer", 257), Channel(1, "buffer", 258)}),
       Pass("common", 0, "#define STEP 1000.0"),
       Pass("buffer", 257, "c = texture(iChannel0, uv) + STEP;", {Channel(0, "buffer", 257)}),
       Pass("buffer", 258,
            "c = vec4(texelFetch(iChannel0, ivec2(p), 0).x * 2.0, float(iFrame) * STEP, 0.0, 0.0);",
            {Channel(0, "buffer", 257)})});
  job.frames = 5;
  EXPECT_EQ(At(OnAllEngines(job), 3, 3), (Levels{5, 10, 4, 255}));
  job.frames = 1;
  job.time = 0.5;
  EXPECT_EQ(At(OnAllEngines(job), 3, 3), (Levels{31, 62, 30, 255}));
  Scene scene(job, Ref());
  scene.Render(7);
  EXPECT_EQ(At(scene.Render(2), 0, 0)[0], 33);
}

TEST_F(Shadertoy, BuffersHaveMipmapsAndAreNotFlipped) {
  Job job = JobOf(
      {Pass("buffer", 257, "c = vec4(step(0.5, uv.y)) * iTime * 60.0;"),
       Pass("image", 37,
            "c = vec4(texture(iChannel0, uv).x, textureLod(iChannel0, uv, 9.0).x, 0.0, 0.0) * 0.4;",
            {Channel(0, "buffer", 257, "mipmap")})});
  job.frames = 3;
  const Image image = OnAllEngines(job);
  EXPECT_EQ(At(image, 0, 0), (Levels{204, 102, 0, 255}));
  EXPECT_EQ(At(image, 0, 7)[0], 0);
}

TEST_F(Shadertoy, MediaIsNamedAndFlipped) {
  const Job job =
      JobOf({Pass("image", 37,
                  "c = vec4(texture(iChannel0, uv).x, texture(iChannel1, uv).x, "
                  "iChannelResolution[1].x / 255.0, 1.0);",
                  {Channel(0, "texture", 5), Channel(1, "video", 6, "nearest", false)})});
  EXPECT_THAT(
      folder.Run("softshade render toy.json -o out.png").text,
      testing::ContainsRegex("-i iChannel0=FILE +the texture /media/5\n +-i iChannel1=FILE"));
  const Image picture = Noise({16, 8}, 1);
  const Levels top_left =
      At(OnAllEngines(job, {{"iChannel0", picture}, {"iChannel1", picture}}), 0, 0);
  EXPECT_EQ(top_left, (Levels{At(picture, 0, 0)[0], At(picture, 0, 7)[0], 16, 255}));
}

TEST_F(Shadertoy, KeyboardAndAudioAreIdle) {
  const Job job = JobOf({Pass("image", 37,
                              "c = vec4(texelFetch(iChannel0, ivec2(32, 0), 0).x + "
                              "texture(iChannel1, vec2(0.25)).x + length(iMouse),"
                              "texture(iChannel1, vec2(0.75)).x, texture(iChannel2, uv).a, 0.0);",
                              {Channel(0, "keyboard", 33), Channel(1, "music", 19)})});
  EXPECT_EQ(At(OnAllEngines(job), 0, 0), (Levels{0, 128, 255, 255}));
}

TEST_F(Shadertoy, TheSitesOwnExportLoads) {
  Json input = Channel(0, "", "4dXGR8");
  input.erase("ctype");
  input["type"] = "buffer";
  Json buffer = Pass("buffer", 0, "c = vec4(0.2);");
  buffer["outputs"][0]["id"] = "4dXGR8";
  const Json site = Json::array(
      {{{"renderpass", {Pass("image", 1, "c = texture(iChannel0, uv);", {input}), buffer}}}});
  EXPECT_EQ(At(Render({.layers = {{.source = folder.Write("site.json", site.dump())}}}), 0, 0)[0],
            51);
}

TEST_F(Shadertoy, RefusalsNameTheCause) {
  const auto refusal = [&](const std::vector<Json>& passes) {
    return ErrorOf([&] { Render(JobOf(passes)); });
  };
  EXPECT_THAT(refusal({Pass("image", 1, "", {Channel(2, "cubemap", 22)})}),
              HasSubstr("iChannel2 of image1 is a cube map"));
  EXPECT_THAT(refusal({Pass("image", 1, "", {Channel(0, "volume", 39)})}), HasSubstr("volume"));
  EXPECT_THAT(refusal({Pass("image", 1, "c = oops;")}), HasSubstr("toy.json[image1]:3: 'oops'"));
  EXPECT_THAT(ErrorOf([&] { LoadSource({.source = folder.Write("bad.json", "{\n\"Shader\": ")}); }),
              HasSubstr("bad.json: parse error at line 2"));
}

TEST_F(Shadertoy, AChannelMustBeOneOfTheFour) {
  for (const char* const number : {"4", "-1", "0.5", "1e43", "null"}) {
    const std::string text = fmt::format(
        R"({{"renderpass": [{{"type": "image", "inputs": [{{"channel": {}}}]}}]}})", number);
    EXPECT_THAT(ErrorOf([&] { ParseShadertoyExport("a.json", text); }),
                HasSubstr("a.json: there is no channel"));
  }
}

TEST_F(Shadertoy, FloatsAreSavedWithoutLoss) {
  folder.Write("big.frag",
               "void mainImage(out vec4 c, vec2 p) { c = vec4(1234.5678, -p.x, 1e-20, 0.0); }");
  folder.Succeed("softshade render big.frag --size 3x2 -o big.exr");
  const Image image = ReadImage(folder / "big.exr");
  EXPECT_EQ(image.view().Plane(1, 0)[0], 1234.5678f);
  EXPECT_EQ(image.view().Plane(1, 1)[2], -2.5f);
  EXPECT_EQ(image.view().Plane(1, 2)[0], 1e-20f);
}

}  // namespace
}  // namespace softshade::test
