#pragma once

#include <future>

#include "video/clip.h"
#include "video/frame.h"
#include "video/queue.h"

namespace softshade::video {

// A clip's sound, and its place in the output. All in seconds.
struct Sound {
  Clip clip;
  double skip = 0;  // Of the clip.
  double start = 0;
  double length = 0;
  double fade_in = 0;
  double fade_out = 0;
};

struct Destination {
  // An image, a numbered sequence such as f%04d.png, a video, or "-" for raw RGBA on standard
  // output.
  std::string name;
  Size size;
  double fps = 60;
  std::optional<int> crf;
  std::string preset;
  std::vector<Sound> sounds;
  double seconds = 0;  // Of the sound.
  int threads = 1;

  bool IsVideo() const;
  // Takes its frames as YUV.
  bool IsYuv() const;
  bool HoldsOneFrame() const;
  Format format() const;
};

// What takes the frames, on the writer's threads.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void Write(int number, VideoFrame& frame) = 0;
  virtual void Finish() {}
  // Makes a Write that is waiting return.
  virtual void Abandon() {}
};

// Encodes frames while the caller makes the next ones. A video takes its name only in Finish.
class FrameWriter {
 public:
  explicit FrameWriter(const Destination& destination);
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  ~FrameWriter();

  void Write(int number, VideoFrame frame);
  void Finish();

 private:
  void Join();

  std::unique_ptr<Sink> sink_;
  Queue<std::pair<int, VideoFrame>> frames_{2};
  std::vector<std::future<void>> workers_;
};

std::unique_ptr<Sink> MakeEncoder(const Destination& destination);

}  // namespace softshade::video
