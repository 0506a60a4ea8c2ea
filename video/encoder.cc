#include <cmath>

#include "core/fail.h"
#include "core/files.h"
#include "core/process.h"
#include "video/writers.h"

namespace softshade::video {
namespace {

std::string FileUrl(const std::filesystem::path& path) {
  return "file:" + std::filesystem::absolute(path).string();
}

// Each sound is cut, faded and delayed to its place, and all are added to silence.
std::string SoundGraph(const Destination& destination) {
  constexpr int kRate = 48000;
  const auto samples = [](double seconds) { return std::llround(seconds * kRate); };
  std::string graph = fmt::format("anullsrc=r={}:cl=stereo,atrim=end_sample={}[s0];", kRate,
                                  samples(destination.seconds));
  std::string all = "[s0]";
  for (size_t i = 1; const Sound& sound : destination.sounds) {
    const double skip = sound.clip.start + sound.skip;
    graph += fmt::format(
        "[{}:a:0]aresample={}:async=1:first_pts=0,aformat=sample_fmts=fltp:channel_layouts=stereo,"
        "atrim=start_sample={}:end_sample={},asetpts=PTS-STARTPTS",
        i, kRate, samples(skip), samples(skip + sound.length));
    if (sound.fade_in > 0) graph += fmt::format(",afade=in:ns={}", samples(sound.fade_in));
    if (sound.fade_out > 0)
      graph += fmt::format(",afade=out:ss={}:ns={}", samples(sound.length - sound.fade_out),
                           samples(sound.fade_out));
    graph += fmt::format(",adelay={}S:all=1[s{}];", samples(sound.start), i);
    all += fmt::format("[s{}]", i++);
  }
  return graph + fmt::format("{}amix=inputs={}:duration=first:normalize=0[sound]", all,
                             destination.sounds.size() + 1);
}

std::vector<std::string> CodecArguments(const Destination& destination) {
  const std::string extension = ExtensionOf(destination.name);
  std::vector<std::string> arguments{"-colorspace", "bt709", "-color_primaries", "bt709",
                                     "-color_trc",  "bt709", "-color_range",     "tv"};
  if (extension == ".webm") {
    AddArguments(arguments,
                 {"-c:v", "libvpx-vp9", "-crf", std::to_string(destination.crf.value_or(28)),
                  "-b:v", "0", "-row-mt", "1", "-cpu-used", "4", "-c:a", "libopus", "-f", "webm"});
    return arguments;
  }
  AddArguments(arguments, {"-c:v", "libx264", "-crf", std::to_string(destination.crf.value_or(18)),
                           "-preset", destination.preset.empty() ? "medium" : destination.preset,
                           "-c:a", "aac", "-b:a", "192k"});
  if (extension != ".mkv") AddArguments(arguments, {"-movflags", "+faststart"});
  AddArguments(arguments, {"-f", extension == ".mkv" ? "matroska" : extension.substr(1)});
  return arguments;
}

class Encoder final : public Sink {
 public:
  explicit Encoder(const Destination& destination)
      : destination_(destination),
        output_(destination.name),
        frames_(destination.IsYuv() ? nullptr : std::make_unique<PendingFile>(destination.name)),
        ffmpeg_(Command(), {.input = true}) {}

  void Write(int /*number*/, VideoFrame& frame) override {
    const bool is_yuv = destination_.IsYuv();
    const size_t bytes = is_yuv ? frame.AsYuv().bytes() : frame.Rgba().bytes();
    if (!ffmpeg_.Write(is_yuv ? frame.AsYuv().planes.get() : frame.Rgba().view().data, bytes))
      Blame(ffmpeg_);
  }

  void Finish() override {
    Complete(ffmpeg_);
    if (frames_) MakeGif();
    output_.Commit();
  }

  void Abandon() override { ffmpeg_.Kill(); }

 private:
  std::vector<std::string> Command() const {
    const bool is_yuv = destination_.IsYuv();
    const int padding = is_yuv ? 1 : 0;
    std::vector<std::string> command = FfmpegCommand();
    AddArguments(command, {"-f", "rawvideo", "-pix_fmt", is_yuv ? "yuv420p" : "rgba", "-framerate",
                           fmt::format("{}", destination_.fps), "-video_size",
                           fmt::format("{}x{}", (destination_.size.width + padding) & ~padding,
                                       (destination_.size.height + padding) & ~padding),
                           "-i", "pipe:0"});
    if (!is_yuv) {
      AddArguments(command, {"-c:v", "ffv1", "-f", "nut", FileUrl(frames_->path())});
      return command;
    }
    for (const Sound& sound : destination_.sounds)
      AddArguments(command, InputArguments(sound.clip.path));
    if (!destination_.sounds.empty())
      AddArguments(command,
                   {"-filter_complex", SoundGraph(destination_), "-map", "0:v", "-map", "[sound]"});
    AddArguments(command, {"-map_metadata", "-1", "-map_chapters", "-1"});
    AddArguments(command, CodecArguments(destination_));
    command.push_back(FileUrl(output_.path()));
    return command;
  }

  [[noreturn]] void Blame(const Process& ffmpeg) const {
    const std::string messages = ffmpeg.Messages();
    Fail("{}: ffmpeg {}", destination_.name,
         messages.empty() ? "stopped without a message" : "failed: " + messages);
  }

  // ffmpeg 5 exits with 0 if the disk fills while it writes the end of a file, but it does say so.
  void Complete(Process& ffmpeg) const {
    constexpr double kNoLimit = HUGE_VAL;  // With a limit, waiting can be interrupted.
    const bool succeeded = ffmpeg.Wait(kNoLimit) == true;
    const std::string messages = ffmpeg.Messages();
    if (!succeeded || messages.find("Error writing") != std::string::npos ||
        messages.find("Error closing") != std::string::npos)
      Blame(ffmpeg);
  }

  // One palette suits the whole film. The frames wait on disk while it is found, not in memory.
  void MakeGif() const {
    const PendingFile palette(destination_.name);
    const auto run = [&](const std::vector<std::string>& arguments) {
      std::vector<std::string> command = FfmpegCommand();
      AddArguments(command, {"-f", "nut", "-i", FileUrl(frames_->path())});
      AddArguments(command, arguments);
      Process ffmpeg(command, {});
      Complete(ffmpeg);
    };
    run({"-vf", "palettegen", "-c:v", "png", "-f", "nut", FileUrl(palette.path())});
    // Browsers play a GIF of over 50 frames a second at 10.
    run({"-f", "nut", "-i", FileUrl(palette.path()), "-filter_complex",
         fmt::format("[0]fps={}[f];[f][1]paletteuse=dither=bayer:bayer_scale=4",
                     std::min(destination_.fps, 50.0)),
         "-f", "gif", FileUrl(output_.path())});
  }

  const Destination destination_;
  PendingFile output_;
  std::unique_ptr<PendingFile> frames_;  // A GIF's, without loss.
  Process ffmpeg_;
};

}  // namespace

std::unique_ptr<Sink> MakeEncoder(const Destination& destination) {
  return std::make_unique<Encoder>(destination);
}

}  // namespace softshade::video
