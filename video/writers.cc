#include "video/writers.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/fail.h"
#include "core/files.h"
#include "core/image_file.h"

namespace softshade::video {
namespace {

// Where a name has "%d" or "%04d".
struct Numbering {
  size_t start = 0;
  size_t length = 0;
  int digits = 0;
};

std::optional<Numbering> FindNumbering(const std::string& name) {
  for (size_t at = name.rfind('/') + 1; (at = name.find('%', at)) != std::string::npos; ++at) {
    const size_t end = name.find_first_not_of("0123456789", at + 1);
    if (end == std::string::npos || name[end] != 'd' || end - at > 3) continue;
    return Numbering{at, end + 1 - at,
                     end == at + 1 ? 1 : std::stoi(name.substr(at + 1, end - at - 1))};
  }
  return std::nullopt;
}

class ImageSink final : public Sink {
 public:
  explicit ImageSink(std::string name) : name_(std::move(name)), numbering_(FindNumbering(name_)) {}

  void Write(int number, VideoFrame& frame) override {
    std::string name = name_;
    if (numbering_)
      name.replace(numbering_->start, numbering_->length,
                   fmt::format("{:0{}}", number, std::max(numbering_->digits, 1)));
    WriteImage(name, frame.Rgba().view());
  }

 private:
  std::string name_;
  std::optional<Numbering> numbering_;
};

class RawSink final : public Sink {
 public:
  RawSink() {
    if (isatty(STDOUT_FILENO) != 0)
      Fail("will not write raw frames to a terminal; pipe them into a program or a file");
  }

  void Write(int /*number*/, VideoFrame& frame) override {
    const Image& image = frame.Rgba();
    for (size_t done = 0; done < image.bytes();) {
      const ssize_t written =
          TEMP_FAILURE_RETRY(write(STDOUT_FILENO, image.view().data + done, image.bytes() - done));
      if (written < 0) Fail("cannot write to standard output: {}", std::strerror(errno));
      done += static_cast<size_t>(written);
    }
  }
};

}  // namespace

bool Destination::IsVideo() const { return ExtensionOf(name) == ".gif" || IsYuv(); }

bool Destination::IsYuv() const {
  const std::string extension = ExtensionOf(name);
  return extension == ".mp4" || extension == ".webm" || extension == ".mov" || extension == ".mkv";
}

bool Destination::HoldsOneFrame() const {
  return name != "-" && !IsVideo() && !FindNumbering(name);
}

Format Destination::format() const {
  if (name == "-" || IsVideo()) return Format::kRgba8;
  try {
    return FormatOfFile(name);
  } catch (const Error& error) {
    Fail("{}, or for video .mp4, .webm, .mov, .mkv or .gif", error.what());
  }
}

FrameWriter::FrameWriter(const Destination& destination) {
  int threads = 1;
  if (destination.IsVideo()) {
    sink_ = MakeEncoder(destination);
  } else if (destination.name == "-") {
    sink_ = std::make_unique<RawSink>();
  } else {
    sink_ = std::make_unique<ImageSink>(destination.name);
    if (!destination.HoldsOneFrame()) threads = destination.threads;
  }
  for (int i = 0; i < threads; ++i) {
    workers_.push_back(std::async(std::launch::async, [this] {
      const std::shared_ptr<void> at_end(nullptr, [this](void* /*unused*/) { frames_.Close(); });
      while (auto frame = frames_.Pop()) sink_->Write(frame->first, frame->second);
    }));
  }
}

FrameWriter::~FrameWriter() {
  frames_.Close();
  sink_->Abandon();
}

void FrameWriter::Join() {
  frames_.Close();
  for (std::future<void>& worker : workers_) {
    while (worker.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
      ThrowIfInterrupted();
    worker.get();
  }
}

void FrameWriter::Write(int number, VideoFrame frame) {
  ThrowIfInterrupted();
  // Only a worker that has failed closes the queue, so Join then throws.
  if (!frames_.Push({number, std::move(frame)})) Join();
}

void FrameWriter::Finish() {
  Join();
  sink_->Finish();
}

}  // namespace softshade::video
