#include <nlohmann/json.hpp>

#include "support/support.h"

namespace softshade::test {
namespace {

using testing::AllOf;

class Command : public testing::Test {
 protected:
  Command() { folder.Write("a.png", TestPicture({40, 30}, 1)); }

  TempFolder folder;
};

TEST_F(Command, BadInputIsNamedAndLeavesTheOutputAlone) {
  folder.Write("out.png", "old");
  folder.Write("broken.png", folder.Read("a.png").substr(0, 100));
  folder.Write("big.frag", std::string(5 << 20, ' '));
  const std::pair<const char*, const char*> cases[] = {
      {"trampoline -i screen=gone.png", "gone.png: cannot read"},
      {"trampoline -i screen=broken.png", "broken.png: damaged PNG"},
      {"trampoline", "-i screen=FILE"},
      {"trampoline -i scren=a.png", "no input 'scren'"},
      {"trampoline -i screen=a.png --set farce=1", "no parameter 'farce'; it has force"},
      {"trampoline -i screen=a.png --set force=nan", "--set force: 'nan'"},
      {"trampoline -i screen=a.png --set force=0,5", "'force' is a float"},
      {"trampoline -i screen=a.png --set stiffness=3", "--time"},
      {"trampoline -i screen=a.png --time inf", "--time: 'inf'"},
      {"trampoline -i screen=a.png --size 0x10", "bad size 0x10"},
      {"trampoline -i screen=a.png --size 99999x99999", "bad size 99999x99999"},
      {"trampoline -i screen=a.png --size 64", "bad size '64'"},
      {"trampoline -i screen=a.png --rect 0,0,-1,5", "--rect"},
      {"trampoline -i screen=a.png --frames 3", "f%04d.png"},
      {"trampoline -i screen=a.png --frames 0", "frames"},
      {"trampoline -i screen=a.png --sampler screen=cubic", "bad sampler 'cubic'"},
      {"trampoline -i screen=a.png --target MMX", "unknown target 'MMX'"},
      {"push -i from=a.png -i to=a.png --rect 0,0,5,5", "for Godot shaders"},
      {"trampolin", "'trampolin' is not a file"},
      {"big.frag", "larger than the limit"},
      {"push --colour 1", "--colour"}};
  for (const auto& [arguments, message] : cases) {
    const Ran ran = folder.Run(fmt::format("softshade render {} -o out.png", arguments));
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.text, HasSubstr(message));
  }
  EXPECT_EQ(
      folder
          .Run(kFullDisk + "softshade render trampoline -i screen=a.png --size 400x300 -o out.png")
          .status,
      2);
  EXPECT_EQ(folder.Read("out.png"), "old");
  EXPECT_EQ(folder.Files().size(), 4);
}

TEST_F(Command, WritesSequencesAndSaysWhenTheSpringRests) {
  EXPECT_EQ(
      folder.Succeed(
          "softshade render trampoline -i screen=a.png --frames 100 --fps 30 -o 'f/100%/%03d.png'"),
      "trampoline: finished at frame 98\n");
  folder.Succeed(
      "softshade render trampoline -i screen=a.png --time 1.5 --fps 30 -o one.png; cmp one.png "
      "'f/100%/045.png'");
  EXPECT_EQ(folder.Files().size(), 102);
}

TEST_F(Command, ShowsProgressOnATerminal) {
  SKIP_UNLESS(HasProgram("script"), "script");
  EXPECT_THAT(folder.Succeed("script -qec 'softshade render magnifier -i screen=a.png --frames 9 "
                             "-o f%d.png' /dev/null"),
              testing::ContainsRegex("1/9 .* left"));
}

TEST_F(Command, FilesAsPeopleSaveThemGiveTheCleanResult) {
  const std::string shader =
      "// Größe 画\n#define HALF \\\n 0.5\nuniform float k; // = 0.25\nvec4 transition(vec2 uv) "
      "{\n  return getFromColor(uv) * HALF + k; // ü\n}";
  const std::string toml =
      "source = \"é.GLSL\" # é\n[inputs]\nfrom = \"a.png\"\n[set]\nprogress = 0.5";
  const auto as_on_windows = [](const std::string& text) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : text) saved += c == '\n' ? "\r\n" : std::string(1, c);
    return saved;
  };
  folder.Write("clean.glsl", shader + "\n");
  folder.Write("é.GLSL", as_on_windows(shader));
  folder.Write("c.TOML", as_on_windows(toml));
  folder.Succeed("softshade render clean.glsl -i from=a.png -o c.png; softshade test");
  folder.Write("wide.glsl", std::string("\xFF\xFEv\0o\0", 6));
  EXPECT_THAT(folder.Run("softshade render wide.glsl -o c.png").text, HasSubstr("UTF-16"));
}

TEST_F(Command, BenchPrintsJsonAndComparesWithABaseline) {
  const auto result =
      nlohmann::json::parse(folder.Succeed("softshade bench magnifier -i screen=a.png --seconds "
                                           "0.01 --against ref --json --save b.json"));
  EXPECT_GT(result["median_ms"], 0);
  EXPECT_DOUBLE_EQ(result["ratio"],
                   result["peer"]["median_ms"].get<double>() / result["median_ms"].get<double>());
  auto baseline = nlohmann::json::parse(folder.Read("b.json"));
  baseline["shaders"][0]["rounds_ms"] = {1e-9};
  folder.Write("b.json", baseline.dump());
  const Ran ran =
      folder.Run("softshade bench magnifier -i screen=a.png --seconds 0.01 --baseline b.json");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.text, HasSubstr("slower, beyond the noise"));
}

TEST_F(Command, InfoEmitAndHelp) {
  EXPECT_THAT(folder.Succeed("softshade info"),
              AllOf(HasSubstr("trampoline"), HasSubstr("Targets:"), HasSubstr("OpenGL:")));
  EXPECT_THAT(
      folder.Succeed("softshade info $ROOT/examples/iris.glsl"),
      AllOf(HasSubstr("Dialect: transition"), testing::ContainsRegex("softness +float +0.1")));
  EXPECT_THAT(folder.Succeed("softshade emit $ROOT/examples/iris.glsl"),
              HasSubstr("void PerPixel(Span& span) {"));
  EXPECT_THAT(folder.Succeed("softshade render --help"),
              HasSubstr("Examples:\n  softshade render "));
  EXPECT_EQ(folder.Run("softshade").status, 2);
}

TEST_F(Command, AFolderGetsATable) {
  SKIP_WITHOUT_GL();
  const Ran ran = folder.Run(
      "mkdir s; cp $ROOT/examples/{iris.glsl,tiles.frag} s; softshade check s --size 64x36 --set "
      "progress=0.3");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.text, AllOf(testing::ContainsRegex("iris.glsl +identical"),
                              HasSubstr("2 shaders: 2 same")));
}

}  // namespace
}  // namespace softshade::test
