#include "support/support.h"

namespace softshade::test {
namespace {

Image Read(const std::string& name) { return ReadImage(Data() / "images" / name); }

// Red, green, blue and white quarters, in reading order.
void ExpectQuarters(const std::string& name, int levels) {
  const Image image = Read(name);
  const auto [width, height] = image.size();
  ASSERT_EQ(width * 2, height * 3) << name;
  const Levels expected[] = {
      {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
  for (int i = 0; i < 4; ++i) {
    const Levels got = At(image, width * (1 + 2 * (i % 2)) / 4, height * (1 + 2 * (i / 2)) / 4);
    for (size_t c = 0; c < 4; ++c)
      EXPECT_NEAR(got[c], expected[i][c], levels) << name << ", quarter " << i;
  }
}

TEST(ImageFile, ReadsEachKindOfPng) {
  for (const char* const name : {"rgb.png", "palette.png", "interlaced.png"})
    ExpectQuarters(name, 0);
  EXPECT_EQ(At(Read("grey.png"), 1, 1), (Levels{100, 100, 100, 255}));
  EXPECT_EQ(At(Read("grey_alpha.png"), 1, 1), (Levels{100, 100, 100, 128}));
  EXPECT_EQ(At(Read("palette_transparent.png"), 1, 6)[3], 0);
}

TEST(ImageFile, KeepsSixteenBitsThroughAShader) {
  const std::string magnify =
      "uniform sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0.5)) * 65535.0; }";
  for (Engine* const engine : {&Ref(), &Simd()}) {
    const Image result =
        RenderText(magnify, {}, *engine, {{"t", Read("deep.png")}}, Format::kFloat);
    EXPECT_FLOAT_EQ(result.view().Plane(0, 0)[0], 0x1234);
    EXPECT_FLOAT_EQ(result.view().Plane(0, 2)[0], 0x9abc);
  }
}

TEST(ImageFile, ReadsEachKindOfJpegUpright) {
  for (const char* const name : {"baseline.jpg", "progressive.jpg", "cmyk.jpg"})
    ExpectQuarters(name, 3);
  for (int orientation = 2; orientation <= 8; ++orientation)
    ExpectQuarters(fmt::format("exif{}.jpg", orientation), 3);
}

TEST(ImageFile, ReadsAJpegWithStrayBytes) {
  std::string jpeg = ReadFile(Data() / "images/baseline.jpg", 1 << 20);
  jpeg.insert(jpeg.find("\xff\xda"), "abc");
  EXPECT_TRUE(Same(DecodeImage(jpeg + "trailer"), Read("baseline.jpg")));
}

TEST(ImageFile, ReadsAGreyOpenExrOfHalves) {
  EXPECT_EQ(At(Converted(Read("grey.exr"), Format::kRgba8), 1, 1), (Levels{100, 100, 100, 255}));
}

TEST(ImageFile, WritesAJpegThatIsClose) {
  const Image picture = TestPicture({200, 90}, 1);
  EXPECT_TRUE(Near(ReadImage(TempFolder().Write("a.JPG", picture)), picture, 8, 0.98));
}

TEST(ImageFile, WritesWithoutLoss) {
  const TempFolder folder;
  for (const Image& image : {Noise({33, 7}, 1), Noise({1, 1}, 2, /*opaque=*/true),
                             Noise({200, 90}, 3, /*opaque=*/true)}) {
    EXPECT_TRUE(Same(ReadImage(folder.Write("é 画.PNG", image)), image));
  }
  const Image floats = Converted(Noise({19, 40}, 4), Format::kFloat);
  floats.view().Plane(3, 1)[2] = -1234.5678f;
  floats.view().Plane(4, 3)[0] = 1e-42f;
  EXPECT_TRUE(Same(ReadImage(folder.Write("floats.exr", floats)), floats));
}

TEST(ImageFile, RefusesOtherFormatsAndDamageByName) {
  const TempFolder folder;
  const auto error = [&](const std::string& bytes) {
    return ErrorOf([&] { ReadImage(folder.Write("in.png", bytes)); });
  };
  EXPECT_THAT(error("GIF89a......"), HasSubstr("in.png: the file is GIF"));
  EXPECT_THAT(error("RIFF....WEBPVP8 "), HasSubstr("WebP"));
  EXPECT_THAT(error(""), HasSubstr("empty"));
  std::string png = EncodePng(Noise({16, 16}, 1).view());
  EXPECT_THAT(error(png.substr(0, png.size() - 20)), HasSubstr("damaged PNG"));
  png[png.size() / 2] ^= 1;
  EXPECT_THAT(error(png), HasSubstr("damaged PNG"));
  const std::string jpeg = ReadFile(Data() / "images/baseline.jpg", 1 << 20);
  EXPECT_THAT(error(jpeg.substr(0, jpeg.size() - 30)), HasSubstr("in.png: cannot decode JPEG"));
  // A Huffman table of more than 256 codes.
  EXPECT_THAT(ErrorOf([] { Read("damaged.jpg"); }), HasSubstr("cannot decode JPEG"));
  EXPECT_THAT(error(ReadFile(Data() / "images/floats.exr", 1 << 20).substr(0, 400)),
              HasSubstr("cannot decode OpenEXR"));
}

TEST(Files, LeavesNothingOfAWriteThatIsNotCommitted) {
  const TempFolder folder;
  folder.Write("a.txt", "old");
  PendingFile(folder / "a.txt").Write("new");
  EXPECT_EQ(folder.Read("a.txt"), "old");
  EXPECT_THAT(folder.Files(), testing::ElementsAre("a.txt"));
}

}  // namespace
}  // namespace softshade::test
