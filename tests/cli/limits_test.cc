// Each limit of docs/limits.md, through the command and under a cap on memory.
#include "support/support.h"

namespace softshade::test {
namespace {

std::string Repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i)
    all += fmt::format(fmt::runtime(text), fmt::arg("i", i), fmt::arg("next", i + 1));
  return all;
}

std::string Main(const std::string& statements, const std::string& colour = "x") {
  return fmt::format("\nvoid main() {{ float x = gl_FragCoord.x;\n{} gl_FragColor = vec4({}); }}",
                     statements, colour);
}

class Limits : public testing::Test {
 protected:
  Ran Render(const std::string& name, const std::string& text, const char* options = "") const {
    folder.Write(name, text);
    // A sanitiser reserves terabytes of addresses.
    return folder.Run(fmt::format("{}softshade render {} --size 2x2 --threads 2 -o o.png {}",
                                  IsSanitised() ? "" : "ulimit -v 4000000; ", name, options));
  }

  void ExpectRefusal(const std::string& name, const std::string& text, const char* why,
                     const char* options = "") const {
    const Ran ran = Render(name, text, options);
    EXPECT_EQ(ran.status, 2) << why;
    EXPECT_THAT(ran.text, HasSubstr(why));
  }

  TempFolder folder;
};

TEST_F(Limits, MacrosAndIncludes) {
  const char* const why = "macros expand past";
  ExpectRefusal(
      "a.frag",
      "#define M0 1.0\n" + Repeated("#define M{next} M{i} + M{i}\n", 40) + Main("", "M40"), why);
  ExpectRefusal("a.frag",
                "#define D(x) x + x\n" + Main("", Repeated("D(", 40) + "1.0" + Repeated(")", 40)),
                why);
  ExpectRefusal("a.frag",
                "#define M0 " + std::string(1000, 'x') + "\n" +
                    Repeated("#define M{next} M{i}, M{i}\n", 18) + Main("", "M18"),
                why);
  ExpectRefusal(
      "a.frag",
      "#define MN0 1.0\n" +
          Repeated("#define J{i}(a, b) a##b\n#define MN{next} J{i}(M, N{i}) + J{i}(M, N{i})\n",
                   40) +
          Main("", "MN40"),
      why);
  ExpectRefusal("a.frag", Repeated("/* ", 1'300'000) + Main(""), "1000000 tokens");
  for (int i = 0; i < 30; ++i)
    folder.Write(fmt::format("{}.gdshaderinc", i),
                 fmt::format("#include \"{}.gdshaderinc\"", i + 1));
  ExpectRefusal("a.gdshader", "shader_type canvas_item;\n#include \"0.gdshaderinc\"",
                "includes nest past");
}

TEST_F(Limits, NestingAndCounts) {
  ExpectRefusal("a.frag", Main("", Repeated("(", 100000) + "1.0" + Repeated(")", 100000)),
                "400 nested brackets");
  ExpectRefusal("a.frag", "#if " + Repeated("(", 100000) + "\n#endif" + Main(""),
                "400 nested brackets");
  ExpectRefusal("a.frag", Main("", Repeated("x + ", 100000) + "1.0"), "4000 nested operators");
  ExpectRefusal("a.frag", Main(Repeated("if (x > 2.0) x -= 1.0;\n", 50000)), "10000 branches");
  ExpectRefusal("a.frag", Repeated("float v{i};", 20000) + Main(""), "10000 global declarations");
  ExpectRefusal("a.frag", Repeated("void f{next}() {{ f{i}(); }}", 9000) + Main(""), "5000 pairs");
  ExpectRefusal(
      "a.frag",
      Repeated("void f(int a[{next}]) {{ int b[1], c[2], d[3]; f(b); f(c); f(d); }}", 2000) +
          Main(""),
      "5000 pairs");
  ExpectRefusal("a.frag", Repeated("struct S{next} {{ S{i} a; }};", 2000) + Main(""),
                "1000 structs");
  ExpectRefusal("a.gdshader", "shader_type canvas_item;" + Repeated("varying mat4 v{i}[64];", 5000),
                "256 varyings");
}

