#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <cstring>
#include <mutex>

#include "core/codecs.h"
#include "core/fail.h"
#include "core/limits.h"

namespace softshade {
namespace {

constexpr std::array kChannels{"R", "G", "B", "A"};

Imf::FrameBuffer PlanesOf(const ImageView& image, const Imath::Box2i& window, bool is_grey) {
  Imf::FrameBuffer planes;
  for (int c = 0; const char* const name : kChannels) {
    planes.insert(c == 0 && is_grey ? "Y" : name,
                  Imf::Slice::Make(Imf::FLOAT, image.Plane(0, c), window, sizeof(float),
                                   static_cast<size_t>(image.stride), 1, 1, c == 3 ? 1 : 0));
    ++c;
  }
  return planes;
}

}  // namespace

Image DecodeExr(std::string_view file) try {
  static std::once_flag configured;
  std::call_once(configured, [] {
    Imf::Header::setMaxImageSize(limits::kImageSide, limits::kImageSide);
    Imf::Header::setMaxTileSize(limits::kImageSide / 4, limits::kImageSide / 4);
  });
  Imf::StdISStream stream;
  stream.str(std::string(file));
  Imf::InputFile input(stream, /*numThreads=*/0);
  const Imf::ChannelList& channels = input.header().channels();
  const bool is_grey = channels.findChannel("R") == nullptr;
  if (is_grey && (channels.findChannel("Y") == nullptr || channels.findChannel("RY") != nullptr))
    Fail("this OpenEXR file has neither RGB channels nor only Y");
  const Imath::Box2i& window = input.header().dataWindow();
  Image image({window.size().x + 1, window.size().y + 1}, Format::kFloat);
  const ImageView& view = image.view();
  input.setFrameBuffer(PlanesOf(view, window, is_grey));
  input.readPixels(window.min.y, window.max.y);
  for (int y = 0; y < view.height && is_grey; ++y) {
    for (const int c : {1, 2}) std::memcpy(view.Plane(y, c), view.Row(y), view.row_bytes() / 4);
  }
  return image;
} catch (const Error&) {
  throw;
} catch (const std::exception& error) {
  Fail("cannot decode OpenEXR: {}", error.what());
}

std::string EncodeExr(const ImageView& image) {
  if (image.format != Format::kFloat || image.stride < 0)
    return EncodeExr(Converted(image, Format::kFloat).view());
  Imf::Header header(image.width, image.height);
  for (const char* const name : kChannels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream stream;
  {
    Imf::OutputFile output(stream, header, /*numThreads=*/0);
    output.setFrameBuffer(PlanesOf(image, header.dataWindow(), /*is_grey=*/false));
    output.writePixels(image.height);
  }
  return stream.str();
}

}  // namespace softshade
