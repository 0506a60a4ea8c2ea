#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/image.h"

namespace softshade::video {

// What ffprobe says of a video file.
struct Clip {
  std::filesystem::path path;
  int stream = 0;
  Size size;  // As a player shows it: rotated, and with square pixels.
  double fps = 0;
  double seconds = 0;
  double start = 0;  // How long after the start of the file the picture starts.
  bool has_sound = false;
  bool is_rgb = false;
  bool is_420 = false;   // 8 bits, and one colour for each 2x2 pixels.
  bool is_bt709 = true;  // Otherwise BT.601.
  bool full_range = false;
  std::string decoder;  // One that it needs instead of ffmpeg's default.

  int FramesAt(double rate) const;
};

// By its extension.
bool IsVideoFile(const std::filesystem::path& path);

Clip Probe(const std::filesystem::path& path);

// The arguments with which ffmpeg or ffprobe reads this one file: not a URL, an option or a
// playlist, whatever its name and contents.
std::vector<std::string> InputArguments(const std::filesystem::path& path);

// Starts an ffmpeg command that prints only errors.
std::vector<std::string> FfmpegCommand();

void AddArguments(std::vector<std::string>& command, const std::vector<std::string>& more);

}  // namespace softshade::video