TEST_F(Limits, GrowthAndArrays) {
  ExpectRefusal("a.frag",
                "float f0(float x) { return sin(x); }" +
                    Repeated("float f{next}(float x) {{ return f{i}(f{i}(x)); }}\n", 40) +
                    Main("", "f40(x)"),
                "inlin");
  ExpectRefusal(
      "a.frag",
      "void f0() {}" + Repeated("void f{next}() {{ f{i}(); f{i}(); }}\n", 60) + Main("f60();"),
      "inlin");
  ExpectRefusal("a.frag", Repeated("float v{i}[65000];", 9000) + Main(""), "inlin");
  ExpectRefusal("a.frag", "float big[100000000];" + Main("", "big[int(x)]"), "65536 numbers");
  ExpectRefusal("a.frag", Repeated("uniform float v{i}[65000];", 9000) + Main(""), "65536 numbers");
  ExpectRefusal("a.frag",
                "struct S0 { float a; };" + Repeated("struct S{next} {{ S{i} a, b; }};", 40) +
                    "S40 s;" + Main(""),
                "65536 numbers");
}

TEST_F(Limits, ExportsCasesAndImages) {
  ExpectRefusal("a.json", R"({"renderpass": [)" + Repeated("{{}},", 1'000'000) + "{}]}",
                "no Image pass");
  ExpectRefusal("a.json",
                R"({"renderpass": [{"type": )" + std::string(1'000'000, '[') +
                    std::string(1'000'000, ']') + "}]}",
                "not a string");
  ExpectRefusal("a.toml", Repeated("a.", 1'000'000) + "a = 1", "30000 dots");
  ExpectRefusal("a.toml", Repeated("[[layers]]\nsource = 'magnifier'\n", 2000), "1000 layers");
  ExpectRefusal("a.toml", "source = 'push'\n[sweep]\n" + Repeated("p{i} = [1, 2]\n", 20),
                "10000 pictures");
  ExpectRefusal("a.toml", "source = 'push'\n[sweep]\n" + Repeated("p{i} = [1]\n", 100), "64 lists");

  // Headers that claim 16384 rows or columns more than they have.
  const char* const input = "-i from=huge.exr -i to=huge.exr";
  std::string exr = ReadFile(Data() / "images/floats.exr", 1 << 20);
  exr.replace(exr.find("dataWindow") + 29, 8, std::string("\xff\x3f\0\0\xff\x3f\0\0", 8));
  folder.Write("huge.exr", exr + std::string(9000, '\0'));
  ExpectRefusal("a.toml", "source = 'push'", "bad size 16384x16384", input);
  fs::resize_file(folder / "huge.exr", size_t{5} << 30);
  ExpectRefusal("a.toml", "source = 'push'", "limit of 1024 MiB", input);
}

TEST_F(Limits, LargeShadersWithinThemRender) {
  for (const std::string& shader :
       {Repeated("#define M{i} -1\n", 20000) + Main(""),
        "#define M \\\n" + Repeated("a \\\n", 300000) + Main(""),
        Main(Repeated("if (x > 2.0) x -= 1.0;\n", 9900)),
        Main("switch (int(x)) {" + Repeated("case {i}: x += 1.0; break;\n", 5000) + "}")}) {
    const Ran ran = Render("a.frag", shader, "--engine ref");
    EXPECT_EQ(ran.status, 0) << ran.text;
  }
}

// 600 values outlive a loop, and would take 1.2 MB of a stack.
TEST_F(Limits, AKernelNeedsLittleStack) {
  folder.Write("a.frag",
               Main("float a[600];" + Repeated("a[{i}] = x = x * 0.5 + gl_FragCoord.y;", 600) +
                        "while (x > 1.0) x *= 0.5;" + Repeated("x = x * 0.1 + a[{i}];", 600),
                    "x * 0.1"));
  folder.Succeed(R"(draw() { softshade render a.frag --size 300x4 --threads 1 "$@"; }
    draw --engine ref -o ref.png; draw --engine simd -o o.png
    ulimit -s 1000; draw --engine simd -o o.png; cmp o.png ref.png)");
}

}  // namespace
}  // namespace softshade::test
