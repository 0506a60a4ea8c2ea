#include "golden/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/fail.h"
#include "core/files.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "inspect/evaluate.h"
#include "render/engines.h"
#include "video/playback.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

// Cases mostly share a few inputs.
class ImageCache {
 public:
  Image Load(const fs::path& path) {
    std::unique_lock lock(mutex_);
    if (const auto found = images_.find(path); found != images_.end()) return found->second;
    lock.unlock();
    Image image = ReadImage(path);
    lock.lock();
    constexpr size_t kMostBytes = size_t{512} << 20;
    bytes_ += image.bytes();
    if (bytes_ > kMostBytes) {
      images_.clear();
      bytes_ = 0;
    }
    return images_[path] = image;
  }

 private:
  std::mutex mutex_;
  std::map<fs::path, Image> images_;
  size_t bytes_ = 0;
};

Numbers LevelsAt(const Image& image, Pixel pixel) {
  const Image bytes = Converted(image, Format::kRgba8);
  const uint8_t* const levels = bytes.view().Row(pixel.y) + ptrdiff_t{4} * pixel.x;
  return {levels, levels + 4};
}

std::optional<std::string> Unmet(const Expectation& expectation, const Job& job,
                                 const Image& picture) {
  const std::optional<Pixel>& pixel = expectation.pixel;
  const std::string subject =
      pixel ? fmt::format("pixel {},{}", pixel->x, pixel->y) : expectation.expression;
  if (pixel && (pixel->x >= picture.size().width || pixel->y >= picture.size().height))
    return subject + " is outside the picture";
  Numbers actual;
  Numbers wanted = expectation.value;
  if (pixel) {
    actual = LevelsAt(picture, *pixel);
    actual.resize(wanted.size());
  } else {
    const Evaluation evaluation = Evaluate(job, expectation.expression);
    actual = evaluation.value;
    // 0.1 in a case file means the float nearest to it.
    if (evaluation.IsFloat())
      std::transform(wanted.begin(), wanted.end(), wanted.begin(),
                     [](double x) { return static_cast<float>(x); });
  }
  if (std::equal(actual.begin(), actual.end(), wanted.begin(), wanted.end(),
                 [&](double a, double b) { return std::abs(a - b) <= expectation.tolerance; })) {
    return std::nullopt;
  }
  return fmt::format("{} is {:.9}, not {}", subject, fmt::join(actual, ", "),
                     fmt::join(expectation.value, ", "));
}

class Runner {
 public:
  Runner(const Suite& suite, const RunOptions& options) : suite_(suite), options_(options) {}

  std::vector<Outcome> Run(const Test& test, Engine& engine) {
    std::vector<Outcome> outcomes;
    std::optional<video::Playback> scene;
    for (const Picture& picture : test.pictures) {
      const Stopwatch watch;
      Outcome& outcome = outcomes.emplace_back(
          Outcome{.name = picture.name, .case_path = test.file->path, .golden = picture.golden});
      try {
        if (!scene)
          scene.emplace(test.job(), engine,
                        [&](const fs::path& path) { return images_.Load(path); });
        Judge(test,
              scene->Render(picture.frame,
                            picture.golden.empty() ? Format::kRgba8 : FormatOfFile(picture.golden)),
              outcome);
      } catch (const MissingError&) {
        throw;
      } catch (const Error& error) {
        outcome.status = Status::kError;
        outcome.message = error.what();
      }
      outcome.seconds = watch.Seconds();
      const std::scoped_lock lock(mutex_);
      if (options_.finished) options_.finished(outcome);
    }
    return outcomes;
  }

 private:
  void Judge(const Test& test, const Image& actual, Outcome& outcome) {
    const CaseFile& file = *test.file;
    for (const Expectation& expectation : file.expectations) {
      if (const auto why = Unmet(expectation, test.job(), actual)) {
        outcome.status = Status::kFailed;
        outcome.message += fmt::format("{}{}:{}: {}", outcome.message.empty() ? "" : "\n",
                                       file.path.string(), expectation.line, *why);
      }
    }
    // A picture that fails its own expectations never becomes a golden.
    if (!outcome.IsFailure() && !outcome.golden.empty()) CompareWithGolden(file, actual, outcome);
    if (outcome.can_accept && options_.update) {
      WriteGolden(suite_, outcome.golden, actual.view());
      outcome.status = Status::kUpdated;
    }
    if (outcome.status != Status::kPassed && options_.keep_pictures)
      outcome.actual = EncodePng(actual.view());
  }

