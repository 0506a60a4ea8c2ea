#pragma once

#include <vector>

#include "core/job.h"

namespace softshade {

// Maps 0..1 to 0..1. kOutBack passes 1 on the way.
float Ease(Easing easing, float t);

// The value at `time`. Before the first keyframe and after the last it holds still.
Numbers ValueAt(const std::vector<Keyframe>& keyframes, double time);

}  // namespace softshade
