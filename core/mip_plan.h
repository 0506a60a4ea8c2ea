// The weights that make one mip level from the one before. Both CPU engines apply them, in this
// order: blend two source rows for each new row, filter across, filter down.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/surface.h"

namespace softshade {

struct MipPlan {
  // Across, tap t of new column x reads source column 2x + t - kReach, clamped.
  static constexpr int kReach = 3;
  static constexpr int kTaps = 9;
  static constexpr int kPadding = 64;

  struct RowPair {
    int first;
    int second;
    uint32_t weight;  // Of the second, in 256ths.
  };

  MipPlan(Size source, Size level, MipFilter filter);

  std::vector<RowPair> rows;
  // across[t][x], in 65536ths. The weights of a column sum to 65536, and none is that large. For
  // vector code, each is in both halves of its word, and kPadding zeros follow the last column.
  std::array<std::vector<uint32_t>, kTaps> across;
  // Taps outside this range have no weight in any column.
  int first_tap = kTaps;
  int end_tap = 0;
  // Likewise, centred on the new row and clamped. Empty if there is no filtering down.
  std::vector<uint32_t> down;
};

// The Gaussian weights of Godot's blur shaders, from the centre outwards.
std::vector<double> WeightsAcross(MipFilter filter);
std::vector<double> WeightsDown(MipFilter filter);

}  // namespace softshade
