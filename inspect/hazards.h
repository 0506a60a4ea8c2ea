// The places where GLSL lets GPUs differ, and what another GPU might give there.
#pragma once

#include <optional>

#include "inspect/probing_engine.h"

namespace softshade {

// In order of precedence: on one line, a cause hides the NaN that it leads to.
enum class Rule : uint8_t {
  kDomain,
  kDivisionByZero,
  kNan,
  kInfinity,
  kNegativeRemainder,
  kUnsetRead,
  kIndex,
  kDivergentDerivative,
  kSinPrecision,
  kSmoothstepEdges,
  kEndpoints,
};

std::string_view NameOf(Rule rule);

// Whether an instruction can be a hazard at all.
bool MayBeHazard(const Sight& sight);

// The rule that the instruction breaks in this lane, if any.
std::optional<Rule> HazardAt(const Sight& sight, int lane);

// Three choices show every rule. Only kSinPrecision has more, each with a different error.
inline constexpr int kAlternatives = 3;

// The bits that some other GPU might give in this lane.
uint32_t Alternative(Rule rule, const Sight& sight, int lane, int choice);

// Changes the instruction's value by as much as a driver may: by fusing or reordering arithmetic,
// by interpolating gl_FragCoord, or with rough inverse trigonometry. Each `attempt` differs.
void RoundDifferently(const Sight& sight, uint32_t attempt);

struct HazardText {
  std::string message;
  Numbers operands;
};
HazardText Describe(Rule rule, const Sight& sight, int lane);

}  // namespace softshade
