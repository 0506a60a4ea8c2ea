#include "support/support.h"

namespace softshade::test {
namespace {

constexpr Levels kOrange{230, 120, 30, 255};
constexpr Levels kTeal{20, 160, 150, 255};
constexpr Levels kBlack{0, 0, 0, 255};

class Video : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_FFMPEG();
    // Orange on the left and teal on the right.
    const Image picture({64, 36});
    for (int y = 0; y < 36; ++y) {
      for (int x = 0; x < 64; ++x) picture.view().Pixels(y)[x] = x < 32 ? 0xff1e78e6 : 0xff96a014;
    }
    folder.Write("still.png", picture);
  }

  // A second of that picture.
  void Clip(const std::string& name, const std::string& matrix = "bt709",
            const std::string& range = "tv", const std::string& size = "128:72", int fps = 25,
            const std::string& more = "-pix_fmt yuv420p") const {
    folder.Succeed(
        fmt::format("ffmpeg -v error -loop 1 -framerate {4} -i still.png {5} -t 1 -crf 10 "
                    "-colorspace {1} -color_range {2} "
                    "-vf "
                    "scale={3}:out_color_matrix={1}:out_range={2}:flags=neighbor+accurate_rnd+full_"
                    "chroma_int,setsar=1 {0}",
                    name, matrix, range, size, fps, more));
  }
  void Loud(const std::string& name) const {
    Clip(name, "bt709", "tv", "128:72", 25, "-f lavfi -i sine=440 -pix_fmt yuv420p");
  }

  std::string Probe(const std::string& name, const std::string& stream,
                    const std::string& entries) const {
    return folder.Succeed(fmt::format(
        "ffprobe -v error -count_frames -select_streams {} -show_entries stream={} -of csv=p=0 {}",
        stream, entries, name));
  }

  // As ffmpeg decodes it, by its tags.
  void ExpectColour(const std::string& name, int frame, Pixel pixel, const Levels& expected) const {
    folder.Succeed(
        fmt::format("ffmpeg -v error -y -i {} -vf "
                    "'select=eq(n\\,{}),scale=flags=accurate_rnd+full_chroma_int,format=rgb24' "
                    "-frames:v 1 frame.png",
                    name, frame));
    const Levels got = At(ReadImage(folder / "frame.png"), pixel.x, pixel.y);
    for (size_t c = 0; c < 3; ++c)
      EXPECT_NEAR(got[c], expected[c], 4)
          << name << " frame " << frame << " at " << pixel.x << "," << pixel.y;
  }

  double Loudness(const std::string& name, double start) const {
    const std::string text =
        folder.Succeed(fmt::format("ffmpeg -i {} -af atrim={}:{},volumedetect -f null - 2>&1 | "
                                   "grep -oP 'mean_volume: \\K\\S+'",
                                   name, start, start + 0.1));
    return std::stod(text);
  }

  TempFolder folder;
};

TEST_F(Video, JoinKeepsTheColoursOfMixedClips) {
  Clip("709.mp4");
  Clip("601.mp4", "smpte170m", "tv", "160:90", 30);
  Clip("full.mkv", "smpte170m", "pc", "64:36", 50, "-pix_fmt yuvj420p");
  Clip("odd.webm", "bt709", "pc", "129:73", 24, "-pix_fmt yuv444p");
  folder.Succeed(
      "softshade join 709.mp4 601.mp4 full.mkv odd.webm still.png --transition "
      "$ROOT/examples/iris.glsl --duration 0.2 --hold 0.8 -o out.mp4");
  EXPECT_EQ(
      Probe(
          "out.mp4", "v",
          "codec_name,width,height,pix_fmt,color_range,color_space,color_primaries,nb_read_frames"),
      "h264,128,72,yuv420p,tv,bt709,bt709,105\n");
  for (const int frame : {5, 22, 30, 42, 50, 62, 70, 82, 100}) {
    ExpectColour("out.mp4", frame, {30, 36}, kOrange);
    ExpectColour("out.mp4", frame, {100, 36}, kTeal);
  }
}

TEST_F(Video, APhoneClipIsTurnedUprightAndFitted) {
  Clip("wide.mp4");
  folder.Succeed(
      "ffmpeg -v error -i wide.mp4 -c copy -metadata:s:v rotate=90 phone.mp4\n"
      "softshade join phone.mp4 wide.mp4 --duration 0.4 --fit contain -o tall.mp4\n"
      "softshade join wide.mp4 phone.mp4 --duration 0.4 --size 127x71 -o cover.webm");
  EXPECT_EQ(Probe("tall.mp4", "v", "width,height,nb_read_frames"), "72,128,40\n");
  ExpectColour("tall.mp4", 0, {36, 20}, kTeal);
  ExpectColour("tall.mp4", 0, {36, 110}, kOrange);
  ExpectColour("tall.mp4", 39, {10, 10}, kBlack);
  ExpectColour("tall.mp4", 39, {10, 64}, kOrange);
  EXPECT_EQ(Probe("cover.webm", "v", "width,height,nb_read_frames"), "128,72,40\n");
  ExpectColour("cover.webm", 39, {4, 10}, kTeal);
}

