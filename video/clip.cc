#include "video/clip.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/files.h"
#include "core/job_text.h"
#include "core/limits.h"
#include "core/process.h"

namespace softshade::video {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::json;

Json RunProbe(const fs::path& path, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {"ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format"});
  AddArguments(options, InputArguments(path));
  Process probe(options, {.output = true});
  std::string text(limits::kSourceBytes, '\0');
  text.resize(probe.Read(text.data(), text.size()));
  const Json report = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!report.is_object() || probe.Wait() != true || !report.contains("streams"))
    Fail("{}: not a video that ffprobe can read: {}", path.string(), probe.Messages());
  return report;
}

double Number(std::string_view text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::isfinite(number) ? number : 0;
}

// "30000/1001" or "4:3". 0 if it is unknown.
double Ratio(const std::string& text, char separator) {
  const auto parts = Split(text, separator);
  return parts.size() == 2 && Number(parts[1]) > 0 ? Number(parts[0]) / Number(parts[1]) : 0;
}

Size ShownSize(const Json& stream) {
  Size size{stream.value("width", 0), stream.value("height", 0)};
  if (const double stretch = Ratio(stream.value("sample_aspect_ratio", ""), ':'); stretch > 0) {
    size.width = static_cast<int>(std::min(std::round(size.width * stretch), 1e9));
  }
  for (const Json& data : stream.value("side_data_list", Json::array())) {
    if (std::abs(data.value("rotation", 0)) % 180 == 90) std::swap(size.width, size.height);
  }
  return size;
}

void ReadColour(const Json& stream, Clip& clip) {
  const std::string format = stream.value("pix_fmt", "");
  const std::string matrix = stream.value("color_space", "");
  const std::string transfer = stream.value("color_transfer", "");
  if (transfer == "smpte2084" || transfer == "arib-std-b67" || matrix.starts_with("bt2020")) {
    Fail("{}: HDR and BT.2020 video is not supported; convert it to BT.709 first",
         clip.path.string());
  }
  clip.is_rgb = format.find("rgb") != std::string::npos ||
                format.find("bgr") != std::string::npos || format.starts_with("gbr") ||
                format == "pal8";
  clip.is_420 = format == "yuv420p" || format == "yuvj420p" || format == "nv12";
  clip.full_range = stream.value("color_range", "") == "pc" || format.starts_with("yuvj");
  // Players take untagged video to be BT.709 if it is HD.
  const bool is_hd = stream.value("width", 0) >= 1280 || stream.value("height", 0) > 576;
  clip.is_bt709 = matrix == "bt709" || matrix == "smpte240m" ||
                  ((matrix.empty() || matrix == "unknown") && is_hd && !format.starts_with("yuvj"));
  // Only libvpx reads the alpha that a WebM keeps beside its frames.
  const Json tags = stream.value("tags", Json::object());
  if (tags.value("alpha_mode", tags.value("ALPHA_MODE", "")) == "1") {
    clip.decoder = stream.value("codec_name", "") == "vp8" ? "libvpx" : "libvpx-vp9";
    clip.is_420 = false;
  }
}

double Seconds(const Json& stream, const Json& format, const Clip& clip) {
  if (const double seconds = Number(stream.value("duration", "")); seconds > 0) return seconds;
  const std::string tag =
      stream.value("tags", Json::object()).value("DURATION", "");  // Matroska's: when it ends.
  if (const auto parts = Split(tag, ':'); parts.size() == 3) {
    return Number(parts[0]) * 3600 + Number(parts[1]) * 60 + Number(parts[2]) -
           Number(stream.value("start_time", ""));
  }
  if (const double seconds = Number(format.value("duration", "")); seconds > 0 && !clip.has_sound)
    return seconds;
  const Json counted =
      RunProbe(clip.path, {"-select_streams", std::to_string(clip.stream), "-count_packets"});
  return Number(counted["streams"].at(0).value("nb_read_packets", "")) / clip.fps;
}

}  // namespace

int Clip::FramesAt(double rate) const {
  return static_cast<int>(std::clamp(std::round(seconds * rate), 1.0, 1.0 * limits::kFrames));
}

bool IsVideoFile(const fs::path& path) {
  constexpr std::array kExtensions{".mp4", ".m4v", ".mov",  ".mkv", ".webm", ".gif", ".avi",
                                   ".ts",  ".mts", ".m2ts", ".mpg", ".mpeg", ".ogv", ".y4m",
                                   ".nut", ".flv", ".wmv",  ".3gp", ".mxf"};
  return std::count(kExtensions.begin(), kExtensions.end(), ExtensionOf(path)) != 0;
}

std::vector<std::string> InputArguments(const fs::path& path) {
  return {"-protocol_whitelist",
          "file",
          "-format_whitelist",
          "mov,matroska,gif,avi,mpegts,mpeg,ogg,yuv4mpegpipe,nut,flv,asf,mxf",
          "-i",
          "file:" + fs::absolute(path).string()};
}

std::vector<std::string> FfmpegCommand() { return {"ffmpeg", "-nostdin", "-v", "error", "-y"}; }

void AddArguments(std::vector<std::string>& command, const std::vector<std::string>& more) {
  command.insert(command.end(), more.begin(), more.end());
}

Clip Probe(const fs::path& path) {
  if (!IsFile(path)) Fail("{}: no such file", path.string());
  const Json report = RunProbe(path, {});
  const Json format = report.value("format", Json::object());
  Clip clip{.path = path};
  const Json* picture = nullptr;
  for (const Json& stream : report["streams"]) {
    const bool is_cover = stream.value("disposition", Json::object()).value("attached_pic", 0) != 0;
    if (stream.value("codec_type", "") == "audio") clip.has_sound = true;
    if (stream.value("codec_type", "") == "video" && !is_cover && picture == nullptr)
      picture = &stream;
  }
  if (picture == nullptr) Fail("{}: it has no video", path.string());
  clip.stream = picture->value("index", 0);
  clip.size = ShownSize(*picture);
  // A phone's rate varies, so its average is odd. The nominal rate is meant, if it is near.
  const double average = Ratio(picture->value("avg_frame_rate", ""), '/');
  const double nominal = Ratio(picture->value("r_frame_rate", ""), '/');
  clip.fps = average == 0 || std::abs(nominal - average) < 0.1 * average ? nominal : average;
  if (!(clip.fps > 0) || clip.size.width < 1 || clip.size.height < 1)
    Fail("{}: its size or frame rate is unknown", path.string());
  CheckSize(clip.size);
  clip.start = std::max(
      Number(picture->value("start_time", "")) - Number(format.value("start_time", "")), 0.0);
  ReadColour(*picture, clip);
  clip.seconds = Seconds(*picture, format, clip);
  return clip;
}

}  // namespace softshade::video
