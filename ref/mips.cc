#include "ref/mips.h"

#include <algorithm>

#include "core/mip_plan.h"
#include "core/parallel.h"
#include "shader/ir/scalar.h"

namespace softshade::ref {
namespace {

// 8-bit texels are filtered as levels with 8 fraction bits.
struct Bytes {
  using Value = uint32_t;
  static Value Read(const ImageView& image, const MipPlan::RowPair& rows, int x, int c) {
    return image.Row(rows.first)[4 * x + c] * (256 - rows.weight) +
           image.Row(rows.second)[4 * x + c] * rows.weight;
  }
  static Value Weigh(Value value, uint32_t weight) { return value * (weight >> 16) >> 16; }
  static void Write(const ImageView& image, int x, int y, int c, Value value) {
    image.Row(y)[4 * x + c] = static_cast<uint8_t>((value + 128) >> 8);
  }
};

struct Floats {
  using Value = float;
  static Value Read(const ImageView& image, const MipPlan::RowPair& rows, int x, int c) {
    return scalar::BlendTexels(image.Plane(rows.first, c)[x], image.Plane(rows.second, c)[x],
                               rows.weight);
  }
  static Value Weigh(Value value, uint32_t weight) {
    return scalar::WeighTexel(value, weight >> 16);
  }
  static void Write(const ImageView& image, int x, int y, int c, Value value) {
    image.Plane(y, c)[x] = scalar::Canonical(value);
  }
};

template <class Texels>
void Build(const ImageView& source, const ImageView& level, const MipPlan& plan, int threads) {
  using Value = typename Texels::Value;
  std::vector<std::vector<Value>> across(static_cast<size_t>(level.height));
  ParallelFor(level.height, threads, [&](int y, int /*worker*/) {
    for (int x = 0; x < level.width; ++x) {
      for (int c = 0; c < 4; ++c) {
        Value sum = 0;
        for (int t = plan.first_tap; t < plan.end_tap; ++t) {
          const int column = std::clamp(2 * x + t - MipPlan::kReach, 0, source.width - 1);
          sum += Texels::Weigh(Texels::Read(source, plan.rows[static_cast<size_t>(y)], column, c),
                               plan.across[static_cast<size_t>(t)][static_cast<size_t>(x)]);
        }
        across[static_cast<size_t>(y)].push_back(sum);
      }
    }
  });
  const int reach = static_cast<int>(plan.down.size()) / 2;
  ParallelFor(level.height, threads, [&](int y, int /*worker*/) {
    for (int i = 0; i < 4 * level.width; ++i) {
      const auto at = [&](int row) {
        return across[static_cast<size_t>(std::clamp(row, 0, level.height - 1))]
                     [static_cast<size_t>(i)];
      };
      Value sum = plan.down.empty() ? at(y) : 0;
      for (int row = y - reach; const uint32_t weight : plan.down)
        sum += Texels::Weigh(at(row++), weight);
      Texels::Write(level, i / 4, y, i % 4, sum);
    }
  });
}

}  // namespace

void BuildLevel(const ImageView& source, const ImageView& level, MipFilter filter, int threads) {
  const MipPlan plan(source.size(), level.size(), filter);
  (source.format == Format::kFloat ? Build<Floats> : Build<Bytes>)(source, level, plan, threads);
}

}  // namespace softshade::ref
