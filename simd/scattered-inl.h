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

#include <cstring>

#include "simd/filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

template <class Format>
class ScatteredRead {
 public:
  HWY_NOINLINE void Run(const ImageView& image, Axis across, Axis down, const F* u, const F* v,
                        Blocks blocks, const Sink<Format>& out) {
    // Copies, which the stores below cannot be taken to change.
    const ImageView level = image;
    const Sink<Format> sink = out;
    const ptrdiff_t pitch = level.stride / 4;
    const bool is_plain =
        across.linear && across.offset == 0 && down.offset == 0 && across.wrap == Wrap::kClamp;
    const Ways ways =
        is_plain ? Plan(level, {}, {}, u, v, blocks) : Plan(level, across, down, u, v, blocks);
    const Blocks paired = blocks & ~ways.windows & ~ways.seams;
    for (int plane = 0; plane < Format::kPlanes; ++plane) {
      if (!sink.Reads(plane)) continue;
      const uint32_t* const top = level.Pixels(0) + ptrdiff_t{plane} * level.width;
      for (const int b : Each(paired)) CopyPairs(top, top + pitch, b);
      for (const int b : Each(ways.windows))
        sink.Put(b, plane, Down(b, FromWindows(top, b), FromWindows(top + pitch, b)));
      for (const int b : Each(paired))
        sink.Put(b, plane, Down(b, FromPairs(pairs_[b].top, b), FromPairs(pairs_[b].bottom, b)));
      for (const int b : Each(ways.seams)) {
        const Between x = Locate(u[b], level.width, across);
        const Between y = Locate(v[b], level.height, down);
        const auto words = static_cast<uint32_t>(pitch);
        sink.Put(b, plane,
                 Format::Blend(FromGathers(top, y.first * words, x),
                               FromGathers(top, y.second * words, x), y.weight));
      }
    }
  }

 private:
  using Value = typename Format::Value;

  struct Ways {
    Blocks windows = 0;
    // Some pixel's texels are not side by side: across a repeat, or in a 1-texel axis.
    Blocks seams = 0;
  };

  struct Footprint {
    HWY_ALIGN uint32_t offsets[kBlockPixels];  // Of the top left texels, in words from the first.
    I weight_x;
    I weight_y;
    I in_window;
  };

  struct Pairs {
    HWY_ALIGN uint32_t top[2 * kBlockPixels];
    HWY_ALIGN uint32_t bottom[2 * kBlockPixels];
  };

  SOFTSHADE_INLINE Ways Plan(const ImageView& level, Axis across, Axis down, const F* u, const F* v,
                             Blocks blocks) {
    if (level.width == 1 || level.height == 1) return {0, blocks};
    Ways ways;
    const bool has_windows = kLanes > 1 && level.width > kLanes;
    for (const int b : Each(blocks)) {
      const Between x = LocatePair(u[b], level.width, across);
      const Between y = LocatePair(v[b], level.height, down);
      Footprint& foot = feet_[b];
      const I row = y.first * static_cast<uint32_t>(level.stride / 4);
      Store(row + x.first, foot.offsets);
      foot.weight_x = x.weight;
      foot.weight_y = y.weight;
      if (across.wrap == Wrap::kRepeat) ways.seams |= BitIf(Any(UMin(x.second, y.second) == 0U), b);
      // A window starts at the lower end of its vector, or earlier if it would pass the row's end.
      const I start = UMin(UMin(First(x.first), Last(x.first)),
                           static_cast<uint32_t>(level.width - kLanes - 1));
      const I in_window = foot.in_window = x.first - start;
      ways.windows |=
          BitIf(All(((in_window & ~uint32_t{kLanes - 1}) | (y.first ^ First(y.first))) == 0U), b);
    }
    return {has_windows ? ways.windows & ~ways.seams : 0, ways.seams};
  }

  template <uint32_t kLane>
  static SOFTSHADE_INLINE WordVector Lane(WordVector x) {
    return hn::TableLookupLanes(x, hn::IndicesFromVec(Words(), vectors::Splat(kLane)));
  }
  static SOFTSHADE_INLINE I First(I a) { return {SOFTSHADE_EACH(SOFTSHADE_OF_A, Lane<0>)}; }
  static SOFTSHADE_INLINE I Last(I a) { return {SOFTSHADE_EACH(SOFTSHADE_OF_A, Lane<kLanes - 1>)}; }

  SOFTSHADE_INLINE void CopyPairs(const uint32_t* top, const uint32_t* bottom, int b) {
    const uint32_t* const offsets = feet_[b].offsets;
    Pairs& pairs = pairs_[b];
    HWY_UNROLL(32)
    for (ptrdiff_t i = 0; i < kBlockPixels; ++i) {
      const auto offset = static_cast<int32_t>(offsets[i]);
      std::memcpy(pairs.top + 2 * i, top + offset, 8);
      std::memcpy(pairs.bottom + 2 * i, bottom + offset, 8);
    }
  }

  SOFTSHADE_INLINE Value FromPairs(const uint32_t* pairs, int b) const {
#define SOFTSHADE_PICK(i, pick) \
  pick(hn::Load(Words(), pairs + 2 * (i)*kLanes), hn::Load(Words(), pairs + (2 * (i) + 1) * kLanes))
    return Format::Across({SOFTSHADE_EACH(SOFTSHADE_PICK, portable::Evens)},
                          {SOFTSHADE_EACH(SOFTSHADE_PICK, portable::Odds)}, feet_[b].weight_x);
  }

  SOFTSHADE_INLINE Value FromWindows(const uint32_t* words, int b) const {
    const Footprint& foot = feet_[b];
#define SOFTSHADE_WINDOW(i, shift)                                                               \
  Window(words +                                                                                 \
             static_cast<int32_t>(foot.offsets[(i)*kLanes] - hn::GetLane(foot.in_window.v[i])) + \
             (shift),                                                                            \
         foot.in_window.v[i])
    return Format::Across({SOFTSHADE_EACH(SOFTSHADE_WINDOW, 0)},
                          {SOFTSHADE_EACH(SOFTSHADE_WINDOW, 1)}, foot.weight_x);
  }

  static SOFTSHADE_INLINE Value FromGathers(const uint32_t* words, I row, const Between& x) {
    return Format::Across(Gather(words, row + x.first), Gather(words, row + x.second), x.weight);
  }

  // On the last row the weight is 256, which Blend does not take.
  SOFTSHADE_INLINE Value Down(int b, const Value& top, const Value& bottom) const {
    const I weight = feet_[b].weight_y;
    return Format::Choose(weight == 256U, bottom, Format::Blend(top, bottom, weight));
  }

  PerBlock<Footprint> feet_;
  PerBlock<Pairs> pairs_;
};

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
