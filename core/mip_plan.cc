#include "core/mip_plan.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace softshade {
namespace {

constexpr uint32_t kBothHalves = 0x10001;

// Rounds weights to 65536ths that sum to exactly 65536, so that a flat colour stays as it is.
void Quantise(std::span<const double> weights, std::span<uint32_t> out) {
  double total = 0;
  for (const double weight : weights) total += weight;
  double sum = 0;
  int given = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    sum += weights[i];
    const int due = static_cast<int>(std::lround(sum / total * 65536));
    out[i] = static_cast<uint32_t>((due - given) & 0xffff) * kBothHalves;
    given = due;
  }
}

// The middle of new texel `index`, measured in source texels from the middle of the first.
double Centre(int index, int source, int level) { return (index + 0.5) * source / level - 0.5; }

std::array<uint32_t, MipPlan::kTaps> ColumnWeights(int x, int source, int level,
                                                   const std::vector<double>& gaussian) {
  std::array<double, MipPlan::kTaps> taps{};
  if (source == 1) {
    taps[MipPlan::kReach] = taps[MipPlan::kReach + 1] = 1;  // Both clamp to the one column.
  } else {
    const int reach = static_cast<int>(gaussian.size()) - 1;
    for (int k = -reach; k <= reach; ++k) {
      // Bilinear reads half a new texel apart.
      const double at =
          std::clamp(Centre(x, source, level) + 0.5 * k * source / level, 0.0, source - 1.0);
      const int left = std::min(static_cast<int>(at), source - 2);
      const double weight = gaussian[static_cast<size_t>(std::abs(k))];
      const auto tap = static_cast<size_t>(left - 2 * x + MipPlan::kReach);
      taps.at(tap) += weight * (1 - (at - left));
      taps.at(tap + 1) += weight * (at - left);
    }
  }
  std::array<uint32_t, MipPlan::kTaps> weights{};
  Quantise(taps, weights);
  // A box that falls on one texel has a weight of 65536, which wrapped to 0.
  if (weights == decltype(weights){}) {
    const auto tap = static_cast<size_t>(std::max_element(taps.begin(), taps.end()) - taps.begin());
    weights[tap] = 65535 * kBothHalves;
    weights[tap + 1] = kBothHalves;
  }
  return weights;
}

}  // namespace

std::vector<double> WeightsAcross(MipFilter filter) {
  if (filter == MipFilter::kBox) return {1};
  return {0.214607, 0.189879, 0.131514, 0.071303};
}

std::vector<double> WeightsDown(MipFilter filter) {
  if (filter == MipFilter::kGaussian3) return {0.38774, 0.24477, 0.06136};
  return WeightsAcross(filter);
}

MipPlan::MipPlan(Size source, Size level, MipFilter filter) {
  for (int y = 0; y < level.height; ++y) {
    const int fixed = static_cast<int>(std::lround(Centre(y, source.height, level.height) * 256));
    rows.push_back({fixed >> 8, std::min((fixed >> 8) + 1, source.height - 1),
                    static_cast<uint32_t>(fixed & 255)});
  }

  const std::vector<double> gaussian = WeightsAcross(filter);
  for (auto& tap : across) tap.resize(static_cast<size_t>(level.width) + kPadding);
  std::array<uint32_t, kTaps> weights{};
  for (int x = 0; x < level.width; ++x) {
    // An even width gives every column away from the edges the same weights.
    const bool repeats = source.width == 2 * level.width && x > kReach && x < level.width - kReach;
    if (!repeats) weights = ColumnWeights(x, source.width, level.width, gaussian);
    for (int t = 0; t < kTaps; ++t) {
      const uint32_t weight = weights[static_cast<size_t>(t)];
      across[static_cast<size_t>(t)][static_cast<size_t>(x)] = weight;
      if (weight == 0) continue;
      first_tap = std::min(first_tap, t);
      end_tap = std::max(end_tap, t + 1);
    }
  }

  const std::vector<double> half = WeightsDown(filter);
  if (half.size() == 1) return;
  std::vector<double> whole(half.rbegin(), half.rend());
  whole.insert(whole.end(), half.begin() + 1, half.end());
  down.resize(whole.size());
  Quantise(whole, down);
}

}  // namespace softshade
