#include "video/frame.h"

#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "video/frame.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Plain integer loops, which the compiler vectorises for each target. A colour is repeated over
// its 2x2 pixels and averaged back, so a round trip does not blur. Weights are in 65536ths.
HWY_BEFORE_NAMESPACE();
namespace softshade::video::HWY_NAMESPACE {
namespace {

HWY_INLINE uint32_t Level(int32_t fixed) {
  return static_cast<uint32_t>(HWY_MIN(HWY_MAX(fixed >> 16, 0), 255));
}

HWY_INLINE uint32_t PixelOf(int32_t y, int32_t u, int32_t v) {
  const int32_t luma = (y - 16) * 76309 + 32768;
  return Level(luma + 117489 * v) | Level(luma - 13975 * u - 34925 * v) << 8 |
         Level(luma + 138438 * u) << 16 | 0xff000000U;
}

struct Rgb {
  int32_t r;
  int32_t g;
  int32_t b;
};

HWY_INLINE Rgb OverBlack(uint32_t pixel) {
  const uint32_t alpha = (pixel >> 24) * 257 + 1;
  const auto scaled = [&](uint32_t level) HWY_ATTR {
    return static_cast<int32_t>(((level & 255) * alpha + 32768) >> 16);
  };
  return {scaled(pixel), scaled(pixel >> 8), scaled(pixel >> 16)};
}

HWY_INLINE uint8_t LumaOf(Rgb c) {
  return static_cast<uint8_t>((11966 * c.r + 40254 * c.g + 4064 * c.b + (16 << 16) + 32768) >> 16);
}

}  // namespace

void RowToRgba(const uint8_t* HWY_RESTRICT y, const uint8_t* HWY_RESTRICT u,
               const uint8_t* HWY_RESTRICT v, uint32_t* HWY_RESTRICT out, size_t pairs) {
  for (size_t i = 0; i < pairs; ++i) {
    out[2 * i] = PixelOf(y[2 * i], u[i] - 128, v[i] - 128);
    out[2 * i + 1] = PixelOf(y[2 * i + 1], u[i] - 128, v[i] - 128);
  }
}

void RowsToYuv(const uint32_t* HWY_RESTRICT top, const uint32_t* HWY_RESTRICT bottom,
               uint8_t* HWY_RESTRICT y_top, uint8_t* HWY_RESTRICT y_bottom, uint8_t* HWY_RESTRICT u,
               uint8_t* HWY_RESTRICT v, size_t pairs) {
  for (size_t i = 0; i < pairs; ++i) {
    const Rgb a = OverBlack(top[2 * i]);
    const Rgb b = OverBlack(top[2 * i + 1]);
    const Rgb c = OverBlack(bottom[2 * i]);
    const Rgb d = OverBlack(bottom[2 * i + 1]);
    y_top[2 * i] = LumaOf(a);
    y_top[2 * i + 1] = LumaOf(b);
    y_bottom[2 * i] = LumaOf(c);
    y_bottom[2 * i + 1] = LumaOf(d);
    const Rgb sum{a.r + b.r + c.r + d.r, a.g + b.g + c.g + d.g, a.b + b.b + c.b + d.b};
    constexpr int32_t kMiddle = (128 << 18) + (1 << 17);
    u[i] = static_cast<uint8_t>((-6596 * sum.r - 22188 * sum.g + 28784 * sum.b + kMiddle) >> 18);
    v[i] = static_cast<uint8_t>((28784 * sum.r - 26145 * sum.g - 2639 * sum.b + kMiddle) >> 18);
  }
}

}  // namespace softshade::video::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace softshade::video {
namespace {

HWY_EXPORT(RowToRgba);
HWY_EXPORT(RowsToYuv);

struct Rows {
  Rows(const Yuv& yuv, int row)
      : y(yuv.planes.get() + ptrdiff_t{row} * yuv.size.width),
        u(yuv.planes.get() + yuv.luma_bytes() + ptrdiff_t{row / 2} * (yuv.size.width / 2)),
        v(u + yuv.luma_bytes() / 4) {}

  uint8_t* y;
  uint8_t* u;
  uint8_t* v;
};

}  // namespace

Yuv::Yuv(Size picture)
    : size{(picture.width + 1) & ~1, (picture.height + 1) & ~1}, planes(new uint8_t[bytes()]) {}

const Image& VideoFrame::Rgba() {
  if (!rgba_.empty() || !yuv_) return rgba_;
  rgba_ = Image(yuv_->size);
  for (int y = 0; y < yuv_->size.height; ++y) {
    const Rows rows(*yuv_, y);
    HWY_DYNAMIC_DISPATCH(RowToRgba)
    (rows.y, rows.u, rows.v, rgba_.view().Pixels(y), static_cast<size_t>(yuv_->size.width / 2));
  }
  return rgba_;
}

const Yuv& VideoFrame::AsYuv() {
  if (yuv_) return *yuv_;
  const ImageView& image = rgba_.view();
  const Yuv& yuv = yuv_.emplace(image.size());
  const auto convert = HWY_DYNAMIC_DISPATCH(RowsToYuv);
  const int pairs = image.width / 2;
  for (int y = 0; y < image.height; y += 2) {
    const Rows rows(yuv, y);
    const uint32_t* const top = image.Pixels(y);
    const uint32_t* const bottom = image.Pixels(std::min(y + 1, image.height - 1));
    convert(top, bottom, rows.y, rows.y + yuv.size.width, rows.u, rows.v,
            static_cast<size_t>(pairs));
    if (image.width % 2 == 0) continue;
    const int last = image.width - 1;
    const uint32_t doubled[] = {top[last], top[last], bottom[last], bottom[last]};
    convert(doubled, doubled + 2, rows.y + last, rows.y + yuv.size.width + last, rows.u + pairs,
            rows.v + pairs, 1);
  }
  return yuv;
}

}  // namespace softshade::video
#endif
