#include "support/support.h"

namespace softshade::test {
namespace {

std::string Refusal(const std::string& shader, Engine& engine = Ref()) {
  return ErrorOf([&] { RenderText(shader, {}, engine); });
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

}  // namespace
}  // namespace softshade::test
