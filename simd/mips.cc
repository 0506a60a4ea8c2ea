// The twin of ref/mips.cc. Each new row is filtered across once, into a ring of rows that the
// filter down then reads. Here a block is simply two vectors' worth of one row.
#include <algorithm>
#include <vector>

#include "simd/library.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/mips.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "simd/dispatch.h"
#include "simd/filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {
namespace {

// 8-bit texels are filtered as two rows of words: red and blue, then green and alpha.
struct ByteRows {
  static constexpr int kParts = 2;
  static constexpr int kPlanes = 1;
  static SOFTSHADE_INLINE void Split(I first, I second, uint32_t weight, I* parts) {
    const Texel texel = Bytes::Across(first, second, weight);
    parts[0] = texel.red_blue;
    parts[1] = texel.green_alpha;
  }
  static SOFTSHADE_INLINE I Add(I sum, I value, I weight) {
    return sum + MulHighHalves(value, weight);
  }
  static SOFTSHADE_INLINE I Join(const I* parts) { return Pack({parts[0], parts[1]}); }
};

struct FloatRows {
  static constexpr int kParts = 1;
  static constexpr int kPlanes = 4;
  static SOFTSHADE_INLINE void Split(I first, I second, uint32_t weight, I* parts) {
    parts[0] = Bits(BlendTexels(FromBits(first), FromBits(second), weight));
  }
  static SOFTSHADE_INLINE I Add(I sum, I value, I weight) {
    return Bits(FromBits(sum) + WeighTexel(FromBits(value), weight & 0xffffU));
  }
  static SOFTSHADE_INLINE I Join(const I* parts) { return Bits(Canonical(FromBits(parts[0]))); }
};

template <class Rows>
class LevelBuilder {
 public:
  LevelBuilder(const ImageView& source, const ImageView& level, const MipPlan& plan)
      : source_(source),
        level_(level),
        plan_(plan),
        width_((level.width + kBlockPixels) / kBlockPixels * kBlockPixels),
        stride_(width_ + 2 * kMargin),
        storage_(new uint32_t[static_cast<size_t>(stride_ * Rows::kParts * (2 + kRing))]()) {}

  void Run(int plane, int first, int end) {
    const int reach = static_cast<int>(plan_.down.size()) / 2;
    for (int y = first, next = std::max(first - reach, 0); y < end; ++y) {
      for (; next <= std::min(y + reach, level_.height - 1); ++next) {
        BlendRows(plane, plan_.rows[static_cast<size_t>(next)]);
        FilterAcross(next);
      }
      FilterDown(plane, y, reach);
    }
  }

 private:
  static constexpr int kParts = Rows::kParts;
  using Parts = I[size_t{kParts}];
  static constexpr int kRing = 8;
  static constexpr int kMargin = HWY_MAX(kBlockPixels, 4);

  // The even source columns are row 0, the odd ones row 1, and the ring follows.
  uint32_t* Buffer(int row, int part) const {
    return storage_.get() + (row * kParts + part) * stride_ + kMargin;
  }
  uint32_t* Ring(int y, int part) const { return Buffer(2 + y % kRing, part); }

  // Two blocks of a source row, with the last texel repeated past its end.
  SOFTSHADE_INLINE void LoadSource(const uint32_t* row, ptrdiff_t x, I& even, I& odd) const {
    uint32_t padded[2 * kBlockPixels];
    const uint32_t* words = row + x;
    if (x + 2 * kBlockPixels > source_.width) {
      for (ptrdiff_t i = 0; i < 2 * kBlockPixels; ++i)
        padded[i] = row[std::min<ptrdiff_t>(x + i, source_.width - 1)];
      words = padded;
    }
#define SOFTSHADE_ALTERNATE(i, pick)               \
  pick(hn::LoadU(Words(), words + 2 * (i)*kLanes), \
       hn::LoadU(Words(), words + (2 * (i) + 1) * kLanes))
    even = {SOFTSHADE_EACH(SOFTSHADE_ALTERNATE, portable::Evens)};
    odd = {SOFTSHADE_EACH(SOFTSHADE_ALTERNATE, portable::Odds)};
  }

