// Each shader here checks itself, and is green if all is well.
#include "support/support.h"

namespace softshade::test {
namespace {

// `zero` and `one` are uniforms, so nothing that uses them is folded. `n` is the pixel's column.
void ExpectTrue(const std::string& definitions, const std::vector<std::string>& conditions) {
  std::string shader = "uniform float zero, one = 1.0;\n" + definitions +
                       "\nvoid main() { int n = int(gl_FragCoord.x), izero = int(zero); float nan "
                       "= zero / zero; int failed = 0;\n";
  for (size_t i = 0; i < conditions.size(); ++i)
    shader += fmt::format("if (!({})) failed = {};\n", conditions[i], i + 1);
  shader += "gl_FragColor = vec4(float(failed) / 255.0, 1.0, 0.0, 1.0); }";
  for (Engine* const engine : {&Ref(), &Simd()}) {
    const Image image = RenderText(shader, {.size = Size{21, 3}}, *engine);
    for (int x = 0; x < 21; ++x) {
      const auto failed = static_cast<size_t>(At(image, x, 1)[0]);
      ASSERT_EQ(failed, 0) << conditions[failed - 1] << " fails in column " << x << " on "
                           << engine->Describe();
      ASSERT_EQ(At(image, x, 1)[1], 255);
    }
  }
}

TEST(Language, MathsIsFloat32InSourceOrder) {
  ExpectTrue(
      "const float kBig = 16777216.0; const float kSeed = 12.9898; const int kCount = int(kSeed); "
      "float sized[int(2.0 * 1.5)];",
      {"kBig + 1.0 - kBig == 0.0", "(one * kBig + one) - kBig == 0.0", "sized.length() == 3",
       "kCount == 12", "fract(sin(78.233) * 43758.5453) == fract(sin(78.233 * one) * 43758.5453)",
       "(one + 0.000244140625) * (one + 0.000244140625) - 1.00048828125 == 0.0",
       "1e-38 * one * 0.01 > 0.0"});
}

TEST(Language, WhatGlslLeavesOpenIsDefined) {
  ExpectTrue("float list[3] = float[](1.0, 2.0, 3.0);",
             {"(n + 1) / izero == 0",
              "n % izero == n",
              "uint(n) / uint(izero) == 0u",
              "(-7 + izero) / 2 == -3",
              "(-7 + izero) % 3 == -1",
              "(1 << (33 + izero)) == 2",
              "(-8 >> (izero - 31)) == -4",
              "list[n + 3] == 3.0",
              "list[-1 - n] == 1.0",
              "int(nan) == 0",
              "int(1e20 * one) == 2147483647",
              "uint(-one) == 0xffffffffu",
              "min(nan, one) == 1.0",
              "max(one, nan) == 1.0",
              "clamp(nan, 0.0, 1.0) == 0.0",
              "floatBitsToUint(-nan) == 0x7fc00000u",
              "pow(-2.0 * one, 3.0) == -8.0",
              "pow(-2.0 * one, 5.0 * one) == -32.0",
              "isnan(pow(-one, 0.5))",
              "pow(zero, zero) == 1.0",
              "atan(zero, zero) == 0.0",
              "round(2.5 * one) == 2.0",
              "smoothstep(one, zero, 0.25) == 1.0 - smoothstep(zero, one, 0.25)",
              "cos(zero) == 1.0",
              "abs(sin(1e30 * one)) <= 1.0",
              "isinf(log(zero))",
              "exp2(200.0 * one) > 3e38"});
}

TEST(Language, VariablesStartAtZeroEachTime) {
  ExpectTrue(R"(struct Pair { float a; int b; }; vec2 global;
    void half_written(out vec2 v) { v.x += 1.0; }
    float count(int times) {
      float total;
      for (int i; i < times; ++i) {
        float t; Pair p; float list[20]; vec2 v = vec2(5.0);
        for (float k; k++ < 2.0;) t += 1.0;
        p.b += 1; list[i % 20] += 1.0; list[0] += 1.0;
        half_written(v);
        total += t + float(p.b) + list[0] + v.x + v.y;
      }
      return total;
    })",
             {"global == vec2(0.0)", "count(n) == float(5 * n + (n + 19) / 20)"});
}

TEST(Language, ControlFlowDiverges) {
  ExpectTrue(R"(
    int root(int n) { for (int i = 0;; ++i) { if (i * i > n) return i - 1; } }
    int odd_sum(int n) { int sum = 0, i = 0; while (true) { if (++i > n) break; if (i % 2 == 0) continue; sum += i; } return sum; }
    int digits(int n) { int d = 0; do { ++d; n /= 10; } while (n > 0); return d; }
    int falls(int n) { int r = 0; switch (n % 4) { case 0: r += 1; case 1: r += 10; break; default: return 7; case 3: r = 3; } return r; }
    int nested(int n) { for (int i = 0; i < 6; ++i) for (int j = 0; j < i; ++j) { switch (j) { case 1: continue; } if (i * j >= n) return i * 10 + j; } return -1; }
    int calls = 0; bool bump() { ++calls; return true; }
    int fibonacci(int n) { int a = 0, b = 1; for (int i = 0; i < n; ++i) { int t = a; a = b; b += t; } return a; })",
             {"root(n) == int(sqrt(float(n)))", "odd_sum(n) == ((n + 1) / 2) * ((n + 1) / 2)",
              "digits(n) == (n < 10 ? 1 : 2)", "falls(n) == ivec4(11, 10, 7, 3)[n % 4]",
              "nested(0 * n) == 10 && nested(7 + izero) == 42 && nested(21 + n) == -1",
              "(n > 5 && bump()) == (n > 5) && calls == int(n > 5)",
              "fibonacci(n + 2) == fibonacci(n + 1) + fibonacci(n)"});
}

