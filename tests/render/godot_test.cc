#include "golden/runner.h"
#include "support/support.h"

namespace softshade::test {
namespace {

void ExpectGodotsFrames(EngineKind engine) {
  const std::vector<Outcome> outcomes =
      RunSuite(FindSuite(Data() / "godot-truth"), {.engine = {.engine = engine}});
  EXPECT_EQ(outcomes.size(), 46);
  for (const Outcome& outcome : outcomes)
    EXPECT_EQ(outcome.status, Status::kPassed) << outcome.name << ": " << outcome.message;
}

TEST(GodotTruth, OnRef) { ExpectGodotsFrames(EngineKind::kRef); }
TEST(GodotTruth, OnSimd) { ExpectGodotsFrames(EngineKind::kSimd); }
TEST(GodotTruth, OnOpenGl) {
  SKIP_WITHOUT_GL();
  ExpectGodotsFrames(EngineKind::kGl);
}

// The top left pixel, on which all the engines must agree.
Levels Draw(const std::string& code, Layer layer, const Inputs& inputs) {
  const Job job{.layers = {std::move(layer)}, .size = Size{8, 8}};
  const std::string shader = "shader_type canvas_item;\n" + code;
  const Image image = RenderText(shader, job, Ref(), inputs);
  EXPECT_TRUE(Same(image, RenderText(shader, job, Simd(), inputs))) << code;
  if (HasGl()) {
    EXPECT_TRUE(Near(image, RenderText(shader, job, Gl(), inputs), 1)) << code;
  }
  return At(image, 0, 0);
}

Inputs OverGrey() { return {{"screen", Flat({8, 8}, {0.4f, 0.4f, 0.4f, 1})}}; }

TEST(Godot, BlendModes) {
  const std::pair<const char*, int> modes[] = {
      {"mix", 153}, {"add", 204},          {"sub", 0},
      {"mul", 82},  {"premul_alpha", 255}, {"disabled", 204}};
  for (const auto& [mode, red] : modes) {
    const std::string code = fmt::format(
        "render_mode blend_{}; void fragment() {{ COLOR = vec4(0.8, 0.0, 0.0, 0.5); }}", mode);
    const Levels pixel = Draw(code, {.dialect = Dialect::kGodot4}, OverGrey());
    EXPECT_EQ(pixel[0], red) << mode;
    EXPECT_EQ(pixel[3], 255) << mode;
  }
}

TEST(Godot, TheVersionsDifferAsTheEnginesDo) {
  Inputs inputs = OverGrey();
  inputs["texture"] = Flat({2, 2}, {0.2f, 1, 1, 1});
  const auto both = [&](const std::string& code) {
    const Color tint{1, 0.5f, 1, 1};
    return std::pair(Draw(code, {.dialect = Dialect::kGodot3, .modulate = tint}, inputs),
                     Draw(code, {.dialect = Dialect::kGodot4, .modulate = tint}, inputs));
  };
  EXPECT_EQ(both("void fragment() { COLOR.b = 0.0; }"),
            std::pair(Levels{255, 128, 0, 255}, Levels{51, 128, 0, 255}));
  EXPECT_EQ(both("void fragment() { COLOR = vec4(FRAGCOORD.y / 255.0 + 0.001, 1.0, 0.0, 1.0); }"),
            std::pair(Levels{8, 128, 0, 255}, Levels{1, 255, 0, 255}));
  // Godot 3 keeps six digits of a literal, and does not clamp before it blends.
  EXPECT_EQ(both("void fragment() { COLOR = vec4(fract(43758.5453) * 0.8, 0.0, 1.6, 0.5); }"),
            std::pair(Levels{102, 51, 255, 255}, Levels{107, 51, 179, 255}));
}

TEST(Godot, WithNoScreenThePictureIsTransparent) {
  const std::string code = "void fragment() { COLOR = vec4(1.0, 0.6, 0.2, 0.04); }";
  EXPECT_EQ(Draw(code, {}, {}), (Levels{255, 153, 51, 10}));
  EXPECT_EQ(Draw(code, {.rect = Rect{2, 2, 4, 4}}, {}), (Levels{0, 0, 0, 0}));
  EXPECT_EQ(Draw(code, {}, {{"screen", Flat({8, 8}, {0, 1, 0, 0})}}), (Levels{255, 153, 51, 10}));
}

TEST(Godot, HintsNamesAndLights) {
  const std::string code = R"(group_uniforms look;
    uniform vec4 input : source_color;
    instance uniform float sample : hint_range(0, 1) = 0.2f;
    uniform sampler2D filter : hint_default_transparent, repeat_enable;
    uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;
    varying flat int main; varying vec2 a__b;
    void vertex() { main = 70000; a__b = UV; }
    void fragment() { COLOR = vec4(sample + texture(filter, UV).a, float(main - 69949) / 255.0, textureLod(screen, a__b, 2.0).r * PI / PI, input.a); }
    void light() { LIGHT = LIGHT_COLOR; })";
  EXPECT_EQ(Draw(code, {}, OverGrey()), (Levels{51, 51, 102, 255}));
}

TEST(Godot, VertexMovesTheQuadAndItsTrianglesMeet) {
  const std::string shader =
      "shader_type canvas_item; void vertex() { VERTEX.x += 4.0; } void fragment() { COLOR = "
      "vec4(1.0, 1.0, 1.0, 0.5); }";
  const Image screen = Flat({16, 16}, {0, 0, 0, 1});
  const Image moved =
      RenderText(shader, {.layers = {{.rect = Rect{2, 3, 8, 8}}}}, Simd(), {{"screen", screen}});
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 16; ++x)
      ASSERT_EQ(At(moved, x, y)[0], x >= 6 && x < 14 && y >= 3 && y < 11 ? 128 : 0)
          << x << "," << y;
  }
}

