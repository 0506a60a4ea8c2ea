// What the GoogleTest matcher in <softshade/gtest.h> is made of.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "../core/image.h"

namespace softshade {

// Nothing if no pixel is more than `levels` off. Otherwise why, and the picture is saved beside
// the golden as NAME.actual.png; or, with SOFTSHADE_UPDATE=1, it becomes the golden.
std::optional<std::string> WhyNotGolden(const Image& actual, const std::filesystem::path& golden,
                                        int levels);

}  // namespace softshade
