#pragma once

#include "shader/ir/program.h"

namespace softshade::ir {

// Both ends are included.
struct Interval {
  int first = 0;
  int last = 0;
};

// The instructions over which each value needs a place to live.
PerValue<Interval> Lifetimes(const Program& program);

// Gives each interval a slot, reusing those of intervals that have ended. Slots count from 0.
std::vector<int> AssignSlots(const std::vector<Interval>& intervals);

}  // namespace softshade::ir