class GodotProject : public testing::Test {
 protected:
  Levels Draw(const std::string& source, Layer layer = {}) const {
    layer.source = folder / source;
    return At(Render({.layers = {layer}, .size = Size{8, 8}}), 0, 0);
  }
  std::string Refusal(const std::string& source) const {
    return ErrorOf([&] { Draw(source); });
  }

  TempFolder folder;
};

TEST_F(GodotProject, TheVersionComesFromTheProjectOrIsAskedFor) {
  folder.Write("fx/up.gdshader",
               "shader_type canvas_item; void fragment() { COLOR = vec4(SCREEN_UV.y > 0.5 ? 1.0 : "
               "0.0, 0.0, 0.0, 1.0); }");
  EXPECT_THAT(Refusal("fx/up.gdshader"),
              testing::AllOf(HasSubstr("SCREEN_UV has y up"), HasSubstr("--dialect")));
  folder.Write("project.godot",
               "; Settings\nconfig_version=4\n[input]\nleft={\n\"events\": [ "
               "Object(InputEventKey,\"device\":0) ]\n}\n");
  EXPECT_EQ(Draw("fx/up.gdshader")[0], 255);
  folder.Write("project.godot", "config_version=5\n");
  EXPECT_EQ(Draw("fx/up.gdshader")[0], 0);
}

TEST_F(GodotProject, IncludesAndGlobals) {
  folder.Write(
      "project.godot",
      "config_version=5\n[shader_globals]\ntint={\n\"type\": \"float\",\n\"value\": 0.2\n}\n");
  folder.Write("lib/a.gdshaderinc", "#include \"b.gdshaderinc\"\nglobal uniform float tint;");
  folder.Write("lib/b.gdshaderinc", "#include \"a.gdshaderinc\"\n#define GREEN 0.4\n");
  folder.Write("fx/s.gdshader",
               "shader_type canvas_item;\n#include \"res://lib/a.gdshaderinc\"\nvoid fragment() { "
               "COLOR = vec4(tint, GREEN, 0.0, 1.0); }");
  EXPECT_EQ(Draw("fx/s.gdshader"), (Levels{51, 102, 0, 255}));
  folder.Write("lib/b.gdshaderinc", "\nfloat broken = ;");
  EXPECT_THAT(Refusal("fx/s.gdshader"), HasSubstr("b.gdshaderinc:2: "));
  for (int i = 0; i < 30; ++i)
    folder.Write(fmt::format("lib/{}.gdshaderinc", i),
                 fmt::format("#include \"{}.gdshaderinc\"", i + 1));
  folder.Write("lib/b.gdshaderinc", "#include \"0.gdshaderinc\"");
  EXPECT_THAT(Refusal("fx/s.gdshader"), HasSubstr("includes nest past the limit"));
  folder.Write("lib/b.gdshaderinc", "#include \"/etc/passwd\"");
  EXPECT_THAT(Refusal("fx/s.gdshader"), HasSubstr("only .gdshaderinc"));
}

TEST_F(GodotProject, ATextureArrayHasOneLayer) {
  folder.Write("a.gdshader", R"(shader_type canvas_item;
    uniform sampler2DArray sheets : hint_default_black;
    vec4 read(sampler2DArray s) { return texture(s, vec3(0.5, 0.5, 3.0)); }
    void fragment() { COLOR = read(sheets) + vec4(float(textureSize(sheets, 0).z) * 0.2, 0, 0, 0); })");
  EXPECT_EQ(Draw("a.gdshader"), (Levels{51, 0, 0, 255}));
  folder.Write("blue.png", Flat({2, 2}, {0, 0, 0.6f, 1}));
  EXPECT_EQ(Draw("a.gdshader", {.inputs = {{"sheets[0]", folder / "blue.png"}}})[2], 153);
  folder.Write("m.tres", R"([gd_resource type="ShaderMaterial" format=3]
    [ext_resource type="Shader" path="a.gdshader" id="s"]
    [ext_resource type="CompressedTexture2DArray" path="blue.png" id="t"]
    [resource]
    shader = ExtResource("s")
    shader_parameter/sheets = ExtResource("t"))");
  EXPECT_THAT(folder.Run("softshade render m.tres -o out.png").text,
              HasSubstr("-i sheets[0]=FILE"));
}

