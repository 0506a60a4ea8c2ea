#include "core/image.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "core/fail.h"
#include "core/float_mode.h"
#include "core/level.h"
#include "core/limits.h"

namespace softshade {

void CheckSize(Size size) {
  if (size.width < 1 || size.height < 1 || size.width > limits::kImageSide ||
      size.height > limits::kImageSide ||
      int64_t{size.width} * size.height > limits::kImagePixels) {
    Fail("bad size {}x{}: each side must be 1 to {}, and the whole at most {} pixels", size.width,
         size.height, limits::kImageSide, limits::kImagePixels);
  }
}

void CheckView(const ImageView& view) {
  CheckSize(view.size());
  const ptrdiff_t pitch = std::abs(view.stride);
  // Kernels reach texels by 32-bit offsets in words.
  if (view.data == nullptr || reinterpret_cast<uintptr_t>(view.data) % 4 != 0 || pitch % 4 != 0 ||
      static_cast<size_t>(pitch) < view.row_bytes() || pitch / 4 > INT32_MAX / view.height) {
    Fail(
        "bad image view: data and stride must be multiples of 4, a stride at least a row, and the "
        "whole under 8 GiB");
  }
}

Image::Image(Size size, Format format) {
  CheckSize(size);
  view_ = {nullptr, size.width, size.height, 0, format};
  view_.stride = static_cast<ptrdiff_t>(view_.row_bytes());
  // calloc gets large blocks already zero from the system, without touching them.
  constexpr size_t kCacheLine = 64;
  size_t space = bytes() + kCacheLine;
  storage_.reset(std::calloc(space, 1), std::free);
  void* start = storage_.get();
  if (start == nullptr) throw std::bad_alloc();
  view_.data = static_cast<uint8_t*>(std::align(kCacheLine, bytes(), start, space));
}

Image Image::CopyOf(const ImageView& source) { return Converted(source, source.format); }

void CopyPixels(const ImageView& from, const ImageView& to) {
  const DefaultFloatMode mode;
  for (int y = 0; y < from.height; ++y) {
    if (from.format == to.format) {
      std::memcpy(to.Row(y), from.Row(y), from.row_bytes());
      continue;
    }
    for (int c = 0; c < 4; ++c) {
      for (int x = 0; x < from.width; ++x) {
        if (to.format == Format::kFloat) {
          to.Plane(y, c)[x] = ColourOf(from.Row(y)[4 * x + c]);
        } else {
          to.Row(y)[4 * x + c] = static_cast<uint8_t>(LevelOf(from.Plane(y, c)[x]));
        }
      }
    }
  }
}

Image Converted(const Image& image, Format format) {
  return image.view().format == format ? image : Converted(image.view(), format);
}

Image Converted(const ImageView& image, Format format) {
  Image copy(image.size(), format);
  CopyPixels(image, copy.view());
  return copy;
}

void Fill(const ImageView& image, const Color& rgba) {
  const DefaultFloatMode mode;
  uint32_t pixel = 0;
  for (size_t c = 0; c < 4; ++c) pixel |= LevelOf(rgba[c]) << (8 * c);
  for (int y = 0; y < image.height; ++y) {
    if (image.format == Format::kRgba8) {
      std::fill_n(image.Pixels(y), image.width, pixel);
    } else {
      for (int c = 0; c < 4; ++c)
        std::fill_n(image.Plane(y, c), image.width, rgba[static_cast<size_t>(c)]);
    }
  }
}

bool IsOpaque(const ImageView& image) {
  for (int y = 0; y < image.height; ++y) {
    if (image.format == Format::kFloat) {
      const float* alpha = image.Plane(y, 3);
      if (std::count(alpha, alpha + image.width, 1.0f) != image.width) return false;
    } else {
      const uint32_t* pixels = image.Pixels(y);
      uint32_t common = ~0U;
      for (int x = 0; x < image.width; ++x) common &= pixels[x];
      if (common >> 24 != 255) return false;
    }
  }
  return true;
}

void MakeOpaque(const ImageView& image) {
  for (int y = 0; y < image.height; ++y) {
    if (image.format == Format::kFloat) {
      std::fill_n(image.Plane(y, 3), image.width, 1.0f);
    } else {
      std::for_each_n(image.Pixels(y), image.width, [](uint32_t& pixel) { pixel |= 0xff000000U; });
    }
  }
}

}  // namespace softshade
