#pragma once

#include "core/job.h"

namespace softshade {

struct Evaluation {
  std::string type;  // As GLSL names it.
  Numbers value;

  bool IsFloat() const { return type[0] == 'f' || type[0] == 'v' || type[0] == 'm'; }
  std::string Text() const;
};

// The value of a GLSL expression at the end of the shader's file, with the job's uniforms and
// inputs.
Evaluation Evaluate(const Job& job, const std::string& expression);

}  // namespace softshade
