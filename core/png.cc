#include <libdeflate.h>
#include <libexif/exif-utils.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cstring>
#include <mutex>

#include "core/codecs.h"
#include "core/fail.h"

namespace softshade {
namespace {

uint32_t BigEndian(std::string_view text) {
  return exif_get_long(BytesOf(text), EXIF_BYTE_ORDER_MOTOROLA);
}

// stb_image checks no checksum, so a damaged file would load as a wrong picture.
void CheckPngChunks(std::string_view file) {
  file.remove_prefix(kPngSignature.size());
  for (std::string_view type; type != "IEND";) {
    if (file.size() < 12 || file.size() - 12 < BigEndian(file)) Fail("damaged PNG: it ends early");
    const size_t length = BigEndian(file);
    type = file.substr(4, 4);
    if (libdeflate_crc32(0, type.data(), length + 4) != BigEndian(file.substr(length + 8))) {
      Fail("damaged PNG: a chunk fails its checksum");
    }
    if (type == "IHDR" && length >= 8) {
      CheckSize({static_cast<int>(BigEndian(file.substr(8))),
                 static_cast<int>(BigEndian(file.substr(12)))});
    }
    file.remove_prefix(length + 12);
  }
}

Image FloatImageOf(const uint16_t* rgba, Size size) {
  Image image(size, Format::kFloat);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int c = 0; c < 4; ++c) image.view().Plane(y, c)[x] = static_cast<float>(*rgba++) / 65535;
    }
  }
  return image;
}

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

}  // namespace

Image DecodePng(std::string_view file) {
  CheckPngChunks(file);
  const int length = static_cast<int>(file.size());
  Size size;
  int channels = 0;
  const auto decode = [&](auto load) {
    auto* samples = load(BytesOf(file), length, &size.width, &size.height, &channels, 4);
    if (samples == nullptr) Fail("damaged PNG: {}", stbi_failure_reason());
    return std::shared_ptr<std::remove_pointer_t<decltype(samples)>>(samples, stbi_image_free);
  };
  if (stbi_is_16_bit_from_memory(BytesOf(file), length) != 0) {
    const auto samples = decode(stbi_load_16_from_memory);
    return FloatImageOf(samples.get(), size);
  }
  const auto samples = decode(stbi_load_from_memory);
  return Image::CopyOf({samples.get(), size.width, size.height, ptrdiff_t{4} * size.width});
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

}  // namespace softshade