  void BlendRows(int plane, const MipPlan::RowPair& rows) const {
    const uint32_t* const first = source_.Pixels(rows.first) + ptrdiff_t{plane} * source_.width;
    const uint32_t* const second = source_.Pixels(rows.second) + ptrdiff_t{plane} * source_.width;
    for (ptrdiff_t x = 0; x < width_; x += kBlockPixels) {
      I a[2];
      I b[2];
      LoadSource(first, 2 * x, a[0], a[1]);
      LoadSource(second, 2 * x, b[0], b[1]);
      HWY_UNROLL(2)
      for (int parity = 0; parity < 2; ++parity) {
        Parts parts;
        Rows::Split(a[parity], b[parity], rows.weight, parts);
        for (int part = 0; part < kParts; ++part) Store(parts[part], Buffer(parity, part) + x);
      }
    }
    for (int part = 0; part < kParts; ++part) {
      for (int parity = 0; parity < 2; ++parity) {
        std::fill_n(Buffer(parity, part) - 2, 2, Buffer(0, part)[0]);
        std::fill_n(Buffer(parity, part) + width_, 3, Buffer(1, part)[width_ - 1]);
      }
    }
  }

  void FilterAcross(int y) const {
    for (ptrdiff_t x = 0; x < width_; x += kBlockPixels) {
      Parts sums;
      for (I& sum : sums) sum = 0U;
      for (int tap = plan_.first_tap; tap < plan_.end_tap; ++tap) {
        const I weight = Load(plan_.across[static_cast<size_t>(tap)].data() + x);
        const int column = tap - MipPlan::kReach;
        for (int part = 0; part < kParts; ++part) {
          sums[part] =
              Rows::Add(sums[part], Load(Buffer(column & 1, part) + x + (column >> 1)), weight);
        }
      }
      for (int part = 0; part < kParts; ++part) Store(sums[part], Ring(y, part) + x);
    }
  }

  void FilterDown(int plane, int y, int reach) const {
    const int taps = static_cast<int>(plan_.down.size());
    const uint32_t* rows[kRing] = {};
    for (int tap = 0; tap <= 2 * reach; ++tap)
      rows[tap] = Ring(std::clamp(y + tap - reach, 0, level_.height - 1), 0);
    uint32_t* const out = level_.Pixels(y) + ptrdiff_t{plane} * level_.width;
    for (ptrdiff_t x = 0; x < level_.width; x += kBlockPixels) {
      Parts sums;
      for (int part = 0; part < kParts; ++part)
        sums[part] = taps == 0 ? Load(rows[0] + part * stride_ + x) : I(0U);
      for (int tap = 0; tap < taps; ++tap) {
        const I weight = plan_.down[static_cast<size_t>(tap)];
        for (int part = 0; part < kParts; ++part)
          sums[part] = Rows::Add(sums[part], Load(rows[tap] + part * stride_ + x), weight);
      }
      if (x + kBlockPixels <= level_.width) {
        Store(Rows::Join(sums), out + x);
      } else {
        uint32_t last[kBlockPixels];
        Store(Rows::Join(sums), last);
        std::copy_n(last, level_.width - x, out + x);
      }
    }
  }

  const ImageView source_;
  const ImageView level_;
  const MipPlan& plan_;
  const ptrdiff_t width_;  // In whole blocks, and past the middle of an odd source's last column.
  const ptrdiff_t stride_;
  std::unique_ptr<uint32_t[]> storage_;
};

template <class Rows>
void Build(const ImageView& source, const ImageView& level, const MipPlan& plan, int first,
           int end) {
  LevelBuilder<Rows> builder(source, level, plan);
  for (int plane = 0; plane < Rows::kPlanes; ++plane) builder.Run(plane, first, end);
}

}  // namespace

void BuildRows(const ImageView& source, const ImageView& level, const MipPlan& plan, int first,
               int end) {
  (source.format == Format::kFloat ? Build<FloatRows> : Build<ByteRows>)(source, level, plan, first,
                                                                         end);
}

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace softshade::simd {

HWY_EXPORT(BuildRows);

void BuildMipRows(int64_t target, const ImageView& source, const ImageView& level,
                  const MipPlan& plan, int first, int end) {
  SOFTSHADE_DISPATCH(target, BuildRows)(source, level, plan, first, end);
}

}  // namespace softshade::simd
#endif
