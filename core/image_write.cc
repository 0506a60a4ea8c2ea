#include <stb/stb_image_write.h>

#include <cstring>
#include <mutex>

#include "core/exr.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/float_mode.h"
#include "core/image_file.h"

namespace softshade {
namespace {

void Append(void* file, void* bytes, int count) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes),
                                          static_cast<size_t>(count));
}

// Rows without padding, of the first `kChannels` bytes of each pixel.
template <size_t kChannels>
std::unique_ptr<uint8_t[]> Samples(const ImageView& image) {
  const auto width = static_cast<size_t>(image.width);
  // One spare byte lets every pixel be a single four-byte copy.
  auto samples = std::make_unique_for_overwrite<uint8_t[]>(
      width * static_cast<size_t>(image.height) * kChannels + 1);
  uint8_t* out = samples.get();
  for (int y = 0; y < image.height; ++y) {
    const uint32_t* pixels = image.Pixels(y);
    for (size_t x = 0; x < width; ++x, out += kChannels) std::memcpy(out, pixels + x, 4);
  }
  return samples;
}

std::string EncodeJpeg(const ImageView& image) {
  if (image.format != Format::kRgba8) return EncodeJpeg(Converted(image, Format::kRgba8).view());
  const DefaultFloatMode mode;
  constexpr int kQuality = 95;
  std::string file;
  if (stbi_write_jpg_to_func(Append, &file, image.width, image.height, 3, Samples<3>(image).get(),
                             kQuality) == 0) {
    Fail("cannot encode JPEG");
  }
  return file;
}

}  // namespace

Format FormatOfFile(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".exr") return Format::kFloat;
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return Format::kRgba8;
  Fail("{}: cannot write this kind of image; use .png, .jpg or .exr", path.string());
}

std::string EncodePng(const ImageView& image) {
  if (image.format != Format::kRgba8) return EncodePng(Converted(image, Format::kRgba8).view());
  static std::once_flag configured;
  std::call_once(configured, [] {
    // Trying all five filters on each row would cost more than the compression does.
    constexpr int kUpFilter = 2;
    stbi_write_force_png_filter = kUpFilter;
    stbi_write_png_compression_level = 1;
  });
  const int channels = IsOpaque(image) ? 3 : 4;
  const auto samples = channels == 3 ? Samples<3>(image) : Samples<4>(image);
  std::string file;
  if (stbi_write_png_to_func(Append, &file, image.width, image.height, channels, samples.get(),
                             image.width * channels) == 0) {
    Fail("cannot encode PNG: out of memory");
  }
  return file;
}

void WriteImage(const std::filesystem::path& path, const ImageView& image) {
  if (FormatOfFile(path) == Format::kFloat) {
    WriteFile(path, EncodeExr(image));
  } else {
    WriteFile(path, ExtensionOf(path) == ".png" ? EncodePng(image) : EncodeJpeg(image));
  }
}

}  // namespace softshade
