// Bilinear filtering of one level at any coordinates.
//
// Hardware gathers are slow, so there are two ways round them. Where a vector's texels lie close
// together in one row, they are shuffled out of whole vectors. Elsewhere each pixel's left and
// right texels are copied as one 64-bit word, in a scalar loop over the whole span.
#if defined(SOFTSHADE_SIMD_SCATTERED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFTSHADE_SIMD_SCATTERED_INL_H
#undef SOFTSHADE_SIMD_SCATTERED_INL_H
#else
#define SOFTSHADE_SIMD_SCATTERED_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "simd/filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

template <class Format>
class ScatteredRead {
 public:
  HWY_NOINLINE void Run(const ImageView& level, Axis across, Axis down, const F* u, const F* v, Blocks blocks, Sink<Format> sink) {
    windows_ = seams_ = 0;
    const int width = level.width;
    const int height = level.height;
    const auto pitch = static_cast<uint32_t>(level.stride / 4);
    for (const int b : Each(blocks)) Plan(b, LocatePair(u[b], width, across), Locate(v[b], height, down), width, pitch, across.wrap);
    const Blocks paired = blocks & ~windows_ & ~seams_;
    for (int plane = 0; plane < Format::kPlanes; ++plane) {
      if (!sink.Reads(plane)) continue;
      const uint32_t* const words = level.Pixels(0) + ptrdiff_t{plane} * width;
      for (const int b : Each(paired)) CopyPairs(words, b);
      for (const int b : Each(windows_)) sink.Put(b, plane, FromWindows(words, b));
      for (const int b : Each(seams_)) sink.Put(b, plane, FromGathers(words, b));
      for (const int b : Each(paired)) sink.Put(b, plane, FromPairs(b));
    }
  }

 private:
  using Value = typename Format::Value;

  struct Footprint {
    HWY_ALIGN uint32_t top[kBlockPixels];  // Of the left texels, in words from the first.
    HWY_ALIGN uint32_t bottom[kBlockPixels];
    I weight_x;
    I weight_y;
    I step;  // For a window, the place in it; at a seam, from the left texel to the right.
  };

  struct Pairs {
    HWY_ALIGN uint32_t top[2 * kBlockPixels];
    HWY_ALIGN uint32_t bottom[2 * kBlockPixels];
  };

  SOFTSHADE_INLINE void Plan(int b, const Between& x, const Between& y, int width, uint32_t pitch, Wrap wrap) {
    Footprint& foot = feet_[b];
    const I top = y.first * pitch + x.first;
    Store(top, foot.top);
    Store(y.second * pitch + x.first, foot.bottom);
    foot.weight_x = x.weight;
    foot.weight_y = y.weight;
    if (HWY_UNLIKELY(width == 1 || (wrap == Wrap::kRepeat && Any(x.second == 0U)))) {
      foot.step = x.second - x.first;
      seams_ |= Bit(b);
      return;
    }
    if (kLanes == 1 || width <= kLanes) return;
    // A window starts at the lower end of its vector, or earlier if it would pass the row's end.
    const I start = UMin(UMin(First(x.first), Last(x.first)), static_cast<uint32_t>(width - kLanes - 1));
    foot.step = x.first - start;
    windows_ |= BitIf(All(And(ULess(foot.step, uint32_t{kLanes}), y.first == First(y.first))), b);
  }

  template <uint32_t kLane>
  static SOFTSHADE_INLINE WordVector Lane(WordVector x) {
    return hn::TableLookupLanes(x, hn::IndicesFromVec(Words(), vectors::Splat(kLane)));
  }
  static SOFTSHADE_INLINE I First(I a) { return {SOFTSHADE_EACH(SOFTSHADE_OF_A, Lane<0>)}; }
  static SOFTSHADE_INLINE I Last(I a) { return {SOFTSHADE_EACH(SOFTSHADE_OF_A, Lane<kLanes - 1>)}; }

  static SOFTSHADE_INLINE const uint32_t* At(const uint32_t* words, uint32_t offset) { return words + static_cast<int32_t>(offset); }

  SOFTSHADE_INLINE void CopyPairs(const uint32_t* words, int b) {
    const Footprint& foot = feet_[b];
    Pairs& pairs = pairs_[b];
    HWY_UNROLL(8)
    for (ptrdiff_t i = 0; i < kBlockPixels; ++i) {
      std::memcpy(pairs.top + 2 * i, At(words, foot.top[i]), 8);
      std::memcpy(pairs.bottom + 2 * i, At(words, foot.bottom[i]), 8);
    }
  }

  static SOFTSHADE_INLINE Value AcrossPairs(const uint32_t* pairs, I weight) {
#define SOFTSHADE_PICK(i, pick) pick(hn::Load(Words(), pairs + 2 * (i) * kLanes), hn::Load(Words(), pairs + (2 * (i) + 1) * kLanes))
    return Format::Across({SOFTSHADE_EACH(SOFTSHADE_PICK, portable::Evens)}, {SOFTSHADE_EACH(SOFTSHADE_PICK, portable::Odds)}, weight);
  }

  SOFTSHADE_INLINE Value FromPairs(int b) const {
    const Footprint& foot = feet_[b];
    return Format::Blend(AcrossPairs(pairs_[b].top, foot.weight_x), AcrossPairs(pairs_[b].bottom, foot.weight_x), foot.weight_y);
  }

  static SOFTSHADE_INLINE Value AcrossWindows(const uint32_t* words, const uint32_t* offsets, const Footprint& foot) {
#define SOFTSHADE_WINDOW(i, shift) Window(At(words, offsets[(i) * kLanes] - hn::GetLane(foot.step.v[i])) + (shift), foot.step.v[i])
    return Format::Across({SOFTSHADE_EACH(SOFTSHADE_WINDOW, 0)}, {SOFTSHADE_EACH(SOFTSHADE_WINDOW, 1)}, foot.weight_x);
  }

  SOFTSHADE_INLINE Value FromWindows(const uint32_t* words, int b) const {
    const Footprint& foot = feet_[b];
    return Format::Blend(AcrossWindows(words, foot.top, foot), AcrossWindows(words, foot.bottom, foot), foot.weight_y);
  }

  static SOFTSHADE_INLINE Value AcrossGathers(const uint32_t* words, I left, const Footprint& foot) {
    return Format::Across(Gather(words, left), Gather(words, left + foot.step), foot.weight_x);
  }

  SOFTSHADE_INLINE Value FromGathers(const uint32_t* words, int b) const {
    const Footprint& foot = feet_[b];
    return Format::Blend(AcrossGathers(words, Load(foot.top), foot), AcrossGathers(words, Load(foot.bottom), foot), foot.weight_y);
  }

  PerBlock<Footprint> feet_;
  PerBlock<Pairs> pairs_;
  Blocks windows_;
  Blocks seams_;
};

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
