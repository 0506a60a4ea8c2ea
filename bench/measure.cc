// softshade_measure FOLDER [GROUP...]: times our draws against the OpenGL driver that the
// environment chooses, and prints a line of JSON for each pair. scripts/bench lays FOLDER out.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/stopwatch.h"
#include "inspect/timing.h"
#include "render/engines.h"

namespace softshade {

size_t PlainStbPngBytes(const ImageView& image);

namespace {

namespace fs = std::filesystem;
using Contestant = std::function<double()>;

constexpr int kThreads = 2;
constexpr Size kFullHd{1920, 1080};
constexpr double kOneRow = 0.5;  // Seconds for each side.
constexpr double kOneOfMany = 0.03;

template <class Action>
Contestant Timed(Action action) {
  return [action] {
    const Stopwatch watch;
    action();
    return 1000 * watch.Seconds();
  };
}

class Measurer {
 public:
  Measurer(fs::path folder, std::vector<std::string> groups)
      : folder_(std::move(folder)),
        groups_(std::move(groups)),
        driver_(
            MakeEngine({EngineKind::kGl, "", kThreads}, gpu_check::Purpose::kTime)->Describe()) {}

  void Effects() {
    for (const double force : {-0.3, 0.1, 0.4}) {
      Layer layer{.source = "trampoline", .set = {{"force", {force}}}};
      AgainstGl("trampoline", fmt::format("force {}", force), Photographs(layer), kOneRow);
      layer.samplers["screen"] = {true, false};
      AgainstGl("trampoline-linear", fmt::format("force {}", force), Photographs(layer), kOneRow);
    }
    for (const double zoom : {0.23, 0.5, 0.71}) {
      AgainstGl("magnifier", fmt::format("zoom {}", zoom),
                Photographs({.source = "magnifier", .set = {{"zoom", {zoom}}}}), kOneRow);
    }
    const Image from = ReadImage(folder_ / "a.png");
    const Image to(from.size());
    const Contestant copy = Timed([&] {
      std::memcpy(to.view().data, from.view().data, size_t{4} * kFullHd.width * kFullHd.height);
    });
    for (const double progress : {0.25, 0.3337, 0.7071}) {
      const Job push = Photographs({.source = "push", .set = {{"progress", {progress}}}});
      AgainstGl("push", fmt::format("progress {}", progress), push, kOneRow);
      Row(
          "push-memcpy", fmt::format("progress {}", progress),
          [&] {
            return std::vector{Drawing(push), copy};
          },
          kOneRow);
    }
    for (const char* const source : {"trampoline", "magnifier", "push"})
      AgainstGl("small", source, Photographs({.source = source}, {64, 64}), kOneOfMany);
  }

  void Originals() {
    const fs::path originals = folder_ / "originals";
    if (!fs::exists(originals)) return;
    const auto pair = [&](const char* group, const Job& generated, const Job& by_hand) {
      Row(
          group, by_hand.layers[0].source,
          [&] {
            return std::vector{Drawing(generated), Drawing(by_hand)};
          },
          kOneRow);
    };
    for (const double progress : {0.25, 0.3337, 0.7071}) {
      Job original = Photographs({.source = originals / "push.frag"});
      original.time = 4 * progress;
      pair("generated-push", original,
           Photographs({.source = "push", .set = {{"progress", {progress}}}}));
    }
    pair("generated-godot",
         Photographs({.source = originals / "trampoline.shader",
                      .set = {{"force", {-0.3}}, {"screen_size", {1, 1}}}}),
         Photographs({.source = "trampoline", .set = {{"force", {-0.3}}}}));
    const std::map<std::string, fs::path> lens{{"texture", folder_ / "godot/inputs/lens.png"}};
    const std::map<std::string, Numbers> zoom{{"tiling", {0.57, 0.57}}, {"offset", {0.215, 0.215}}};
    pair("generated-godot",
         Photographs({.source = originals / "magnifier.shader", .inputs = lens, .set = zoom}),
         Photographs({.source = "magnifier", .inputs = lens, .set = zoom}));
  }

  void Transitions() {
    for (const fs::path& file : SourcesIn(TransitionsFolder())) {
      for (const double progress : {0.2, 0.5, 0.8}) {
        AgainstGl("transitions", file.stem(),
                  Photographs({.source = file, .set = {{"progress", {progress}}}}), kOneOfMany);
      }
      const Job small = Photographs({.source = file}, {320, 180});
      Row(
          "ref", file.stem(),
          [&] {
            return std::vector{Drawing(small, EngineKind::kRef), Drawing(small, EngineKind::kGl)};
          },
          kOneOfMany / 3);
    }
    for (const char* const name : {"fade", "crosswarp", "wipeLeft", "Swirl"}) {
      Job job = Photographs({.source = name}, {1280, 720});
      job.size = kFullHd;
      AgainstGl("resized", name, job, kOneOfMany);
    }
  }

