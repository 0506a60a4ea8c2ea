#include "inspect/check.h"

#include <deque>

#include "inspect/stand_ins.h"
#include "render/engines.h"
#include "video/playback.h"

namespace softshade {
namespace {

// Clears the pixels of `left` that `cause` can change, and counts those that were out of tolerance.
int64_t Excuse(const Difference& cause, int levels, Difference& left) {
  int64_t excused = 0;
  for (int y = 0; y < left.size().height; ++y) {
    for (int x = 0; x < left.size().width; ++x) {
      if (cause.At({x, y}) <= 1 || left.At({x, y}) <= levels) continue;
      left.Ignore({x, y});
      ++excused;
    }
  }
  return excused;
}

}  // namespace

Checker::Checker(const EngineOptions& options, Tolerance tolerance)
    : tolerance_(tolerance),
      threads_(ThreadsOf(options)),
      ref_(MakeEngine({EngineKind::kRef, options.target, options.threads})),
      simd_(MakeEngine({EngineKind::kSimd, options.target, options.threads})),
      gl_(MakeEngine({EngineKind::kGl, options.target, options.threads},
                     gpu_check::Purpose::kCheck)) {}

CheckResult Checker::Check(const Job& job) {
  std::deque<video::Playback> scenes;
  for (Engine* const engine : {ref_.get(), simd_.get(), gl_.get()})
    SupplyStandIns(scenes.emplace_back(job, *engine).scene(), job);
  const auto badness = [&](const CheckResult& result) {
    return std::pair(result.simd.CountAbove(0), result.gl.CountAbove(tolerance_.levels));
  };
  const auto compare = [&](int frame) {
    const Image picture = scenes[0].Render(frame);
    return CheckResult{.frame = frame,
                       .picture = picture,
                       .simd = {picture.view(), scenes[1].Render(frame).view()},
                       .gl = {picture.view(), scenes[2].Render(frame).view()}};
  };
  CheckResult worst = compare(0);
  for (int frame = 1; frame < job.frames; ++frame) {
    CheckResult result = compare(frame);
    if (badness(result) > badness(worst)) worst = std::move(result);
  }
  if (!tolerance_.Accepts(worst.gl)) Explain(job, worst);
  if (worst.simd.Largest() > 0) worst.verdict = Verdict::kDiffers;
  return worst;
}

void Checker::Explain(const Job& job, CheckResult& result) const {
  Difference left = result.gl;
  for (Finding& finding : LintFrame(job, result.frame, threads_)) {
    if (Excuse(finding.pixels, tolerance_.levels, left) > 0)
      result.causes.push_back(std::move(finding));
  }
  result.by_rounding =
      Excuse(RoundingSensitive(job, result.frame, threads_), tolerance_.levels, left);
  result.unexplained = left.CountAbove(tolerance_.levels);
  result.verdict = tolerance_.Accepts(left) ? Verdict::kUnstable : Verdict::kDiffers;
}

}  // namespace softshade
