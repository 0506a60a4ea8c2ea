#include "video/readers.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <future>

#include "core/fail.h"
#include "core/process.h"
#include "video/queue.h"

namespace softshade::video {
namespace {

std::string Filters(const Clip& clip, const Decoding& decoding, bool as_yuv) {
  const auto [width, height] = decoding.size;
  std::string filters =
      fmt::format("setpts=PTS-STARTPTS,fps={},trim=start_frame={},setpts=PTS-STARTPTS",
                  decoding.fps, decoding.first_frame);
  // How much wider the clip is than the frame.
  const double wider = (1.0 * clip.size.width * height) / (1.0 * clip.size.height * width);
  Size picture = decoding.size;
  if (decoding.fit == Fit::kCover && wider != 1)
    filters += fmt::format(",crop=iw*{}:ih*{}", std::min(1 / wider, 1.0), std::min(wider, 1.0));
  if (decoding.fit == Fit::kContain) {
    const auto even = [](double side, int most) {
      return std::clamp(2 * static_cast<int>(std::lround(side / 2)), std::min(2, most), most);
    };
    picture = {even(width * wider, width), even(height / wider, height)};
    if (wider >= 1) picture.width = width;
    if (wider <= 1) picture.height = height;
  }
  const char* const range = clip.full_range ? "pc" : "tv";
  const char* const matrix = clip.is_bt709 ? "bt709" : "bt601";
  filters += fmt::format(",scale={}:{}:flags=bicubic+accurate_rnd+full_chroma_int", picture.width,
                         picture.height);
  if (!as_yuv) {
    filters += clip.is_rgb
                   ? ",format=rgba"
                   : fmt::format(":in_color_matrix={}:in_range={},format=rgba", matrix, range);
  } else if (clip.is_rgb) {
    filters += ":out_color_matrix=bt709:out_range=tv,format=yuv420p";
  } else {
    filters += fmt::format(":in_range={}:out_range=tv,format=yuv420p", range);
    // Only the matrix changes. Players do not convert between these primaries either.
    if (!clip.is_bt709)
      filters += ",colorspace=all=bt709:iall=bt709:ispace=smpte170m:irange=tv:range=tv";
  }
  if (picture != decoding.size)
    filters += fmt::format(",pad={}:{}:(ow-iw)/2:(oh-ih)/2", width, height);
  return filters;
}

class ClipReader final : public FrameReader {
 public:
  ClipReader(const Clip& clip, const Decoding& decoding)
      : clip_(clip),
        decoding_(decoding),
        // Our own conversion is quicker than ffmpeg's, and half as many bytes cross the pipe.
        as_yuv_((decoding.wants_yuv || clip.is_420) && decoding.size.width % 2 == 0 &&
                decoding.size.height % 2 == 0),
        ffmpeg_(Command(), {.output = true}),
        decoder_(std::async(std::launch::async, [this] { Decode(); })) {}

  ~ClipReader() override {
    frames_.Close();
    ffmpeg_.Kill();
  }

  std::optional<VideoFrame> Next() override {
    if (std::optional<VideoFrame> frame = frames_.Pop()) {
      ++count_;
      return last_ = std::move(frame);
    }
    if (decoder_.valid()) {
      decoder_.get();
      // A container's duration may be a frame or two out. More than that is a file cut short.
      const bool is_whole =
          decoding_.first_frame + count_ >= clip_.FramesAt(decoding_.fps) - 2 - decoding_.fps / 4;
      if (ffmpeg_.Wait() != true || !last_ || !is_whole) {
        Fail("{}: ffmpeg stopped after {} frames. {}", clip_.path.string(),
             decoding_.first_frame + count_, ffmpeg_.Messages());
      }
    }
    return last_;
  }

 private:
  std::vector<std::string> Command() const {
    std::vector<std::string> command = FfmpegCommand();
    if (!clip_.decoder.empty()) AddArguments(command, {"-c:v", clip_.decoder});
    AddArguments(command, InputArguments(clip_.path));
    AddArguments(command, {"-map", fmt::format("0:{}", clip_.stream), "-vf",
                           Filters(clip_, decoding_, as_yuv_), "-vsync", "passthrough", "-f",
                           "rawvideo", "pipe:1"});
    return command;
  }

  std::optional<VideoFrame> ReadFrame() const {
    if (as_yuv_) {
      const Yuv yuv(decoding_.size);
      return ffmpeg_.Read(yuv.planes.get(), yuv.bytes()) == yuv.bytes()
                 ? std::optional(VideoFrame(yuv))
                 : std::nullopt;
    }
    const Image image(decoding_.size);
    return ffmpeg_.Read(image.view().data, image.bytes()) == image.bytes()
               ? std::optional(VideoFrame(image))
               : std::nullopt;
  }

  void Decode() {
    const std::shared_ptr<void> at_end(nullptr, [this](void* /*unused*/) { frames_.Close(); });
    for (std::optional<VideoFrame> frame; (frame = ReadFrame());) {
      if (!decoding_.wants_yuv) frame->Rgba();
      if (!frames_.Push(std::move(*frame))) break;
    }
  }

  const Clip clip_;
  const Decoding decoding_;
  const bool as_yuv_;
  Process ffmpeg_;
  Queue<VideoFrame> frames_{2};
  std::optional<VideoFrame> last_;
  int count_ = 0;
  std::future<void> decoder_;  // Last, since destroying it waits for the thread.
};

class StandardInputReader final : public FrameReader {
 public:
  explicit StandardInputReader(Size size) : size_(size) {}

  std::optional<VideoFrame> Next() override {
    const Image image(size_);
    for (size_t done = 0; done < image.bytes();) {
      ThrowIfInterrupted();
      const ssize_t got = read(STDIN_FILENO, image.view().data + done, image.bytes() - done);
      if (got < 0 && errno != EINTR) Fail("cannot read standard input: {}", std::strerror(errno));
      if (got == 0 && done == 0) return std::nullopt;
      if (got == 0)
        Fail("standard input ends {} bytes into a frame; a {}x{} RGBA frame has {}", done,
             size_.width, size_.height, image.bytes());
      if (got > 0) done += static_cast<size_t>(got);
    }
    return VideoFrame(image);
  }

 private:
  Size size_;
};

}  // namespace

std::unique_ptr<FrameReader> ReadClip(const Clip& clip, const Decoding& decoding) {
  return std::make_unique<ClipReader>(clip, decoding);
}

std::unique_ptr<FrameReader> ReadStandardInput(Size size) {
  return std::make_unique<StandardInputReader>(size);
}

}  // namespace softshade::video