  void OtherShaders() {
    for (const char* const group : {"shadertoy", "multipass"}) {
      if (!fs::exists(folder_ / group)) continue;
      for (const fs::path& file : SourcesIn(folder_ / group)) {
        // A later start would make a feedback shader run all the frames before it.
        AgainstGl(group, file.stem(),
                  {.layers = {{.source = file}},
                   .size = Size{1280, 720},
                   .time = group[0] == 's' ? 3 : 0},
                  kOneOfMany);
      }
    }
    for (const char* const name : {"glow_add", "shade_mul", "premultiplied", "outline", "dissolve",
                                   "time_wave", "color_read_first", "vertex_lean"}) {
      Layer layer{.source = folder_ / fmt::format("godot/shaders/{}.shader", name),
                  .inputs = {{"texture", folder_ / "godot/inputs/lens.png"}}};
      if (layer.source.ends_with("dissolve.shader"))
        layer.inputs["pattern"] = folder_ / "godot/inputs/noise.png";
      AgainstGl("godot", name, Photographs(layer), kOneRow / 2);
    }
  }

  void Scaling() {
    for (const fs::path& file : SourcesIn(folder_ / "examples")) {
      if (file.extension() != ".frag") continue;
      const Job job{.layers = {{.source = file}}, .size = kFullHd};
      Row(
          "threads", file.stem(),
          [&] {
            return std::vector{Drawing(job), Drawing(job, EngineKind::kSimd, 1)};
          },
          kOneRow);
      Row(
          "8k", file.stem(),
          [&] {
            const Contestant large = Drawing({.layers = job.layers, .size = Size{7680, 4320}});
            return std::vector<Contestant>{[large] { return large() / 16; }, Drawing(job)};
          },
          kOneRow);
    }
  }

  void Surroundings() {
    const Image photo = ReadImage(folder_ / "a.png");
    const auto mips = [&](EngineKind kind, MipFilter filter) {
      const std::shared_ptr<Engine> engine =
          MakeEngine({kind, "", kThreads}, gpu_check::Purpose::kTime);
      const auto surface = std::make_shared<Surface>(photo.view(), filter);
      return Timed([engine, surface] {
        engine->LevelsChanged(*surface);
        engine->BuildLevels(*surface, surface->level_count());
      });
    };
    Row(
        "mips", "",
        [&] {
          return std::vector{mips(EngineKind::kSimd, MipFilter::kGaussian3),
                             mips(EngineKind::kGl, MipFilter::kBox)};
        },
        kOneRow);
    Row(
        "png", "",
        [&] {
          return std::vector{Timed([&] { EncodePng(photo.view()); }),
                             Timed([&] { PlainStbPngBytes(photo.view()); })};
        },
        kOneRow);
  }

 private:
  // Gives the screen and each required input a photograph of that size.
  Job Photographs(Layer layer, Size size = kFullHd) const {
    const std::string suffix =
        size == kFullHd ? "" : fmt::format("_{}x{}", size.width, size.height);
    for (int i = 0; const InputInfo& input : InputsOf(*LoadSource(layer))) {
      if (input.required || input.name == "screen")
        layer.inputs.try_emplace(input.name,
                                 folder_ / fmt::format("{}{}.png", "ab"[i++ % 2], suffix));
    }
    return {.layers = {layer}, .size = size};
  }

  Contestant Drawing(const Job& job, EngineKind engine = EngineKind::kSimd,
                     int threads = kThreads) {
    const ImageLoader load = [this](const fs::path& path) {
      const std::scoped_lock lock(mutex_);
      return images_[path].empty() ? images_[path] = ReadImage(path) : images_[path];
    };
    return [timer = std::make_shared<Timer>(
                job, MakeEngine({engine, "", threads}, gpu_check::Purpose::kTime), load)] {
      return timer->NextFrame();
    };
  }

  void AgainstGl(const std::string& group, const std::string& name, const Job& job,
                 double seconds) {
    Row(
        group, name,
        [&] {
          return std::vector{Drawing(job), Drawing(job, EngineKind::kGl)};
        },
        seconds);
  }

  void Row(const std::string& group, const std::string& name,
           const std::function<std::vector<Contestant>()>& pair, double seconds) const {
    if (!groups_.empty() && std::count(groups_.begin(), groups_.end(), group) == 0) return;
    try {
      const std::vector<Timing> timings = Race(pair(), seconds);
      const nlohmann::json row{{"group", group},
                               {"name", name},
                               {"driver", driver_},
                               {"ours_ms", timings[0].median_ms()},
                               {"peer_ms", timings[1].median_ms()}};
      fmt::print("{}\n", row.dump());
      (void)std::fflush(stdout);
    } catch (const Error& error) {
      fmt::print(stderr, "left out: {}\n", error.what());
    }
  }

  fs::path folder_;
  std::vector<std::string> groups_;
  std::string driver_;
  std::mutex mutex_;
  std::map<fs::path, Image> images_;
};

}  // namespace
}  // namespace softshade

int main(int argc, char** argv) try {
  if (argc < 2) throw softshade::Error("usage: softshade_measure FOLDER [GROUP...]");
  softshade::Measurer measurer(argv[1], {argv + 2, argv + argc});
  measurer.Effects();
  measurer.Originals();
  measurer.Scaling();
  measurer.Surroundings();
  measurer.Transitions();
  measurer.OtherShaders();
  return 0;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
