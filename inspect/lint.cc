#include "inspect/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "inspect/stand_ins.h"
#include "shader/dialect/tokens.h"
#include "video/playback.h"

namespace softshade {
namespace {

// One rule on one line. Inlining makes many instructions of that line.
struct Site {
  const Shader* shader;
  int line;
  Rule rule;
  auto operator<=>(const Site&) const = default;

  bool Holds(const Sight& sight) const {
    return sight.instr().line == line && sight.draw.shader.get() == shader && MayBeHazard(sight);
  }
};

// A comment "softshade: ignore" silences its line, for the rules that it lists or for all.
bool IsSilenced(std::string_view code, Rule rule) {
  constexpr std::string_view kMark = "softshade: ignore";
  const size_t at = code.find(kMark);
  if (at == std::string_view::npos) return false;
  const std::string_view rules = code.substr(at + kMark.size());
  return rules.find_first_not_of(" \t*/") == std::string_view::npos ||
         rules.find(NameOf(rule)) != std::string_view::npos;
}

// Renders one frame of a job again and again, each time from the start.
class Replayer {
 public:
  Replayer(const Job& job, int threads) : job_(job), engine_(threads) {}

  Image Render(int frame, std::function<void(const Sight&)> watch = {}) {
    video::Playback playback(job_, engine_, [&](const std::filesystem::path& path) {
      const std::scoped_lock lock(mutex_);
      Image& image = images_[path];
      return image.empty() ? image = ReadImage(path) : image;
    });
    Scene& scene = playback.scene();
    SupplyStandIns(scene, job_);
    engine_.y_up = scene.layer(0).source().dialect != Dialect::kGodot4;
    engine_.watch = std::move(watch);
    return playback.Render(frame);
  }

 private:
  const Job& job_;
  ProbingEngine engine_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Image> images_;
};

Finding FindingAt(const Shader& shader, Origin origin, Rule rule, Difference pixels,
                  int threshold) {
  const GlslText& glsl = shader.glsl();
  const std::string_view code = glsl.LineText(origin);
  return {rule,
          glsl.files[static_cast<size_t>(std::max(origin.file, 0))].name,
          origin.line,
          std::string(code),
          {},
          0,
          pixels.FirstAbove(threshold).value_or(Pixel()),
          pixels.CountAbove(threshold),
          std::move(pixels),
          IsSilenced(code, rule)};
}

class Linter {
 public:
  Linter(const Job& job, int threads, int sin_tries)
      : replayer_(job, threads), sin_tries_(sin_tries) {}

  Image LintFrame(int frame, std::vector<Finding>& findings) {
    std::set<Site> sites;
    Image picture = replayer_.Render(frame, [&](const Sight& sight) {
      if (!MayBeHazard(sight)) return;
      std::optional<Rule> last;
      for (int lane = 0; lane < ref::kTileLanes; ++lane) {
        const std::optional<Rule> rule =
            sight.IsActive(lane) ? HazardAt(sight, lane) : std::nullopt;
        if (!rule || std::exchange(last, rule) == rule) continue;
        const std::scoped_lock lock(mutex_);
        sites.insert({sight.draw.shader.get(), sight.instr().line, *rule});
      }
    });
    for (const Site& site : sites) {
      const Origin origin = site.shader->OriginOf(site.line);
      const std::string& file = site.shader->glsl().files[static_cast<size_t>(origin.file)].name;
      const bool is_known =
          std::any_of(findings.begin(), findings.end(), [&](const Finding& other) {
            return other.line == origin.line && other.file == file &&
                   (other.rule == site.rule ||
                    (site.rule <= Rule::kInfinity && other.rule < site.rule));
          });
      if (is_known) continue;
      if (std::optional<Finding> finding = Examine(site, frame, picture))
        findings.push_back(std::move(*finding));
    }
    return picture;
  }

 private:
  std::optional<Finding> Examine(const Site& site, int frame, const Image& picture) {
    // Any error in sin flips a few pixels on a hard edge. A hash changes many, and by much.
    const bool is_sin = site.rule == Rule::kSinPrecision;
    const int threshold = is_sin ? 4 : 1;
    const int64_t fewest =
        is_sin ? std::max(8, picture.size().width * picture.size().height / 500) : 1;
    Difference pixels(picture.view(), picture.view());
    for (int choice = 0; choice < (is_sin ? sin_tries_ : kAlternatives); ++choice) {
      const Image other = replayer_.Render(frame, [&](const Sight& sight) {
        for (int lane = 0; lane < ref::kTileLanes && site.Holds(sight); ++lane) {
          if (sight.IsActive(lane) && HazardAt(sight, lane) == site.rule)
            sight.tile.Out(sight.value)[lane] = Alternative(site.rule, sight, lane, choice);
        }
      });
      pixels.Merge(Difference(picture.view(), other.view()));
      // Most sines are no hash, and further tries would not get them near the mark.
      if (choice + 1 >= kAlternatives && pixels.CountAbove(threshold) * 8 < fewest) break;
    }
    if (pixels.CountAbove(threshold) < fewest) return std::nullopt;
    Finding finding = FindingAt(*site.shader, site.shader->OriginOf(site.line), site.rule,
                                std::move(pixels), threshold);
    finding.frame = frame;
    Illustrate(site, threshold, finding);
    return finding;
  }

