#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace softshade::simd {

// The Highway targets that this build has and this CPU can run, best first.
std::vector<int64_t> Targets();

std::string TargetName(int64_t target);

// An empty name means the best. Throws for one that is unknown, or that this machine cannot run.
int64_t TargetNamed(const std::string& name);

}  // namespace softshade::simd
