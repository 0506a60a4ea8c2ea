#include "support/random_shader.h"

#include <random>

#include "ref/interpreter.h"
#include "shader/passes/passes.h"
#include "support/support.h"

namespace softshade::test {
namespace {

// Expands patterns in which $f is a float, $i an int, $b a bool, $p a position, $c a colour and
// $s some statements.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string Expand(std::string_view pattern, int depth) {
    std::string text;
    const std::string counter =
        pattern.find('@') != std::string_view::npos ? fmt::format("n{}", counters_++) : "";
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '$') {
        text += Make(pattern[++at], depth - 1);
      } else {
        text += pattern[at] == '@' ? counter : std::string(1, pattern[at]);
      }
    }
    return text;
  }

  std::string Helper() {
    is_helper_ = true;
    std::string text = Expand("$s return $f;", 3);
    is_helper_ = false;
    return text;
  }

 private:
  using Patterns = std::initializer_list<std::string_view>;

  std::string Pick(int depth, Patterns leaves, Patterns branches) {
    const Patterns patterns = depth <= 0 || random_() % 5 == 0 ? leaves : branches;
    return Expand(patterns.begin()[random_() % patterns.size()], depth);
  }

  std::string Make(char kind, int depth) {
    switch (kind) {
      case 'f':
        return Pick(depth,
                    {"uv.x", "uv.y", "uv.x", "uv.y", "progress", "x", "y", "c.g", "0.0", "1.0",
                     "0.5", "(-0.0)", "3.7", "(-0.25)", "odd", "float(k)"},
                    {"($f + $f)",
                     "($f - $f)",
                     "($f * $f)",
                     "($f * $f)",
                     "($f / $f)",
                     "($f / 4.0)",
                     "min($f, $f)",
                     "max($f, $f)",
                     "abs($f)",
                     "(-$f)",
                     "floor($f * 4.0)",
                     "fract($f * 3.0)",
                     "round($f * 3.0)",
                     "sqrt($f)",
                     "sin($f * 9.0)",
                     "cos($f)",
                     "exp2($f)",
                     "log($f)",
                     "atan($f, $f)",
                     "pow($f, $f)",
                     "mix($f, $f, $f)",
                     "step($f, $f)",
                     "step($f, $f)",
                     "sign($f)",
                     "clamp($f, 0.0, 1.0)",
                     "smoothstep(0.3, 0.6, $f)",
                     "($b ? $f : $f)",
                     "float($b)",
                     "(float($i) * 0.1)",
                     "float(uint($i))",
                     "$c.r",
                     "$c.a",
                     "(dFdx($f) * 8.0)",
                     "fwidth($f)",
                     "many[k + $i]",
                     "few[k + $i]",
                     "kTable[k + $i]",
                     "c[k + $i]",
                     "alike[k + $i]",
                     "$u",
                     "intBitsToFloat($i * 0x3fe12345)"});
      case 'u':  // The same for every pixel.
        return Pick(depth, {"progress", "odd", "0.3", "u", "u"},
                    {"($u + $u)", "($u * 1.7)", "sin($u)", "alike[int($u * 12.0)]",
                     "getFromColor(vec2($u, $u)).g", "textureLod(to, vec2($u, $u), $u).a",
                     "texelFetch(from, ivec2($u * 9.0, 1), 0).r"});
      case 'i':
        return Pick(depth, {"k", "k", "0", "1", "3", "(-2)", "int(uv.x * 12.0)", "int(uv.y * 5.0)"},
                    {"($i + $i)", "($i - $i)", "($i * $i)", "($i * 4)", "((k + $i) / $i)",
                     "($i / 2)", "((k + $i) % $i)", "($i & $i)", "($i ^ $i)", "((k + $i) << $i)",
                     "((k + $i) >> $i)", "int(uint(k + $i) / uint($i))", "int($f * 7.0)",
                     "int(uint($f))", "($b ? $i : $i)", "(floatBitsToInt($f + odd) >> 20)"});
      case 'b':
        return Pick(depth,
                    {"(uv.x < progress)", "(uv.y > 0.45)", "(progress > 0.5)",
                     "(uv.x + uv.y < 1.1)", "(x < y)"},
                    {"($f < $f)", "($f >= $f)", "($f == $f)", "($i < $i)", "($i != $i)",
                     "($b && $b)", "($b || $b)", "(!$b)", "($b ^^ $b)"});
      case 'p':
        return Pick(depth,
                    {"uv", "uv", "(uv + progress)", "(1.0 - uv)", "(uv * 1.7)", "(uv * 0.4)",
                     "uv.yx", "(uv * 5.0)"},
                    {"vec2($f, $f)", "(uv + 0.1 * $f)", "fract($p)"});
      case 'c':
        return Pick(
            depth,
            {"getFromColor(uv)", "getToColor(uv)", "getFromColor($p)", "getToColor($p)", "c"},
            {"mix($c, $c, $f)", "mix($c, $c, step($f, $f))",
             "mix($c, $c, smoothstep(0.3, 0.6, $f))", "($b ? $c : $c)", "($c * $f)", "($c + $c)",
             "vec4($f, $f, $f, 1.0)", "vec4($c.rgb, 1.0)", "textureLod(from, $p, $f * 3.0)",
             "texelFetch(to, ivec2($i, $i), 0)", "textureOffset(to, $p, ivec2(2, -1))"});
      case 'x':
        if (random_() % 12 == 0) return "discard;";
        return Expand(is_helper_ ? "return $f;" : "return $c;", 2);
      case 'h': return Expand(is_helper_ ? "y = $f;" : "y = helper(uv, x, $f, k, c);", 2);
      default: {
        std::string text;
        for (uint32_t n = 1 + random_() % 2; n > 0; --n) text += Statement(depth) + "\n";
        return text;
      }
    }
  }

  std::string Statement(int depth) {
    if (depth <= 0 || random_() % 3 == 0) {
      return Pick(
          2, {"x += $f;"},
          {"x = $f;", "y = $f;", "x += $f;", "k = $i;", "c = $c;", "c = $c;", "many[k + $i] = $f;",
           "few[k + $i] = $f;", "u = $u;", "if ($u > 0.4) alike[int($u * 12.0)] = $u;", "$h",
           "{ float t; t += $f; y += t; }"});
    }
    return Pick(
        depth, {"if ($b) $x"},
        {"if ($b) {\n$s}", "if ($b) {\n$s} else {\n$s}",
         "for (int @ = 0; @ < 3; ++@) {\nk += @; $s}",
         "for (int @ = 0; @ < 5; ++@) {\nif ($b) continue; $s if ($b) { y += $f; break; }\n}",
         "for (int @ = 0; @ < ($i & 3); ++@) {\n$s}",
         "for (int @ = 0; @ < (int($u * 7.0) & 3); ++@) {\nalike[@ + 1] = u = $u; $s}",
         "{ int @ = 0; do {\n$s} while (++@ < 4 && $b); }",
         "switch ($i & 3) {\ncase 0: $s case 1: $s break; default: $s}"});
  }

  std::mt19937 random_;
  int counters_ = 0;
  bool is_helper_ = false;
};