  // Takes the operands from the first pixel that meets the hazard and is changed by it. A
  // derivative or a buffer may carry the change to other pixels only; then any that meets it will
  // do.
  void Illustrate(const Site& site, int threshold, Finding& finding) {
    std::optional<std::tuple<bool, int, int>> best;
    replayer_.Render(finding.frame, [&](const Sight& sight) {
      for (int lane = 0; lane < ref::kTileLanes && site.Holds(sight); ++lane) {
        if (!sight.IsActive(lane) || !sight.tile.IsDrawn(lane) ||
            HazardAt(sight, lane) != site.rule)
          continue;
        const Pixel pixel = sight.PixelOf(lane);
        const std::tuple rank(finding.pixels.At(pixel) <= threshold, pixel.y, pixel.x);
        const std::scoped_lock lock(mutex_);
        if (best && !(rank < *best)) continue;
        best = rank;
        finding.first = pixel;
        finding.text = Describe(site.rule, sight, lane);
      }
    });
    if (!best)
      finding.text.message =
          "undefined in a pixel just outside the node, whose derivatives reach it";
  }

  Replayer replayer_;
  int sin_tries_;
  std::mutex mutex_;
};

Origin OriginOfTransition(const Shader& shader) {
  const SourceFile& file = shader.glsl().files.front();
  const dialect::Tokens tokens =
      dialect::WithoutComments(dialect::Lex(file.text, {0, file.first_line}));
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i] == "transition" && tokens[i - 1] == "vec4") return tokens[i].origin;
  }
  return {0, 1};
}

void LintEndpoints(const Job& job, int threads, std::vector<Finding>& findings) {
  const std::shared_ptr<const Source> source = LoadSource(job.layers[0]);
  if (source->dialect != Dialect::kTransition) return;
  for (const double progress : {0, 1}) {
    Job end = job;
    Layer& layer = end.layers[0];
    layer.animate.erase("progress");
    layer.set.erase("speed");
    layer.set["progress"] = {progress};
    const Image picture = Replayer(end, threads).Render(0);
    // At either end, push shows one input just as any transition fits it.
    layer.source = "push";
    layer.animate.clear();
    layer.set = {{"progress", {progress}}, {"direction", {1, 0}}};
    std::erase_if(layer.inputs,
                  [](const auto& input) { return input.first != "from" && input.first != "to"; });
    std::erase_if(layer.samplers,
                  [](const auto& input) { return input.first != "from" && input.first != "to"; });
    end.size = picture.size();
    Difference pixels(picture.view(), Replayer(end, threads).Render(0).view());
    constexpr int kThreshold = 2;
    if (pixels.CountAbove(kThreshold) == 0) continue;
    const std::string message =
        fmt::format("at progress {} the picture is not '{}': it is up to {} levels off", progress,
                    progress == 0 ? "from" : "to", pixels.Largest());
    findings.push_back(FindingAt(*source->shader, OriginOfTransition(*source->shader),
                                 Rule::kEndpoints, std::move(pixels), kThreshold));
    findings.back().text = {message, {progress}};
  }
}

}  // namespace

LintResult Lint(const Job& job, int threads) {
  LintResult result;
  Linter linter(job, threads, kAlternatives);
  result.picture = linter.LintFrame(0, result.findings);
  for (int frame = 1; frame < job.frames; ++frame) linter.LintFrame(frame, result.findings);
  LintEndpoints(job, threads, result.findings);
  std::stable_sort(result.findings.begin(), result.findings.end(),
                   [](const Finding& a, const Finding& b) {
                     return std::tie(a.file, a.line) < std::tie(b.file, b.line);
                   });
  return result;
}

std::vector<Finding> LintFrame(const Job& job, int frame, int threads) {
  std::vector<Finding> findings;
  constexpr int kSinTries = 16;
  Linter(job, threads, kSinTries).LintFrame(frame, findings);
  return findings;
}

Difference RoundingSensitive(const Job& job, int frame, int threads) {
  constexpr uint32_t kTries = 12;
  Replayer replayer(job, threads);
  const Image picture = replayer.Render(frame);
  Difference sensitive(picture.view(), picture.view());
  for (uint32_t attempt = 0; attempt < kTries; ++attempt) {
    const Image other =
        replayer.Render(frame, [attempt](const Sight& sight) { RoundDifferently(sight, attempt); });
    sensitive.Merge(Difference(picture.view(), other.view()));
  }
  return sensitive;
}

}  // namespace softshade
