// What a kernel is written in, beside the lane ops: tables, texels, the target, arrays and loops.
#if defined(SOFTSHADE_SIMD_KERNEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFTSHADE_SIMD_KERNEL_INL_H
#undef SOFTSHADE_SIMD_KERNEL_INL_H
#else
#define SOFTSHADE_SIMD_KERNEL_INL_H
#endif

#include "../core/level.h"
#include "../core/limits.h"
#include "kernel.h"
#include "lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

// Long enough to repay a call for each fetch, short enough that its values stay in the L1 cache.
inline constexpr int kSpanBlocks = HWY_MIN(64, 256 / kBlockWidth);

template <class T>
using PerBlock = T[kSpanBlocks];

SOFTSHADE_INLINE Blocks Bit(int block) { return Blocks{1} << block; }
SOFTSHADE_INLINE Blocks BitIf(bool condition, int block) {
  return static_cast<Blocks>(condition) << block;
}

// For `for (int b : Each(blocks))`.
struct Each {
  SOFTSHADE_INLINE explicit Each(Blocks blocks) : rest(blocks) {}
  SOFTSHADE_INLINE Each begin() const { return *this; }
  static SOFTSHADE_INLINE Blocks end() { return 0; }
  SOFTSHADE_INLINE bool operator!=(Blocks other) const { return rest != other; }
  SOFTSHADE_INLINE int operator*() const { return __builtin_ctzll(rest); }
  SOFTSHADE_INLINE void operator++() { rest &= rest - 1; }

  Blocks rest;
};

template <class T>
SOFTSHADE_INLINE T FromWord(I word) {
  if constexpr (hwy::IsSame<T, F>()) {
    return FromBits(word);
  } else if constexpr (hwy::IsSame<T, M>()) {
    return MaskOf(word);
  } else {
    return word;
  }
}

// A kernel with very many calls of the long functions compiles much sooner with most out of line.
template <auto kFunction, class... Operands>
HWY_NOINLINE auto Call(const Operands&... operands) {
  return kFunction(operands...);
}

// The tables.

template <class T>
SOFTSHADE_INLINE T Frame(const uint32_t* frame, int slot) {
  return scalar::FromWord<T>(frame[slot]);
}

SOFTSHADE_INLINE F FragX(const float* x) {
  return FromBits(
      LoadRows(reinterpret_cast<const uint32_t*>(x), reinterpret_cast<const uint32_t*>(x)));
}
SOFTSHADE_INLINE F FragY(const float* y) {
  return FromBits(Load(reinterpret_cast<const uint32_t*>(y)));
}

template <class T>
SOFTSHADE_INLINE void SetColumn(uint32_t* out, int slot, T value) {
  StoreRows(Word(value), out + ptrdiff_t{slot} * kBlockWidth, out + ptrdiff_t{slot} * kBlockWidth);
}

template <class T>
SOFTSHADE_INLINE void SetRow(uint32_t* out, int slot, T value) {
  Store(Word(value), out + ptrdiff_t{slot} * kBlockPixels);
}

SOFTSHADE_INLINE const uint32_t* ColumnsOf(const Span& span, int block, int slots) {
  return span.columns + ptrdiff_t{block} * slots * kBlockWidth;
}

template <class T>
SOFTSHADE_INLINE T Column(const uint32_t* columns, int slot) {
  return FromWord<T>(
      LoadRows(columns + ptrdiff_t{slot} * kBlockWidth, columns + ptrdiff_t{slot} * kBlockWidth));
}

template <class T>
SOFTSHADE_INLINE T Row(const uint32_t* rows, int slot) {
  return FromWord<T>(
      ByRow(rows[ptrdiff_t{slot} * kBlockPixels], rows[slot * kBlockPixels + kBlockWidth]));
}

// Conditions made of columns and rows can be decided for a whole span with a few bit operations.

