#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace softshade {

enum class Format : uint8_t {
  kRgba8,  // Four bytes a pixel, red first.
  kFloat,  // Each row is four runs of `width` floats: red, green, blue, alpha.
};

using Color = std::array<float, 4>;  // Red, green, blue and alpha, with 1 for full.

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

// Pixels that someone else owns. `data` and `stride` are multiples of 4; `stride` may be negative.
struct ImageView {
  uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  ptrdiff_t stride = 0;  // Bytes from one row to the next.
  Format format = Format::kRgba8;

  Size size() const { return {width, height}; }
  size_t row_bytes() const {
    return static_cast<size_t>(width) * (format == Format::kRgba8 ? 4 : 16);
  }
  uint8_t* Row(int y) const { return data + y * stride; }
  uint32_t* Pixels(int y) const { return reinterpret_cast<uint32_t*>(Row(y)); }
  float* Plane(int y, int channel) const {
    return reinterpret_cast<float*>(Row(y)) + static_cast<ptrdiff_t>(channel) * width;
  }
  // The same pixels, last row first.
  ImageView Flipped() const { return {Row(height - 1), width, height, -stride, format}; }
};

// Owns its pixels, which start as zero. Rows have no padding.
class Image {
 public:
  Image() = default;
  explicit Image(Size size, Format format = Format::kRgba8);
  static Image CopyOf(const ImageView& source);

  const ImageView& view() const { return view_; }
  Size size() const { return view_.size(); }
  size_t bytes() const { return view_.row_bytes() * static_cast<size_t>(view_.height); }
  bool empty() const { return !storage_; }

 private:
  std::shared_ptr<void> storage_;  // Copies of an Image share their pixels.
  ImageView view_;
};

// Refuses a size that is empty or past the limits.
void CheckSize(Size size);
// The same for a caller's view, which must also be laid out as ImageView says.
void CheckView(const ImageView& view);

// Copies between views of one size, converting the format if they differ.
void CopyPixels(const ImageView& from, const ImageView& to);

// `image` itself if it already has the format.
Image Converted(const Image& image, Format format);
Image Converted(const ImageView& image, Format format);

void Fill(const ImageView& image, const Color& rgba);

bool IsOpaque(const ImageView& image);
void MakeOpaque(const ImageView& image);

}  // namespace softshade