// `ref`, on the IR as it is after the first few passes.
class AfterPasses final : public Engine {
 public:
  explicit AfterPasses(size_t count) : count_(count) {}

  void Prepare(const Draw& /*draw*/) override {}
  void Run(const Draw& draw) override {
    BuildAllLevels(draw);
    ir::Program program = draw.shader->Lower(VariantOf(draw));
    for (const ir::Pass& pass : ir::Passes().first(count_)) program = pass.run(program);
    ref::Interpret(ref::Executable(std::move(program)), draw, 1);
  }
  void BuildLevels(Surface& surface, int count) override { ref_->BuildLevels(surface, count); }
  std::string Describe() const override {
    return fmt::format("pass {}, {}", count_, ir::Passes()[count_ - 1].name);
  }

 private:
  size_t count_;
  std::unique_ptr<Engine> ref_ = MakeEngine({EngineKind::kRef, "", 1});
};

}  // namespace

std::string RandomShader(uint32_t seed) {
  Generator generator(seed);
  const std::string helper = generator.Helper();
  return fmt::format(
      R"(uniform float odd;
const float kTable[6] = float[](0.1, 0.9, 0.3, 0.7, 0.5, 0.2);
float many[12];
float few[3];
float alike[12];
float u;
float helper(vec2 uv, inout float x, float y, int k, vec4 c) {{
{}
}}
vec4 transition(vec2 uv) {{
float x = uv.x, y = 0.5; int k = 2; vec4 c = vec4(0.25);
{}
}})",
      helper,
      generator.Expand(seed % 3 == 0   ? "return $c;"
                       : seed % 3 == 1 ? "$s return $c;"
                                       : "$s $s return c + vec4(x, y, float(k), 0.0) * 0.2;",
                       4));
}

Image RenderRandom(uint32_t seed, Engine& engine) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned end) { return static_cast<int>(random() % end); };
  const Size size{1 + below(90), 1 + below(12)};
  constexpr double kOddities[] = {0.3,
                                  -2.5,
                                  0.0,
                                  -0.0,
                                  1e-42,
                                  1e38,
                                  std::numeric_limits<double>::infinity(),
                                  std::numeric_limits<double>::quiet_NaN()};
  Job job{.layers = {{.set = {{"progress", {below(9) / 8.0}}, {"odd", {kOddities[below(8)]}}}}},
          .size = size};
  Inputs inputs;
  for (const char* const name : {"from", "to"}) {
    const Image noise = Noise(below(2) == 0 ? size : Size{1 + below(120), 1 + below(30)},
                              seed + 1U + static_cast<uint32_t>(inputs.size()));
    inputs[name] = Converted(noise, below(6) == 0 ? Format::kFloat : Format::kRgba8);
    job.layers[0].samplers[name] = {below(4) != 0, below(3) == 0, static_cast<Wrap>(below(3))};
  }
  const Format format = below(4) == 0 ? Format::kFloat : Format::kRgba8;
  return RenderText(RandomShader(seed), job, engine, inputs, format);
}

std::optional<std::string> RandomDisagreement(uint32_t seed, Engine* simd) {
  const Image expected = RenderRandom(seed, *MakeEngine({EngineKind::kRef, "", 1}));
  const auto disagreement = [&](Engine& engine) -> std::optional<std::string> {
    const testing::AssertionResult same = Same(expected, RenderRandom(seed, engine));
    if (same) return std::nullopt;
    return fmt::format("seed {}, {}: {}\n{}", seed, engine.Describe(), same.message(),
                       RandomShader(seed));
  };
  for (size_t count = 1; count <= ir::Passes().size(); ++count) {
    AfterPasses engine(count);
    if (auto why = disagreement(engine)) return why;
  }
  return simd != nullptr ? disagreement(*simd) : std::nullopt;
}

}  // namespace softshade::test
