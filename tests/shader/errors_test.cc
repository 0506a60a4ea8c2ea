#include "support/support.h"

namespace softshade::test {
namespace {

std::string Refusal(const std::string& shader, Engine& engine = Ref()) {
  return ErrorOf([&] { RenderText(shader, {}, engine); });
}

std::string Repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i)
    all += fmt::format(fmt::runtime(text), fmt::arg("i", i), fmt::arg("next", i + 1));
  return all;
}

TEST(Errors, PointAtTheUsersLineAndShowIt) {
  EXPECT_EQ(Refusal("#define TWO \\\n 2.0\n/* a\n comment */\nvoid mainImage(out vec4 c, vec2 p) "
                    "{\n  c = vec4(TWO * oops);\n}"),
            "test.glsl:6: 'oops' : undeclared identifier\n     6 | c = vec4(TWO * oops);");
  EXPECT_THAT(Refusal("vec4 transition(vec2 p) {\n return vec4(1.0);\n"),
              HasSubstr("test.glsl:2: syntax error"));
  EXPECT_THAT(Refusal("void main() {\n const float k = 1.0;\n k = 2.0; gl_FragColor = vec4(k); }"),
              HasSubstr("test.glsl:3: "));
  EXPECT_THAT(
      Refusal("uniform vec3 v; // = vec3(1, PI)\nvec4 transition(vec2 p) { return v.xyzz; }"),
      HasSubstr("test.glsl:1: the default"));
}

TEST(Errors, NameWhatIsNotSupported) {
  EXPECT_THAT(
      Refusal("uniform samplerCube sky;\nvoid main() { gl_FragColor = texture(sky, vec3(1.0)); }"),
      HasSubstr("test.glsl:2: a cube map"));
  EXPECT_THAT(
      Refusal("uniform sampler3D v;\nvoid main() { gl_FragColor = texture(v, vec3(1.0)); }"),
      HasSubstr("volume"));
  EXPECT_THAT(Refusal("varying vec3 normal;\nvoid main() { gl_FragColor = normal.xyzz; }"),
              HasSubstr("the varying 'normal'"));
  EXPECT_THAT(Refusal("shader_type spatial;"), HasSubstr("shader_type spatial is not supported"));
  EXPECT_THAT(
      Refusal("float f(float x) { return f(x); }\nvoid main() { gl_FragColor = vec4(f(1.0)); }"),
      HasSubstr("ecursion"));
  EXPECT_THAT(Refusal("#include \"/etc/passwd\"\nvoid main() {}"),
              HasSubstr("#include is not supported"));
  EXPECT_THAT(Refusal("hello"), HasSubstr("not a shader"));
}

TEST(Errors, AnEndlessLoopNamesItsLine) {
  const std::string shader = R"(void main() {
    float x = gl_FragCoord.x;
    while (x > 0.0) {
      for (int i = 0; float(i) < 9.0 + gl_FragCoord.y; ++i) x = abs(sin(x)) + 1.0;
    }
    gl_FragColor = vec4(x); })";
  for (Engine* const engine : {&Ref(), &Simd()}) {
    EXPECT_THAT(Refusal(shader, *engine), HasSubstr("test.glsl:3: this loop does not end"));
    EXPECT_THAT(Refusal("void main() {\n for (;;) {}\n gl_FragColor = vec4(1.0); }", *engine),
                HasSubstr("test.glsl:2: this loop"));
  }
}

TEST(Limits, GrowthIsRefused) {
  const std::string main = "\nvoid main() { gl_FragColor = vec4(";
  EXPECT_THAT(Refusal("#define M0 1.0\n" + Repeated("#define M{next} M{i} + M{i}\n", 40) + main +
                      "M40); }"),
              HasSubstr("macros expand past"));
  EXPECT_THAT(Refusal("#define D(x) x + x\n" + main + Repeated("D(", 40) + "1.0" +
                      Repeated(")", 40) + "); }"),
              HasSubstr("macros expand past"));
  EXPECT_THAT(Refusal("float f0(float x) { return sin(x); }" +
                      Repeated("float f{next}(float x) {{ return f{i}(f{i}(x)); }}\n", 40) + main +
                      "f40(gl_FragCoord.x)); }"),
              HasSubstr("inlin"));
  EXPECT_THAT(Refusal("void f0() {}" + Repeated("void f{next}() {{ f{i}(); f{i}(); }}\n", 60) +
                      "void main() { f60(); gl_FragColor = vec4(1.0); }"),
              HasSubstr("inlin"));
  EXPECT_THAT(Refusal("float big[100000000];" + main + "big[int(gl_FragCoord.x)]); }"),
              HasSubstr("past the limit"));
  EXPECT_THAT(Refusal(main + Repeated("(", 100000) + "1.0" + Repeated(")", 100000) + "); }"),
              HasSubstr("nested past"));
  EXPECT_THAT(Refusal(main + Repeated("gl_FragCoord.x + ", 100000) + "1.0); }"),
              HasSubstr("nested past"));
  EXPECT_THAT(Refusal("#if " + Repeated("(", 100000) + "\n#endif" + main + "1.0); }"),
              HasSubstr("nested past"));
}

}  // namespace
}  // namespace softshade::test