  void CompareWithGolden(const CaseFile& file, const Image& actual, Outcome& outcome) {
    const Image mask = file.mask.empty() ? Image() : images_.Load(file.mask);
    Image expected;
    try {
      if (Exists(outcome.golden)) expected = ReadImage(outcome.golden);
      outcome.message = "there is no golden at " + outcome.golden.string();
    } catch (const Error& error) {
      outcome.message = error.what();
    }
    Image heat_map;
    if (!expected.empty())
      outcome.message = Mismatch(expected, actual, file.tolerance, mask, &heat_map).value_or("");
    if (outcome.message.empty()) return;
    outcome.status = expected.empty() ? Status::kMissing : Status::kFailed;
    outcome.can_accept = true;
    if (options_.keep_pictures && !expected.empty()) outcome.expected = EncodePng(expected.view());
    if (options_.keep_pictures && !heat_map.empty()) outcome.heat_map = EncodePng(heat_map.view());
  }

  const Suite& suite_;
  const RunOptions& options_;
  ImageCache images_;
  std::mutex mutex_;
};

}  // namespace

std::string_view NameOf(Status status) {
  return std::array{"error", "failed", "missing", "updated", "passed"}[static_cast<size_t>(status)];
}

std::optional<std::string> Mismatch(const Image& expected, const Image& actual, Tolerance tolerance,
                                    const Image& mask, Image* heat_map) {
  const Size size = actual.size();
  if (expected.size() != size) {
    return fmt::format("the picture is {}x{}, and the golden {}x{}", size.width, size.height,
                       expected.size().width, expected.size().height);
  }
  Difference difference(Converted(expected, actual.view().format).view(), actual.view());
  if (!mask.empty()) {
    if (mask.size() != size)
      Fail("the mask is {}x{}, and the picture {}x{}", mask.size().width, mask.size().height,
           size.width, size.height);
    const Image bytes = Converted(mask, Format::kRgba8);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const uint32_t pixel = bytes.view().Pixels(y)[x];
        if ((pixel & 0xffffff) == 0 || pixel >> 24 == 0) difference.Ignore({x, y});
      }
    }
  }
  if (tolerance.Accepts(difference)) return std::nullopt;
  if (heat_map != nullptr) *heat_map = difference.HeatMap(actual.view());
  const int64_t count = difference.CountAbove(tolerance.levels);
  const Pixel first = difference.FirstAbove(tolerance.levels).value_or(Pixel());
  return fmt::format("{} pixel{} off by up to {} level{}; the first, {},{}, is {} and should be {}",
                     count, count == 1 ? " is" : "s are", difference.Largest(),
                     difference.Largest() == 1 ? "" : "s", first.x, first.y,
                     fmt::join(LevelsAt(actual, first), ","),
                     fmt::join(LevelsAt(expected, first), ","));
}

std::vector<Outcome> RunSuite(const Suite& suite, const RunOptions& options) {
  std::vector<Outcome> all;
  for (const BrokenCase& broken : suite.broken) {
    all.push_back({.name = broken.name,
                   .case_path = broken.path,
                   .status = Status::kError,
                   .message = broken.message});
    if (options.finished) options.finished(all.back());
  }
  // With enough tests each thread takes its own. Otherwise they share each picture.
  const int threads = ThreadsOf(options.engine);
  const int count = static_cast<int>(suite.tests.size());
  const int workers = count >= threads ? threads : 1;
  EngineOptions engine_options = options.engine;
  engine_options.threads = options.engine.engine == EngineKind::kGl ? threads : threads / workers;
  std::vector<std::unique_ptr<Engine>> engines(static_cast<size_t>(workers));
  std::vector<std::vector<Outcome>> outcomes(suite.tests.size());
  Runner runner(suite, options);
  ParallelFor(count, workers, [&](int index, int worker) {
    std::unique_ptr<Engine>& engine = engines[static_cast<size_t>(worker)];
    if (!engine) engine = MakeEngine(engine_options);
    outcomes[static_cast<size_t>(index)] =
        runner.Run(suite.tests[static_cast<size_t>(index)], *engine);
  });
  for (std::vector<Outcome>& some : outcomes)
    std::move(some.begin(), some.end(), std::back_inserter(all));
  return all;
}

}  // namespace softshade