TEST(Language, CompositesAndParameters) {
  ExpectTrue(
      R"(struct Ray { vec3 from; float steps[2]; }; const ivec2 kTable[6] = ivec2[](ivec2(0, 5), ivec2(1, 4), ivec2(2, 3), ivec2(3, 2), ivec2(4, 1), ivec2(5, 0));
    void advance(inout Ray r, int i, out float old) { old = r.steps[i]; r.steps[i] += 1.0; r.from.zx = vec2(7.0, 8.0); }
    bool advanced(int n) { Ray r = Ray(vec3(1.0), float[](2.0, 3.0)); float old; advance(r, n % 2, old);
      return old == float(2 + n % 2) && r == Ray(vec3(8.0, 1.0, 7.0), float[](float(3 - n % 2), float(3 + n % 2))); }
    int sorted(int n) { int a[16]; for (int i = 0; i < 16; ++i) a[(i * 7 + n) % 16] = i; return a[(21 + n) % 16]; })",
      {"advanced(n)", "kTable[n % 6].x + kTable[n % 6].y == 5", "sorted(n) == 3",
       "mat2(1.0, 2.0, 3.0, 4.0) * vec2(one, 1.0) == vec2(4.0, 6.0)",
       "inverse(mat3(2.0 * one))[n % 3][n % 3] == 0.5", "determinant(mat4(one + 1.0)) == 16.0",
       "transpose(mat2x3(one, 2, 3, 4, 5, 6))[2] == vec2(3, 6)"});
}

TEST(Language, PackedBitsSurviveManyBranches) {
  ExpectTrue(R"(float chosen(int which) {
      float data = one * 2.0;
      if (which == 0) data = uintBitsToFloat(0xffffffffu);
      #define OTHER(k) if (which == k) data = one + float(k);
      OTHER(1) OTHER(2) OTHER(3) OTHER(4) OTHER(5) OTHER(6) OTHER(7) OTHER(8) OTHER(9)
      if (which == 10) data = -(zero / zero);
      return data;
    })",
             {"floatBitsToUint(chosen(izero)) == 0xffffffffu",
              "floatBitsToUint(chosen(izero + 10)) == 0x7fc00000u"});
}

TEST(Language, PackedBitsSurviveLoopsAndArrays) {
  ExpectTrue(R"(float looped(int n, int which) {
      float data = uintBitsToFloat(0xffc12345u);
      for (int i = 0; i < n + 1; ++i) if (i == which) data = -(zero / zero);
      return data;
    }
    float stored(int n, int which) {
      float data[32];
      data[n] = uintBitsToFloat(0x7f812345u); data[n + 1] = -(zero / zero);
      return data[n + which];
    })",
             {"floatBitsToUint(looped(n, izero - 1)) == 0xffc12345u",
              "floatBitsToUint(looped(n, n)) == 0x7fc00000u",
              "floatBitsToUint(stored(n, 0)) == 0x7f812345u",
              "floatBitsToUint(stored(n, 1)) == 0x7fc00000u"});
}

TEST(Language, LineIsTheUsersOwn) {
  ExpectTrue("#define HERE __LINE__\n\n// A comment.\nconst int kLine = HERE;", {"kLine == 5"});
}

TEST(Language, BitsAndPacking) {
  ExpectTrue(
      "uint carry, high, low; int exponent; float whole; bool multiplied(uint a) { umulExtended(a, "
      "0x80000003u, high, low); return high == 0x80000002u && low == 0x7ffffffdu; }",
      {"packHalf2x16(vec2(one, -2.5)) == 0xc1003c00u",
       "unpackHalf2x16(0x7c000001u + uint(izero)) == vec2(5.9604645e-8, one / zero)",
       "packHalf2x16(vec2(65520.0 * one, 3e-8)) == 0x00017c00u",
       "packUnorm2x16(vec2(one, 0.5)) == 0x8000ffffu",
       "unpackSnorm2x16(0x80007fffu + uint(izero)) == vec2(1.0, -1.0)",
       "packSnorm4x8(vec4(-one, 0, 1, 2)) == 0x7f7f0081u", "bitCount(0xf0f + izero) == 8",
       "findMSB(-9 + izero) == 3 && findLSB(izero) == -1",
       "bitfieldReverse(uint(one)) == 0x80000000u", "bitfieldExtract(0xf0 + izero, 4, 4) == -1",
       "bitfieldInsert(izero, 3, 4, 2) == 48",
       "uaddCarry(~uint(izero), 2u, carry) == 1u && carry == 1u", "multiplied(~uint(izero))",
       "frexp(24.0 * one, exponent) == 0.75 && exponent == 5", "ldexp(one, 10) == 1024.0",
       "modf(-2.5 * one, whole) == -0.5 && whole == -2.0",
       "floatBitsToUint(uintBitsToFloat(0xffc12345u + uint(n))) == 0xffc12345u + uint(n)"});
}

