#pragma once

#include "core/difference.h"
#include "core/job.h"

namespace softshade {

struct TraceStep {
  std::string file;
  int line = 0;
  std::string code;  // The line itself.
  std::string what;  // "uv = (0.5, 0.25)"
};

struct Trace {
  std::vector<TraceStep> steps;
  int64_t left_out = 0;         // Steps past the limit.
  bool is_covered = false;      // Some draw has the pixel.
  std::array<int, 4> levels{};  // What ends up in the picture.
};

// One pixel's way through the job's shaders, in its first frame: each assignment, branch and fetch.
Trace TracePixel(const Job& job, Pixel pixel, size_t most_steps);

}  // namespace softshade
