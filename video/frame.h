#pragma once

#include <memory>
#include <optional>

#include "core/image.h"

namespace softshade::video {

// BT.709 at limited range, in three planes, with one colour for each 2x2 pixels. An odd side is
// padded to an even one.
struct Yuv {
  explicit Yuv(Size picture);

  size_t luma_bytes() const {
    return static_cast<size_t>(size.width) * static_cast<size_t>(size.height);
  }
  size_t bytes() const { return luma_bytes() * 3 / 2; }

  Size size;
  std::shared_ptr<uint8_t[]> planes;
};

// A picture in the form in which it arrived. The other form is made only if someone asks.
class VideoFrame {
 public:
  VideoFrame() = default;
  explicit VideoFrame(Image rgba) : rgba_(std::move(rgba)) {}
  explicit VideoFrame(Yuv yuv) : yuv_(std::move(yuv)) {}

  const Image& Rgba();
  // What is transparent shows as black.
  const Yuv& AsYuv();

 private:
  Image rgba_;
  std::optional<Yuv> yuv_;
};

}  // namespace softshade::video
