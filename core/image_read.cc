#include <libdeflate.h>
#include <libexif/exif-data.h>
#include <libexif/exif-utils.h>
#include <stb/stb_image.h>

#include <array>
#include <string_view>
#include <utility>

#include "core/exr.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/float_mode.h"
#include "core/image_file.h"
#include "core/limits.h"

namespace softshade {
namespace {

using namespace std::string_view_literals;
constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

const uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

uint32_t BigEndian(std::string_view text) {
  return exif_get_long(Bytes(text), EXIF_BYTE_ORDER_MOTOROLA);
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

Image DecodeWithStb(std::string_view file) {
  const int length = static_cast<int>(file.size());
  Size size;
  int channels = 0;
  if (stbi_info_from_memory(Bytes(file), length, &size.width, &size.height, &channels) != 0) {
    CheckSize(size);
  }
  const auto decode = [&](auto load) {
    auto* samples = load(Bytes(file), length, &size.width, &size.height, &channels, 4);
    if (samples == nullptr) Fail("cannot decode: {}", stbi_failure_reason());
    return std::shared_ptr<std::remove_pointer_t<decltype(samples)>>(samples, stbi_image_free);
  };
  if (stbi_is_16_bit_from_memory(Bytes(file), length) != 0) {
    const auto samples = decode(stbi_load_16_from_memory);
    return FloatImageOf(samples.get(), size);
  }
  const auto samples = decode(stbi_load_from_memory);
  return Image::CopyOf({samples.get(), size.width, size.height, ptrdiff_t{4} * size.width});
}

int ExifOrientation(std::string_view file) {
  const std::shared_ptr<ExifData> exif(
      exif_data_new_from_data(Bytes(file), static_cast<unsigned>(file.size())), exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

// Cameras store the sensor's rows, and a tag that says which way is up.
Image Upright(const Image& stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const ImageView& from = stored.view();
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright(transposed ? Size{from.height, from.width} : from.size());
  for (int y = 0; y < from.height; ++y) {
    const uint32_t* row = from.Pixels(from_bottom ? from.height - 1 - y : y);
    for (int x = 0; x < from.width; ++x) {
      upright.view().Pixels(transposed ? x : y)[transposed ? y : x] =
          row[from_right ? from.width - 1 - x : x];
    }
  }
  return upright;
}

std::string_view NameOfOtherFormat(std::string_view file) {
  struct Signature {
    size_t offset;
    std::string_view bytes;
    std::string_view name;
  };
  static constexpr Signature kSignatures[] = {{0, "GIF8", "GIF"},
                                              {0, "BM", "BMP"},
                                              {8, "WEBP", "WebP"},
                                              {0, "II*\0"sv, "TIFF"},
                                              {0, "MM\0*"sv, "TIFF"},
                                              {4, "ftypavif", "AVIF"},
                                              {4, "ftyphei", "HEIC"},
                                              {0, "8BPS", "Photoshop"},
                                              {0, "#?RADIANCE", "Radiance HDR"},
                                              {0, "DDS ", "DDS"},
                                              {0, "qoif", "QOI"},
                                              {0, "\xff\x0a", "JPEG XL"},
                                              {0, "P6", "PPM"},
                                              {0, "P5", "PGM"},
                                              {0, "<svg", "SVG"},
                                              {0, "<?xml", "SVG or other XML"},
                                              {0, "version https://git-lfs", "a Git LFS pointer"}};
  for (const Signature& signature : kSignatures) {
    if (file.size() > signature.offset &&
        file.substr(signature.offset).starts_with(signature.bytes)) {
      return signature.name;
    }
  }
  return file.empty() ? "empty" : "of an unknown format";
}

}  // namespace

Image DecodeImage(std::string_view file) {
  const DefaultFloatMode mode;
  if (file.starts_with(kPngSignature)) {
    CheckPngChunks(file);
    return DecodeWithStb(file);
  }
  if (file.starts_with("\xff\xd8\xff")) return Upright(DecodeWithStb(file), ExifOrientation(file));
  if (file.starts_with("v/1\x01")) return DecodeExr(file);
  Fail("the file is {}; images must be PNG, JPEG or OpenEXR", NameOfOtherFormat(file));
}

Image ReadImage(const std::filesystem::path& path) {
  const std::string file = ReadFile(path, limits::kImageFileBytes);
  try {
    return DecodeImage(file);
  } catch (const Error& error) {
    Fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace softshade
