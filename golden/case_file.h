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

// One list of a sweep: for "size", "time", or a parameter of the top layer.
struct Sweep {
  std::string name;
  bool is_parameter = false;
  std::vector<Numbers> choices;
};

struct CaseFile {
  std::filesystem::path path;
  Job job;
  std::vector<Sweep> sweeps;
  std::filesystem::path golden;  // Empty if the case has only expectations.
  Tolerance tolerance{0, 0};
  std::filesystem::path mask;
  std::vector<Expectation> expectations;

  // A variation is the job with one choice from each list. The last list changes fastest.
  size_t CountVariations() const;
  std::string LabelOf(size_t variation) const;  // "progress=0.5,time=1"
  Job JobOf(size_t variation) const;
};

// Nothing if the TOML is some other program's.
std::optional<CaseFile> ParseCase(const std::filesystem::path& path, std::string_view text);
CaseFile ReadCase(const std::filesystem::path& path);

// A case file for `job`, with its paths relative to `path`.
std::string CaseText(const Job& job, const std::filesystem::path& path);

}  // namespace softshade