TEST_F(Video, SoundIsCrossFadedAndAsLongAsThePicture) {
  Loud("loud.mp4");
  Clip("mute.mp4");
  folder.Succeed(
      "softshade join loud.mp4 mute.mp4 loud.mp4 --duration 0.4 --easing in-out -o out.mp4");
  EXPECT_EQ(Probe("out.mp4", "v", "nb_read_frames"), "55\n");
  EXPECT_NEAR(std::stod(Probe("out.mp4", "a", "duration")), 2.2, 0.03);
  const double full = Loudness("out.mp4", 0.2);
  EXPECT_NEAR(Loudness("out.mp4", 0.75), full - 6, 1.5);
  EXPECT_LT(Loudness("out.mp4", 1.05), full - 40);
  EXPECT_NEAR(Loudness("out.mp4", 1.9), full, 1);
  folder.Succeed("softshade join mute.mp4 still.png --duration 0.4 -o silent.mp4");
  EXPECT_EQ(Probe("silent.mp4", "a", "duration"), "");
}

TEST_F(Video, FileNamesAreOnlyNames) {
  Loud("a.mp4");
  folder.Succeed(
      R"(cp a.mp4 "it's \"1\" 100%d.mp4"; cp a.mp4 ./-i.mp4; cp a.mp4 'http:$(touch x).mp4'
    softshade join --duration 0.2 -o 'pipe:%03d "out".mp4' -- "it's \"1\" 100%d.mp4" -i.mp4 'http:$(touch x).mp4'
    mv 'pipe:%03d "out".mp4' out.mp4; softshade render magnifier -i screen=-i.mp4 --output=-o.mp4; test -s ./-o.mp4)");
  EXPECT_EQ(Probe("out.mp4", "v", "nb_read_frames"), "65\n");
  folder.Write("list.mp4", "ffconcat version 1.0\nfile a.mp4\n");
  EXPECT_EQ(folder.Run("softshade join list.mp4 a.mp4 -o never.mp4").status, 2);
}

TEST_F(Video, RenderFollowsAVideoInputAndKeepsItsSound) {
  Loud("a.mp4");
  folder.Succeed(
      "softshade render magnifier -i screen=a.mp4 --set zoom=0 -o out.mp4; softshade render push "
      "-i from=a.mp4 -i to=still.png --size 33x17 -o out.gif");
  EXPECT_EQ(Probe("out.mp4", "v", "r_frame_rate,nb_read_frames"), "25/1,25\n");
  EXPECT_NEAR(std::stod(Probe("out.mp4", "a", "duration")), 1, 0.03);
  ExpectColour("out.mp4", 24, {50, 36}, kOrange);
  EXPECT_EQ(Probe("out.gif", "v", "width,height,nb_read_frames"), "33,17,25\n");
}

TEST_F(Video, RawFramesFlowThroughPipes) {
  const std::string draw =
      "softshade render $ROOT/examples/dunes.frag --size 20x10 --frames 7 -o -";
  folder.Succeed(draw +
                 " > a.raw; softshade render magnifier --set zoom=0 -i screen=- --size 20x10 -o - "
                 "< a.raw | cmp - a.raw");
  EXPECT_EQ(folder.Read("a.raw").size(), 20 * 10 * 4 * 7);
  EXPECT_THAT(
      folder
          .Run("head -c 900 a.raw | softshade render magnifier -i screen=- --size 20x10 -o out.mp4")
          .text,
      HasSubstr("ends 100 bytes into a frame"));
  EXPECT_THAT(folder.Files(), testing::ElementsAre("a.raw", "still.png"));
}

TEST_F(Video, FailureLeavesNoPartialFileAndNoChild) {
  folder.Write("out.mp4", "old");
  const std::string start =
      "set -m; softshade join still.png still.png --hold 100000 -o out.mp4 & pid=$!\n"
      "until child=$(cat /proc/$pid/task/*/children) && [ -n \"$child\" ]; do sleep 0.05; done; "
      "sleep 0.3\n";
  const std::string end = "\nwait $pid || echo status $?; ! kill -0 $child 2>/dev/null";
  EXPECT_THAT(folder.Succeed(start + "kill -INT $pid" + end), HasSubstr("status 130"));
  EXPECT_THAT(folder.Succeed(start + "kill -KILL $child" + end),
              testing::AllOf(HasSubstr("out.mp4: ffmpeg"), HasSubstr("status 2")));
  EXPECT_EQ(
      folder.Run(kFullDisk + "softshade join still.png still.png --size 640x360 -o out.mp4").status,
      2);
  EXPECT_EQ(folder.Run("PATH=/nowhere $BUILD/softshade join still.png still.png -o out.mp4").status,
            3);
  EXPECT_EQ(folder.Read("out.mp4"), "old");
  EXPECT_THAT(folder.Files(), testing::ElementsAre("out.mp4", "still.png"));
}

TEST_F(Video, AClipThatIsCutShortOrTooShortIsRefused) {
  Clip("a.mp4");
  folder.Succeed(
      "ffmpeg -v error -f lavfi -i testsrc2=size=128x72:duration=4 -movflags +faststart whole.mp4; "
      "head -c $(($(stat -c %s whole.mp4) / 2)) whole.mp4 > cut.mp4");
  EXPECT_THAT(folder.Run("softshade join cut.mp4 a.mp4 -o out.mp4").text,
              HasSubstr("cut.mp4: ffmpeg stopped after"));
  EXPECT_THAT(folder.Run("softshade join a.mp4 a.mp4 --duration 3 -o out.mp4").text,
              HasSubstr("a.mp4: it lasts 1 s"));
  EXPECT_FALSE(fs::exists(folder / "out.mp4"));
}

}  // namespace
}  // namespace softshade::test