SOFTSHADE_INLINE Known KnownFrame(bool holds) {
  return {holds ? ~Blocks{0} : 0, holds ? 0 : ~Blocks{0}};
}
SOFTSHADE_INLINE Known KnownRow(const uint32_t* rows, int slot) {
  const uint32_t first = rows[ptrdiff_t{slot} * kBlockPixels];
  return first == rows[slot * kBlockPixels + kBlockWidth] ? KnownFrame(first != 0) : Known();
}
SOFTSHADE_INLINE Known Not(Known a) { return {a.never, a.always}; }
SOFTSHADE_INLINE Known And(Known a, Known b) { return {a.always & b.always, a.never | b.never}; }
SOFTSHADE_INLINE Known Or(Known a, Known b) { return {a.always | b.always, a.never & b.never}; }
SOFTSHADE_INLINE Known Select(Known a, Known b, Known c) { return Or(And(a, b), And(Not(a), c)); }

// Texels and the target.

// From an 8-bit image: each word holds two channels, as levels with 8 fraction bits.
struct Texel {
  I red_blue;
  I green_alpha;
};

struct FloatTexel {
  F channels[4];
};

SOFTSHADE_INLINE F Channel(const Texel& texel, int c) {
  const I pair = c % 2 == 0 ? texel.red_blue : texel.green_alpha;
  return FromInt(c < 2 ? pair & 0xffffU : Shr(pair, 16U)) * kTexelScale;
}

SOFTSHADE_INLINE F Channel(const FloatTexel& texel, int c) { return texel.channels[c]; }

SOFTSHADE_INLINE Texel Unpack(I pixels) {
  return {Shl(pixels, 8U) & 0xff00ff00U, pixels & 0xff00ff00U};
}

// The same bytes as LevelOf gives for each Channel.
SOFTSHADE_INLINE I Pack(const Texel& texel) {
  return HighBytes(texel.red_blue + 0x00800080U) |
         ((texel.green_alpha + 0x00800080U) & 0xff00ff00U);
}

SOFTSHADE_INLINE I LevelOf(F colour) {
  return Truncate(Lesser(Greater(colour * 255.0f + 0.5f, 0.0f), 255.0f));
}

SOFTSHADE_INLINE void Fetch(const Span& span, int fetch, const Coordinates& at, Blocks wanted,
                            Blocks direct, void* texels) {
  if (wanted != 0) span.fetchers[fetch]->Fetch(span, at, wanted, direct, texels);
}

// A texel that all pixels share, as when a shader keeps its state in a buffer.
template <class T>
HWY_NOINLINE T FetchOne(const Fetcher* fetcher, float u, float v, float lod_x, float lod_y) {
  const F at[] = {u, v, lod_x, lod_y};
  T texel{};
  fetcher->Fetch({}, {at, at + 1, at + 2, at + 3}, Bit(0), 0, &texel);
  return texel;
}

template <class T>
SOFTSHADE_INLINE float OneChannel(const T& texel, int c) {
  return hn::GetLane(Channel(texel, c).v[0]);
}

// Fetches straight into the target where the texel is known to be the output. Gives the blocks
// left.
SOFTSHADE_INLINE Blocks FetchKnown(const Span& span, int fetch, Blocks blocks, Known is_output) {
  Fetch(span, fetch, {}, blocks & is_output.always, is_output.always, nullptr);
  return blocks & ~is_output.always;
}

SOFTSHADE_INLINE I LoadTarget(const Span& span, int block, int plane = 0) {
  const ptrdiff_t at = plane * span.plane + ptrdiff_t{block} * kBlockWidth;
  return LoadRows(span.target[0] + at, span.target[1] + at);
}

SOFTSHADE_INLINE void StoreTarget(const Span& span, int block, I words, int plane = 0) {
  const ptrdiff_t at = plane * span.plane + ptrdiff_t{block} * kBlockWidth;
  StoreRows(words, span.target[0] + at, span.target[1] + at);
}

SOFTSHADE_INLINE Texel Canvas(const Span& span, int block) {
  return Unpack(LoadTarget(span, block));
}

SOFTSHADE_INLINE FloatTexel FloatCanvas(const Span& span, int block) {
  return {{FromBits(LoadTarget(span, block, 0)), FromBits(LoadTarget(span, block, 1)),
           FromBits(LoadTarget(span, block, 2)), FromBits(LoadTarget(span, block, 3))}};
}

SOFTSHADE_INLINE void Output(const Span& span, int block, F red, F green, F blue, F alpha) {
  StoreTarget(
      span, block,
      LevelOf(red) | Shl(LevelOf(green), 8U) | Shl(LevelOf(blue), 16U) | Shl(LevelOf(alpha), 24U));
}

