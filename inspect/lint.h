#pragma once

#include "inspect/hazards.h"
#include "render/scene.h"

namespace softshade {

struct Finding {
  Rule rule = Rule::kNan;
  std::string file;
  int line = 0;
  std::string code;  // The line itself.
  HazardText text;
  int frame = 0;
  Pixel first;
  int64_t count = 0;
  Difference pixels;  // How far each may be off on another GPU.
  bool silenced = false;

  // A note does not fail a run.
  bool IsNote() const { return rule == Rule::kSmoothstepEdges; }
};

struct LintResult {
  Image picture;  // Of the first frame.
  std::vector<Finding> findings;
};

// Finds what will differ between GPUs. Each hazard that the shader meets is tried again with the
// values that another GPU might give, and is reported only if that changes the picture. Missing
// inputs get stand-ins.
LintResult Lint(const Job& job, int threads);

// The same for the hazards of one frame, but trying harder to find every pixel that each can
// change.
std::vector<Finding> LintFrame(const Job& job, int frame, int threads);

// The pixels that RoundDifferently can change: those exactly on an edge, or made by a hash.
Difference RoundingSensitive(const Job& job, int frame, int threads);

}  // namespace softshade
