#pragma once

#include <filesystem>
#include <string>

#include "image.h"

namespace softshade {

// Reads a PNG, JPEG or OpenEXR file, upright and top row first. 16-bit PNG and OpenEXR give a
// float image.
Image ReadImage(const std::filesystem::path& path);
Image DecodeImage(std::string_view file);

// The pixel format that a file of this name stores. Refuses other extensions than .png, .jpg,
// .jpeg and .exr.
Format FormatOfFile(const std::filesystem::path& path);

std::string EncodePng(const ImageView& image);

// Writes the whole image or nothing, in the format that the extension names.
void WriteImage(const std::filesystem::path& path, const ImageView& image);

}  // namespace softshade