SOFTSHADE_INLINE void OpaqueOutput(const Span& span, int block, F red, F green, F blue) {
  StoreTarget(span, block,
              LevelOf(red) | Shl(LevelOf(green), 8U) | Shl(LevelOf(blue), 16U) | 0xff000000U);
}

SOFTSHADE_INLINE void FloatOutput(const Span& span, int block, F red, F green, F blue, F alpha) {
  StoreTarget(span, block, Bits(red), 0);
  StoreTarget(span, block, Bits(green), 1);
  StoreTarget(span, block, Bits(blue), 2);
  StoreTarget(span, block, Bits(alpha), 3);
}

// Godot's default blend, onto an opaque canvas.
SOFTSHADE_INLINE void BlendOver(const Span& span, int block, const Texel& colour, F alpha) {
  const Texel canvas = Canvas(span, block);
  const F rest = 1.0f - alpha;
  OpaqueOutput(span, block, Channel(colour, 0) * alpha + Channel(canvas, 0) * rest,
               Channel(colour, 1) * alpha + Channel(canvas, 1) * rest,
               Channel(colour, 2) * alpha + Channel(canvas, 2) * rest);
}

// Tables of constants, and a block's own arrays. Each index is clamped, whatever made it.

template <uint32_t kLength>
SOFTSHADE_INLINE uint32_t Table(const uint32_t (&words)[kLength], uint32_t index) {
  return words[HWY_MIN(index, kLength - 1)];
}

template <uint32_t kLength>
SOFTSHADE_INLINE I Table(const uint32_t (&words)[kLength], I index) {
  return Gather(words, UMin(index, kLength - 1));
}

class Array {
 public:
  SOFTSHADE_INLINE Array(const Span& span, int first, uint32_t length)
      : words_(span.arrays + ptrdiff_t{first} * kBlockPixels), last_(length - 1) {}

  SOFTSHADE_INLINE uint32_t GetOne(uint32_t index) const { return *At(index); }
  SOFTSHADE_INLINE I Get(uint32_t index) const { return Load(At(index)); }
  SOFTSHADE_INLINE I Get(I index) const { return Gather(words_, Offsets(index)); }

  SOFTSHADE_INLINE void Set(uint32_t index, I value, M where) const {
    Store(Select(where, value, Get(index)), At(index));
  }
  SOFTSHADE_INLINE void Set(I index, I value, M where) const {
    const I merged = Select(where, value, Get(index));
    const I offsets = Offsets(index);
#define SOFTSHADE_SCATTER(i, unused) \
  hn::ScatterIndex(merged.v[i], Words(), words_, portable::Signed(offsets.v[i]))
    SOFTSHADE_EACH(SOFTSHADE_SCATTER, );
  }

  SOFTSHADE_INLINE void Clear(M where) const {
    for (uint32_t i = 0; i <= last_; ++i) Set(i, 0U, where);
  }

 private:
  SOFTSHADE_INLINE uint32_t* At(uint32_t index) const {
    return words_ + size_t{HWY_MIN(index, last_)} * kBlockPixels;
  }
  SOFTSHADE_INLINE I Offsets(I index) const {
#define SOFTSHADE_PIXEL(i, unused) hn::Iota(Words(), (i)*kLanes)
    return UMin(index, last_) * uint32_t{kBlockPixels} + I(SOFTSHADE_EACH(SOFTSHADE_PIXEL, ));
  }

  uint32_t* words_;
  uint32_t last_;
};

// Room in the span's arrays for values that outlive a stage, from block-sized value `first` on.
template <class T>
SOFTSHADE_INLINE PerBlock<T>* OffStack(const Span& span, int first) {
  return reinterpret_cast<PerBlock<T>*>(span.arrays +
                                        ptrdiff_t{first} * kSpanBlocks * kBlockPixels);
}

// Counts an iteration against the limit on loops. True if the loop must stop.
SOFTSHADE_INLINE bool Overruns(Span& span, int64_t& spent, int cost, int iterations, int loop) {
  spent += cost;
  if (HWY_LIKELY(spent <= limits::kLoopCost)) return false;
  if (iterations > span.endless_iterations) {
    span.endless_iterations = iterations;
    span.endless_loop = loop;
  }
  return true;
}

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
