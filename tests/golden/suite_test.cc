#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "golden/case_file.h"
#include "support/support.h"

namespace softshade::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

class Cases : public testing::Test {
 protected:
  Cases() {
    folder.Write("ramp.frag",
                 "uniform float k = 1.0;\nfloat twice(float x) { return 2.0 * x; }\nvoid "
                 "mainImage(out vec4 c, vec2 p) { c = vec4(p * k / 40.0, iTime, 1.0); }");
  }

  void Write(const std::string& name, const std::string& rest = "") const {
    folder.Write(name, "source = \"ramp.frag\"\nsize = \"32x16\"\n" + rest);
  }
  Ran Run(const std::string& options = "") const { return folder.Run("softshade test " + options); }
  void Nudge(const std::string& golden) const {
    const Image image = ReadImage(folder / golden);
    ++image.view().Row(5)[28];
    folder.Write(golden, image);
  }

  TempFolder folder;
};

TEST_F(Cases, NoCasesAndNoGoldenBothFail) {
  folder.Write("Cargo.toml", "[package]\nname = \"x\"");
  EXPECT_EQ(Run().status, 2);
  Write("a.toml");
  EXPECT_EQ(Run().status, 1);
  EXPECT_EQ(Run("--filter nothing").status, 2);
  EXPECT_EQ(Run("--update").status, 0);
  EXPECT_EQ(Run().status, 0);
}

TEST_F(Cases, OneLevelOfOnePixelFailsUnlessAllowed) {
  Write("a.toml");
  Run("--update");
  Nudge("a.png");
  EXPECT_THAT(Run().text, HasSubstr("a: 1 pixel is off by up to 1 level; the first, 7,5,"));
  EXPECT_EQ(Run().status, 1);
  Write("a.toml", "compare = { tolerance = 1 }");
  EXPECT_EQ(Run().status, 0);
  const Image mask = Flat({32, 16}, {1, 1, 1, 1});
  folder.Write("mask.png", mask);
  Write("a.toml", "compare = { mask = \"mask.png\" }");
  EXPECT_EQ(Run().status, 1);
  mask.view().Pixels(5)[7] = 0xff000000;
  folder.Write("mask.png", mask);
  EXPECT_EQ(Run().status, 0);
}

TEST_F(Cases, SweepsUpdatesAndPruning) {
  Write("a.toml", "[sweep]\ntime = [0, 0.5]\nset.k = [1, 2]");
  folder.Write("photo.png", Noise({4, 4}, 1));
  EXPECT_THAT(Run("--update").text, HasSubstr("4 updated"));
  Nudge("a@k=2,time=0.png");
  const auto written = fs::last_write_time(folder / "a@k=1,time=0.png");
  EXPECT_THAT(Run("--update").text, HasSubstr("3 passed, 0 failed, 1 updated"));
  EXPECT_EQ(fs::last_write_time(folder / "a@k=1,time=0.png"), written);
  EXPECT_THAT(Run("--filter 'a@k=1*' --shard 2/2").text, HasSubstr("1 passed, 0 failed"));
  Write("a.toml", "[sweep]\ntime = [0]\nset.k = [1, 2]");
  EXPECT_THAT(Run().text, HasSubstr("stale    a@k=2,time=0.5.png"));
  Run("--prune");
  EXPECT_THAT(folder.Files(), ElementsAre("a.toml", "a@k=1,time=0.png", "a@k=2,time=0.png",
                                          "photo.png", "ramp.frag"));
}

TEST_F(Cases, ExpectationsHoldBackAnUpdate) {
  const std::string expectations =
      "[[expect]]\npixel = [0, 15]\nvalue = [3, 3, 0]\n[[expect]]\neval = "
      "\"twice(0.1)\"\ntolerance = 1e-3\nvalue = ";
  Write("a.toml", expectations + "0.3");
  EXPECT_THAT(Run("--update").text, HasSubstr("a.toml:6: twice(0.1) is 0.2"));
  EXPECT_FALSE(fs::exists(folder / "a.png"));
  Write("a.toml", "golden = false\n" + expectations + "0.2005");
  EXPECT_EQ(Run().status, 0);
}