TEST_F(GodotProject, ADownloadedFileReachesNoUrlAndShowsNoOtherFile) {
  folder.Write("secret.txt", "hunter2");
  folder.Write("a.gdshader", "shader_type canvas_item;\n#include \"secret.txt\"");
  EXPECT_THAT(Refusal("a.gdshader"),
              testing::AllOf(HasSubstr("only .gdshaderinc"), Not(HasSubstr("hunter2"))));
  folder.Write("m.tres", R"([gd_resource type="ShaderMaterial" format=3]
    [ext_resource type="Shader" path="https://example.invalid/a.gdshader" id="s"]
    [resource]
    shader = ExtResource("s"))");
  EXPECT_THAT(Refusal("m.tres"), HasSubstr("only res:// and relative paths"));
  folder.Write("c.toml",
               "source = 'magnifier'\ninputs.screen = 'https://example.invalid/$(touch x).mp4'");
  EXPECT_THAT(folder.Run("softshade test c.toml").text, HasSubstr("no such file"));
  EXPECT_FALSE(fs::exists(folder / "x"));
}

TEST_F(GodotProject, MaterialsBringTheirValuesAndImages) {
  folder.Write("project.godot", "config_version=5\n");
  folder.Write("art/blue.png", Flat({2, 2}, {0, 0, 0.6f, 1}));
  const std::string material =
      "\xEF\xBB\xBF[gd_resource type=\"ShaderMaterial\" load_steps=3 format=3]\r\n\r\n"
      "[ext_resource type=\"Texture2D\" uid=\"uid://x\" path=\"res://art/blue.png\" id=\"1_a\"]\r\n"
      "[sub_resource type=\"NoiseTexture2D\" id=\"noise\"]\r\n"
      "[sub_resource type=\"Shader\" id=\"s\"]\r\n"
      "code = \"shader_type canvas_item; // \\\"quoted\\\"\r\nuniform vec2 rg; uniform float a = "
      "1.0; uniform sampler2D map;\r\n"
      "void fragment() { COLOR = vec4(rg, texture(map, UV).b, a); }\"\r\n\r\n"
      "[resource]\r\nshader = SubResource(\"s\")\r\nshader_parameter/rg = Vector2(0.2, "
      "0.4)\r\nshader_parameter/a = null\r\n"
      "shader_parameter/gone = 3\r\nshader_parameter/map = ";
  folder.Write("m.TRES", material + "ExtResource(\"1_a\")");
  EXPECT_EQ(Draw("m.TRES"), (Levels{51, 102, 153, 255}));
  EXPECT_EQ(Draw("m.TRES", {.set = {{"rg", {1, 0}}}})[0], 255);
  folder.Write("m.tres", material + "SubResource(\"noise\")");
  EXPECT_THAT(folder.Run("softshade render m.tres -o out.png").text,
              testing::AllOf(HasSubstr("-i map=FILE"), HasSubstr("NoiseTexture2D")));
  EXPECT_EQ(Draw("m.tres", {.inputs = {{"map", folder / "art/blue.png"}}})[2], 153);
  folder.Write("m.tres", material + "Vector2(1,");
  EXPECT_THAT(Refusal("m.tres"), HasSubstr("m.tres:15: expected"));
}

TEST_F(GodotProject, ImportSettingsApply) {
  const Image sprite({2, 1});
  sprite.view().Pixels(0)[1] = 0xff0000ff;
  const Layer layer{.inputs = {{"texture", folder.Write("sprite.png", sprite)}}};
  folder.Write("s.shader",
               "shader_type canvas_item; void fragment() { COLOR = vec4(texture(TEXTURE, vec2(1.4, "
               "0.5)).raa, 1.0); }");
  EXPECT_EQ(Draw("s.shader", layer), (Levels{255, 255, 255, 255}));
  folder.Write("sprite.png.import",
               "[params]\nflags/repeat=1\nflags/filter=false\nprocess/fix_alpha_border=true\n");
  EXPECT_EQ(Draw("s.shader", layer), (Levels{255, 0, 0, 255}));
}

}  // namespace
}  // namespace softshade::test
