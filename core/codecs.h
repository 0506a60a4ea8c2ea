// One file for each image format. image_file.h chooses between them.
#pragma once

#include <string>

#include "core/image_file.h"

namespace softshade {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

Image DecodePng(std::string_view file);
Image DecodeJpeg(std::string_view file);
Image DecodeExr(std::string_view file);
std::string EncodeJpeg(const ImageView& image);
std::string EncodeExr(const ImageView& image);

inline const uint8_t* BytesOf(std::string_view file) {
  return reinterpret_cast<const uint8_t*>(file.data());
}

}  // namespace softshade
