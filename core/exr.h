#pragma once

#include <string>

#include "core/image.h"

namespace softshade {

Image DecodeExr(std::string_view file);
std::string EncodeExr(const ImageView& image);

}  // namespace softshade