TEST_F(Cases, ErrorsHaveTheirLine) {
  const auto error = [](const std::string& text) {
    return ErrorOf([&] { ParseCase("c.toml", "source = \"push\"\n" + text); });
  };
  EXPECT_EQ(error("\nsise = 3"), "c.toml:3: sise: unknown key");
  EXPECT_EQ(error("[set]\nprogress = nan"), "c.toml:3: progress: nan is not a finite number");
  EXPECT_THAT(error("version = 2\nfuture = 1"),
              HasSubstr("c.toml:2: version: this softshade reads cases up to version 1"));
  EXPECT_THAT(error("time = 0,5"), HasSubstr("c.toml:2: "));
}

TEST_F(Cases, NothingIsWrittenOutsideTheSuiteOrOverAnInput) {
  folder.Write("outside/keep.png", Noise({4, 4}, 1));
  folder.Write("suite/photo.png", Noise({4, 4}, 2));
  fs::create_directory_symlink("../outside", folder / "suite/link");
  folder.Write("suite/up.toml", "source = \"../ramp.frag\"\ngolden = \"../outside/keep.png\"");
  folder.Write("suite/linked.toml", "source = \"../ramp.frag\"\ngolden = \"link/keep.png\"");
  folder.Write("suite/photo.toml", "source = \"magnifier\"\ninputs.screen = \"photo.png\"");
  EXPECT_THAT(Run("suite --update").text, HasSubstr("0 passed, 3 failed"));
  EXPECT_TRUE(Same(ReadImage(folder / "outside/keep.png"), Noise({4, 4}, 1)));
  EXPECT_TRUE(Same(ReadImage(folder / "suite/photo.png"), Noise({4, 4}, 2)));
}

TEST_F(Cases, ANameTooLongForAFileFailsOnlyItsCase) {
  const std::string name = std::string(300, 'n') + ".png";
  folder.Write("a.toml", "source = 'ramp.frag'\ngolden = '" + name + "'");
  folder.Write("b.toml", "source = 'ramp.frag'");
  EXPECT_THAT(Run("--update").text, HasSubstr("1 failed, 1 updated"));
  EXPECT_THAT(CaseText({.layers = {{.source = name, .inputs = {{"from", name}}}}}, "c.toml"),
              HasSubstr(name));
}

TEST_F(Cases, AKilledOrStarvedUpdateLosesNoGolden) {
  std::string times = "0";
  for (int i = 1; i < 100; ++i) times += fmt::format(", {}", i / 100.0);
  const std::string sweep =
      "source = \"ramp.frag\"\nsize = \"400x300\"\nsweep.time = [" + times + "]\n";
  folder.Write("a.toml", sweep);
  Run("--update");
  folder.Write("a.toml", sweep + "set.k = 0.1");
  EXPECT_THAT(folder.Run(kFullDisk + "softshade test --update").text, HasSubstr("cannot write"));
  folder.Run("timeout -s KILL 0.15 softshade test --update");
  EXPECT_EQ(nlohmann::json::parse(Run("--json").text)["missing"], 0);
}

TEST_F(Cases, RenderSavesItsJobAsACase) {
  folder.Write("in put.png", TestPicture({40, 30}, 1));
  folder.Succeed(
      "softshade render magnifier -i 'screen=in put.png' --rect 3,4.5,20,20 --set zoom=0.1 "
      "--sampler screen=nearest,mirror "
      "--modulate 1,0.3,1 --time 2 -o t/lens.png --save-case t/lens.toml; softshade test t\n"
      "softshade render $ROOT/golden/cases/stacked.toml -o t/s.png --save-case t/s.toml; softshade "
      "test t");
  EXPECT_THAT(folder.Read("t/lens.toml"),
              AllOf(HasSubstr("screen = \"../in put.png\""), HasSubstr("zoom = 0.1\n")));
}

class Reports : public Cases {
 protected:
  Reports() {
    Write("a.toml");
    Write(std::string(kName) + ".toml");
    Run("--update");
    Nudge(std::string(kName) + ".png");
    Run("--report out --junit out/junit.xml");
  }

