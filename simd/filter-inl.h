// What the fetchers share: finding texels, loading neighbours without gathers, and blending them.
#if defined(SOFTSHADE_SIMD_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFTSHADE_SIMD_FILTER_INL_H
#undef SOFTSHADE_SIMD_FILTER_INL_H
#else
#define SOFTSHADE_SIMD_FILTER_INL_H
#endif

#include "core/image.h"
#include "core/sampler.h"
#include "simd/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

// How one fetch reads along one axis.
struct Axis {
  bool linear = true;
  Wrap wrap = Wrap::kClamp;
  int offset = 0;
};

// The two texels that a coordinate falls between, and the weight of the second in 256ths.
struct Between {
  I first;
  I second;
  I weight;
};

SOFTSHADE_INLINE I Position(F u, int size, const Axis& axis) {
  const auto texels = static_cast<float>(size);
  if (axis.offset != 0) u = u + static_cast<float>(axis.offset) / texels;
  return TexelPosition(u, texels, axis.linear, axis.wrap == Wrap::kRepeat,
                       axis.wrap == Wrap::kMirror);
}

SOFTSHADE_INLINE Between Locate(F u, int size, const Axis& axis) {
  const I position = Position(u, size, axis);
  const I last = static_cast<uint32_t>(size - 1);
  const I first = Shr(position, 8U);
  if (axis.wrap != Wrap::kRepeat) return {first, UMin(first + 1U, last), position & 255U};
  const I wrapped = UMin(first, last);  // -1 is a large number here.
  return {wrapped, Select(wrapped == last, I(0U), wrapped + 1U), position & 255U};
}

// The same, except that the last texel is the second of a pair, with a weight of 256. Then
// `second` is `first + 1` everywhere but across the seam of a repeat, or if the size is 1.
SOFTSHADE_INLINE Between LocatePair(F u, int size, const Axis& axis) {
  if (size == 1) return {0U, 0U, Position(u, size, axis) & 255U};
  if (axis.wrap == Wrap::kRepeat) {
    const Between x = Locate(u, size, axis);
    const M is_last = And(x.second == 0U, x.weight == 0U);
    return {Select(is_last, x.first - 1U, x.first), Select(is_last, x.first, x.second),
            Select(is_last, I(256U), x.weight)};
  }
  const I position = Position(u, size, axis);
  const I first = UMin(Shr(position, 8U), static_cast<uint32_t>(size - 2));
  return {first, first + 1U, position - Shl(first, 8U)};
}

// words[index] for indices below the number of lanes: one load and one shuffle.
SOFTSHADE_INLINE WordVector Window(const uint32_t* words, WordVector index) {
  return hn::TableLookupLanes(hn::LoadU(Words(), words), hn::IndicesFromVec(Words(), index));
}

// The arithmetic of one pixel format. `Value` is what one plane of the image filters to.
struct Bytes {
  using Value = Texel;
  using Result = Texel;
  static constexpr int kPlanes = 1;

  static SOFTSHADE_INLINE Texel& PlaneOf(Texel& texel, int /*plane*/) { return texel; }
  static SOFTSHADE_INLINE Texel Exact(I words) { return Unpack(words); }

  // `weight` is 0 to 256.
  static SOFTSHADE_INLINE Texel Across(I left, I right, I weight) {
    const I of_right = weight | Shl(weight, 16U);
    const I of_left = 0x01000100U - of_right;
    return {MulHalves(left & 0x00ff00ffU, of_left) + MulHalves(right & 0x00ff00ffU, of_right),
            MulHalves(HighBytes(left), of_left) + MulHalves(HighBytes(right), of_right)};
  }

  // `weight` is 0 to 255. The twin of ref::BlendFine.
  static SOFTSHADE_INLINE Texel Blend(const Texel& a, const Texel& b, I weight) {
    const I part = Shl(weight, 8U) | Shl(weight, 24U);
    return {
        a.red_blue - MulHighHalves(a.red_blue, part) + MulHighHalves(b.red_blue, part),
        a.green_alpha - MulHighHalves(a.green_alpha, part) + MulHighHalves(b.green_alpha, part)};
  }

  static SOFTSHADE_INLINE Texel Choose(M first, const Texel& a, const Texel& b) {
    return {Select(first, a.red_blue, b.red_blue), Select(first, a.green_alpha, b.green_alpha)};
  }
};

struct Floats32 {
  using Value = F;
  using Result = FloatTexel;
  static constexpr int kPlanes = 4;

  static SOFTSHADE_INLINE F& PlaneOf(FloatTexel& texel, int plane) { return texel.channels[plane]; }
  static SOFTSHADE_INLINE F Exact(I words) { return FromBits(words); }
  static SOFTSHADE_INLINE F Across(I left, I right, I weight) {
    return Select(weight == 256U, FromBits(right),
                  BlendTexels(FromBits(left), FromBits(right), weight));
  }
  static SOFTSHADE_INLINE F Blend(F a, F b, I weight) { return BlendTexels(a, b, weight); }
  static SOFTSHADE_INLINE F Choose(M first, F a, F b) { return Select(first, a, b); }
};

// Where filtered blocks go.
template <class Format>
struct Sink {
  SOFTSHADE_INLINE void Put(int block, int plane, const typename Format::Value& value) const {
    if constexpr (Format::kPlanes == 1) {
      if ((direct & Bit(block)) != 0) return PutPixels(block, Pack(value));
    }
    Format::PlaneOf(texels[block], plane) = value;
  }

  // For texels that need no filtering.
  SOFTSHADE_INLINE void PutExact(int block, int plane, I words) const {
    if (Format::kPlanes == 1 && (direct & Bit(block)) != 0) return PutPixels(block, words);
    Format::PlaneOf(texels[block], plane) = Format::Exact(words);
  }

  SOFTSHADE_INLINE void PutPixels(int block, I pixels) const {
    const ptrdiff_t at = ptrdiff_t{block} * kBlockWidth;
    StoreRows(pixels | alpha, first_row + at, second_row + at);
  }

  SOFTSHADE_INLINE bool Reads(int plane) const {
    return Format::kPlanes == 1 || (channels >> plane & 1) != 0;
  }

  typename Format::Result* texels = nullptr;
  unsigned channels = 15;
  Blocks direct = 0;
  uint32_t* first_row = nullptr;
  uint32_t* second_row = nullptr;
  uint32_t alpha = 0;  // Added to each direct pixel.
};

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
