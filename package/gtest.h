#pragma once

#include <gmock/gmock.h>

#include "golden/match.h"
#include "softshade.h"

namespace softshade {

// EXPECT_THAT(renderer.Render(), MatchesGolden("goldens/fade.png"));
// With SOFTSHADE_UPDATE=1 in the environment, it writes the golden instead of failing.
MATCHER_P2(MatchesGolden, golden, levels, "") {
  const std::optional<std::string> why = WhyNotGolden(arg, golden, levels);
  if (why) *result_listener << *why;
  return !why;
}

inline auto MatchesGolden(const std::filesystem::path& golden) { return MatchesGolden(golden, 0); }

inline void PrintTo(const Image& image, std::ostream* out) {
  *out << "a " << image.size().width << "x" << image.size().height << " image";
}

}  // namespace softshade