TEST(Language, DerivativesComeFromQuads) {
  ExpectTrue("float product() { return gl_FragCoord.x * gl_FragCoord.y; }",
             {"dFdx(product()) == gl_FragCoord.y", "dFdy(product()) == gl_FragCoord.x",
              "fwidth(3.0 * gl_FragCoord.x - gl_FragCoord.y) == 4.0",
              "n % 2 == 0 || dFdx(gl_FragCoord.x * 2.0) == 2.0"});
}

TEST(Language, OlderSpellingsAndLaterKeywordsAreFree) {
  ExpectTrue(R"(#ifdef GL_ES
    precision mediump float;
    #define EMPTY(x) 1 x
    float round(float x) { return 42.0; } float sample = 1.0, buffer = 2.0; lowp float input(float filter) { return filter; }
    #endif)",
             {"round(one) == 42.0", "input(sample + buffer) == 3.0", "EMPTY() == 1",
              "__VERSION__ == 100"});
}

TEST(Language, TextureFunctions) {
  const Image texels({4, 2});
  for (uint32_t i = 0; i < 8; ++i) texels.view().Pixels(0)[i] = 0xff000000U | i * 32;
  // With y up, the first row of the file is at v = 0.75.
  const std::pair<const char*, double> cases[] = {
      {"texture(t, vec2(0.375, 0.75)).r", 32},
      {"texture(t, vec2(0.5, 0.5)).r", 112},
      {"texture2DProj(t, vec3(0.75, 1.5, 2.0)).r", 32},
      {"textureOffset(t, vec2(0.125, 0.75), ivec2(2, -1)).r", 192},
      {"texelFetch(t, ivec2(3, 0), 0).r", 224},
      {"texelFetch(t, ivec2(4, 0), 0).a", 0},
      {"texelFetch(t, ivec2(1, 0), 1).r", 144},
      {"textureLod(t, vec2(0.25, 0.5), 1.0).r", 80},
      {"textureLod(t, vec2(0.25, 0.5), 1.5).r", 96},
      {"textureGrad(t, vec2(0.25, 0.5), vec2(1.0, 0.0), vec2(0.0)).r", 112},
      {"texture(t, vec2(0.25, 0.5) + (gl_FragCoord.xy - 0.5) / 4.0, 1.0).r", 80},
      {"float(textureSize(t, 1).x) / 255.0", 2},
      {"textureGather(t, vec2(0.5, 0.5)).y", 64},
      {"texture(t, vec2(sqrt(-gl_FragCoord.x))).r", 128},
      // A 256th of a texel makes a difference that 8 bits would lose.
      {"(texture(t, vec2(0.125 + 1.0 / 1024.0, 0.75)).r) * 64.0", 8}};
  const Job job{.layers = {{.samplers = {{"t", {true, true, Wrap::kClamp}}}}}, .size = Size{1, 1}};
  for (const auto& [expression, level] : cases) {
    const std::string shader =
        fmt::format("uniform sampler2D t; void main() {{ gl_FragColor = vec4({}); }}", expression);
    for (Engine* const engine : {&Ref(), &Simd()})
      EXPECT_EQ(At(RenderText(shader, job, *engine, {{"t", texels}}), 0, 0)[0], level)
          << expression;
  }
}

TEST(Language, ColoursRoundAndDiscardLeavesClear) {
  const std::string shader =
      "void kill() { discard; } void main() { if (gl_FragCoord.x > 1.0) kill(); gl_FragColor = "
      "vec4(0.5, sqrt(-gl_FragCoord.x), 7.0, 1.0); }";
  for (Engine* const engine : {&Ref(), &Simd()}) {
    const Image image = RenderText(shader, {}, *engine);
    EXPECT_EQ(At(image, 0, 0), (Levels{128, 0, 255, 255}));
    EXPECT_EQ(At(image, 1, 0), (Levels{0, 0, 0, 0}));
  }
}

TEST(Language, DefaultsComeFromInitialisersAndComments) {
  const std::string shader = R"(uniform float a = 0.2;
    uniform vec2 b; // = vec2(0.4) a remark
    uniform float c /* = 0.6 */, d; //= -0.8;
    uniform bool on; // = 1
    vec4 transition(vec2 uv) { return on ? vec4(a, b.y, c, -d) : vec4(0.0); })";
  EXPECT_EQ(At(RenderText(shader), 0, 0), (Levels{51, 102, 153, 204}));
  EXPECT_EQ(At(RenderText(shader, {.layers = {{.set = {{"a", {1}}}}}}), 0, 0)[0], 255);
}

}  // namespace
}  // namespace softshade::test