  static constexpr const char* kName = "z<b>&\"x'";
};

TEST_F(Reports, NamesStayTextAndTheAcceptCommandWorks) {
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_file((folder / "out/junit.xml").c_str()));
  EXPECT_STREQ(xml.select_node("//testcase[failure]/@name").attribute().value(), kName);
  EXPECT_EQ(xml.select_node("//testsuite/@failures").attribute().as_int(), 1);
  folder.Succeed(nlohmann::json::parse(folder.Read("out/report.json"))["cases"][1]["accept"]
                     .get<std::string>() +
                 "; softshade test");
}

TEST_F(Reports, ThePageWorksInChromium) {
  SKIP_UNLESS(HasProgram("chromium"), "chromium");
  folder.Write("driven.html", folder.Read("out/index.html") + R"(<script>ready.then(async () => {
    const press = text => [...document.querySelectorAll("button")].find(button => button.textContent === text).click();
    const one = selector => document.querySelector(selector);
    const seen = [one("h1").textContent, one("section .name").textContent === "z<b>&\"x'", document.querySelectorAll("b").length, document.images.length];
    press("Zoom in");
    const box = one(".stack").getBoundingClientRect();
    one(".stack").dispatchEvent(new MouseEvent("mousemove", {clientX: box.left + 7.5 * 16, clientY: box.top + 5.5 * 16}));
    seen.push(one(".zoom").textContent, one("output").textContent);
    press("Slider");
    one("input").value = 20;
    one("input").dispatchEvent(new Event("input"));
    seen.push(one("img + img").style.clipPath);
    press("Blink");
    await new Promise(done => setTimeout(done, 700));
    seen.push(one("img + img").hidden, one("figcaption").textContent);
    document.title = seen.join("|");
  });</script>)");
  EXPECT_THAT(
      folder.Succeed("[ $(id -u) = 0 ] && as_root=--no-sandbox\n"
                     "chromium --headless $as_root --disable-gpu --disable-quic --no-first-run "
                     "--disable-background-networking --disable-component-update "
                     "--disable-sync --user-data-dir=profile --virtual-time-budget=5000 --dump-dom "
                     "file://$PWD/driven.html 2>/dev/null | grep '<title>'"),
      HasSubstr("softshade: 1 failed, 1 passed|true|0|3|1600%|pixel 7,5    expected 49, 67, 0, 255 "
                "   actual 48, 67, 0, 255|inset(0px 0px 0px 20%)|true|Expected"));
}

// Runs the `sh` blocks of a page of the manual, in order. A block marked `sh fails` must exit
// with 1.
void RunBlocksOf(const std::string& page, const TempFolder& folder) {
  const std::string text = ReadText(Root() / "docs" / page);
  int blocks = 0;
  for (size_t at = 0; (at = text.find("```sh", at)) != std::string::npos; ++blocks) {
    const size_t start = text.find('\n', at);
    const bool fails = text.substr(at, start - at).ends_with("fails");
    at = text.find("```", start);
    const Ran ran = folder.Run(text.substr(start, at - start));
    EXPECT_EQ(ran.status, fails ? 1 : 0) << text.substr(start, at - start) << ran.text;
  }
  EXPECT_GT(blocks, 1);
}

TEST(Manual, TheTutorialRuns) { RunBlocksOf("tutorial.md", TempFolder()); }

TEST(Manual, ASplitJobJoinsIntoTheSameFrames) {
  SKIP_WITHOUT_FFMPEG();
  SKIP_UNLESS(HasProgram("parallel"), "GNU parallel");
  const TempFolder folder;
  folder.Succeed(
      "ffmpeg -v error -f lavfi -i testsrc2=size=160x90:rate=25:duration=4 in.mp4; mkdir tests; cp "
      "-r $ROOT/golden/cases/{push,inputs} tests");
  RunBlocksOf("splitting.md", folder);
  folder.Succeed(
      "softshade render trampoline -i screen=in.mp4 -o whole/f%06d.png; diff -r whole frames; [ "
      "$(ls frames | wc -l) = 100 ]");
}

}  // namespace
}  // namespace softshade::test
