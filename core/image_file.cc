#include "core/image_file.h"

#include <string_view>

#include "core/codecs.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/float_mode.h"
#include "core/limits.h"

namespace softshade {
namespace {

using namespace std::string_view_literals;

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
  if (file.starts_with(kPngSignature)) return DecodePng(file);
  if (file.starts_with("\xff\xd8\xff")) return DecodeJpeg(file);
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

Format FormatOfFile(const std::filesystem::path& path) {
  const std::string extension = ExtensionOf(path);
  if (extension == ".exr") return Format::kFloat;
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return Format::kRgba8;
  Fail("{}: cannot write this kind of image; use .png, .jpg or .exr", path.string());
}

void WriteImage(const std::filesystem::path& path, const ImageView& image) {
  if (FormatOfFile(path) == Format::kFloat) {
    WriteFile(path, EncodeExr(image));
  } else {
    WriteFile(path, ExtensionOf(path) == ".png" ? EncodePng(image) : EncodeJpeg(image));
  }
}

}  // namespace softshade
