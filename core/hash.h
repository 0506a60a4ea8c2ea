#pragma once

#include <string>
#include <string_view>

namespace softshade {

// 128 bits of xxHash, in hexadecimal.
std::string Hash(std::string_view bytes);

}  // namespace softshade
