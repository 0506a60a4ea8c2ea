#include "video/playback.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.h"

namespace softshade::video {
namespace {

bool IsFeed(const std::filesystem::path& path) { return path == "-" || IsVideoFile(path); }

Job WithoutFeeds(Job job) {
  for (Layer& layer : job.layers) {
    for (auto& [name, path] : layer.inputs) {
      if (IsFeed(path)) path.clear();
    }
  }
  return job;
}

}  // namespace

std::vector<Clip> ClipsOf(const Job& job) {
  std::vector<Clip> clips;
  for (const Layer& layer : job.layers) {
    for (const auto& [name, path] : layer.inputs) {
      if (IsVideoFile(path)) clips.push_back(Probe(path));
    }
  }
  return clips;
}

Playback::Playback(const Job& job, Engine& engine, const ImageLoader& load)
    : job_(job), scene_(WithoutFeeds(job), engine, load) {
  bool reads_pipe = false;
  for (size_t i = 0; i < job.layers.size(); ++i) {
    for (const auto& [name, path] : job.layers[i].inputs) {
      if (!IsFeed(path)) continue;
      Feed& feed = feeds_.emplace_back(Feed{.layer = i, .name = name});
      if (path != "-") feed.clip = Probe(path);
      if (!feed.clip && (!job.size || std::exchange(reads_pipe, true)))
        Fail("standard input can feed one input, and needs --size");
      // Until its first frame comes, this tells the scene the input's size.
      feed.current = VideoFrame(Image(feed.clip ? feed.clip->size : *job.size));
      scene_.layer(i).SetInput(name, feed.current.Rgba().view());
    }
  }
}

bool Playback::Advance(int frame) {
  for (Feed& feed : feeds_) {
    if (!feed.reader && feed.clip) {
      const double wanted = std::round(job_.time.value_or(0) * job_.fps) + frame;
      const int first = static_cast<int>(
          std::clamp(wanted, 0.0, std::max(feed.clip->FramesAt(job_.fps) - 3.0, 0.0)));
      feed.reader =
          ReadClip(*feed.clip, {.size = feed.clip->size, .fps = job_.fps, .first_frame = first});
      // It starts a little before the end, in case the clip is shorter than it says.
      feed.next_frame = frame - static_cast<int>(std::clamp(wanted - first, 0.0, 4.0));
    }
    if (!feed.reader) feed.reader = ReadStandardInput(feed.current.Rgba().size());
    for (; feed.next_frame <= frame; ++feed.next_frame) {
      std::optional<VideoFrame> next = feed.reader->Next();
      if (!next) return false;
      feed.current = std::move(*next);
    }
    scene_.layer(feed.layer).SetInput(feed.name, feed.current.Rgba().view());
  }
  frame_ = frame;
  return true;
}

bool Playback::Seek(int frame) {
  // A buffer may remember what each earlier frame showed.
  const bool remembers = !feeds_.empty() && scene_.layer(0).source().shadertoy.passes.size() > 1;
  while (remembers && frame_ + 1 < frame) {
    if (!Advance(frame_ + 1)) return false;
    scene_.Render(frame_);
  }
  return frame == frame_ || Advance(frame);
}

Image Playback::Render(int frame, Format format) {
  if (!Seek(frame)) Fail("standard input ends before frame {}", frame);
  return scene_.Render(frame, format);
}

}  // namespace softshade::video
