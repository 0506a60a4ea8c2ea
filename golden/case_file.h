// Case files: a job in TOML, and what its pictures must be. docs/testing.md has the format.
#pragma once

#include <filesystem>

#include "core/difference.h"
#include "core/job.h"
#include "inspect/check.h"

namespace softshade {

inline constexpr int kCaseVersion = 1;

// Either the levels of a pixel, or the value of an expression.
struct Expectation {
  std::optional<Pixel> pixel;
  std::string expression;
  Numbers value;
  double tolerance = 0;
  int line = 0;
};

// The job with one choice from each list of a sweep.
struct Variation {
  std::string label;  // "progress=0.5,time=1", or empty if nothing is swept.
  Job job;
};

struct CaseFile {
  std::filesystem::path path;
  Job job;
  std::vector<Variation> variations;
  std::filesystem::path golden;  // Empty if the case has only expectations.
  Tolerance tolerance{0, 0};
  std::filesystem::path mask;
  std::vector<Expectation> expectations;
};

// Nothing if the TOML is some other program's.
std::optional<CaseFile> ParseCase(const std::filesystem::path& path, std::string_view text);
CaseFile ReadCase(const std::filesystem::path& path);

// A case file for `job`, with its paths relative to `path`.
std::string CaseText(const Job& job, const std::filesystem::path& path);

}  // namespace softshade
