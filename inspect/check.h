#pragma once

#include "inspect/lint.h"

namespace softshade {

struct Tolerance {
  int levels = 2;
  double outliers = 0.01;  // The share of pixels that may be further off.

  bool Accepts(const Difference& difference) const {
    return 1 - difference.ShareWithin(levels) <= outliers + 1e-12;
  }
};

enum class Verdict : uint8_t {
  kSame,
  kUnstable,  // OpenGL differs, but only where any two drivers may.
  kDiffers,
};

struct CheckResult {
  int frame = 0;  // The worst of the job's.
  Image picture;
  Difference simd;  // Each from ref.
  Difference gl;
  Verdict verdict = Verdict::kSame;
  // The rest is filled in only if OpenGL is outside the tolerance.
  std::vector<Finding> causes;
  int64_t by_rounding = 0;
  int64_t unexplained = 0;
};

// Renders jobs on all three engines and compares them. Missing inputs get stand-ins.
class Checker {
 public:
  Checker(const EngineOptions& options, Tolerance tolerance);

  CheckResult Check(const Job& job);
  std::string simd_name() const { return simd_->Describe(); }
  std::string gl_name() const { return gl_->Describe(); }

 private:
  void Explain(const Job& job, CheckResult& result) const;

  Tolerance tolerance_;
  int threads_;
  std::unique_ptr<Engine> ref_;
  std::unique_ptr<Engine> simd_;
  std::unique_ptr<Engine> gl_;
};

}  // namespace softshade
