#pragma once

#include <filesystem>

#include "core/job.h"

namespace softshade {

// If Godot has imported the image at `path`, replaces `image` with what the game really samples,
// and returns the sampler flags that Godot 3 keeps with it.
SamplerChoice ApplyGodotImport(const std::filesystem::path& path, Image& image);

}  // namespace softshade
