// Chooses mip levels for a span's blocks, and has each level filtered by the best means.
#include <bit>
#include <functional>
#include <numeric>
#include <vector>

#include "simd/library.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/fetchers.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "simd/dispatch.h"
#include "simd/scattered-inl.h"
#include "simd/separable-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {
namespace {

template <class Format>
class BasicFetcher : public TextureFetcher {
 public:
  BasicFetcher(const Kernel& kernel, const FetchInfo& info, const Texture& texture)
      : levels_(texture.surface->levels()),
        last_level_(texture.sampler.mipmaps ? texture.surface->level_count() - 1 : 0),
        across_{texture.sampler.linear && !info.unfiltered, texture.sampler.wrap, info.offset_x},
        down_{across_.linear, texture.sampler.wrap, info.offset_y},
        channels_(info.channels),
        alpha_(kernel.opaque ? 0xff000000U : 0) {}

  int LevelsRead() const override { return last_level_ + 1; }

  void Fetch(const Span& span, const Coordinates& at, Blocks wanted, Blocks direct,
             void* texels) const override {
    const Sink<Format> sink{
        static_cast<Result*>(texels), channels_, direct, span.target[0], span.target[1], alpha_};
    if (last_level_ == 0) return ReadLevel(0, span, at, wanted, sink);
    PerBlock<I> positions;
    const Blocks minified = FindMinified(span, at, wanted, positions);
    if (wanted != minified) ReadLevel(0, span, at, wanted & ~minified, sink);
    if (minified != 0) ReadMips(span, at, minified, positions, sink);
  }

 protected:
  using Result = typename Format::Result;

  // Gives the blocks that need more than the first level, and fills in their mip positions.
  virtual Blocks FindMinified(const Span& span, const Coordinates& at, Blocks blocks,
                              I* positions) const = 0;
  virtual void ReadLevel(int level, const Span& span, const Coordinates& at, Blocks blocks,
                         const Sink<Format>& sink) const = 0;

  const ImageView* levels_;
  int last_level_;
  Axis across_;
  Axis down_;

 private:
  // Level by level: a pixel takes its lower level when that comes, then blends the next one in.
  HWY_NOINLINE void ReadMips(const Span& span, const Coordinates& at, Blocks blocks,
                             const I* positions, const Sink<Format>& sink) const {
    PerBlock<Result> sums;
    PerBlock<Result> texels;
    Blocks started = 0;
    for (uint32_t level = 0; blocks != 0; ++level) {
      Blocks here = 0;
      for (const int b : Each(blocks))
        here |= BitIf(Any(ULess(positions[b] - (level * 256 - 255), 511U)), b);
      if (here == 0) continue;
      ReadLevel(static_cast<int>(level), span, at, here, {texels, channels_});
      for (const int b : Each(here)) {
        const I lower = Shr(positions[b], 8U);
        const I weight = Select(lower + 1U == level, positions[b] & 255U, I(0U));
        const bool is_last = !Any(ULess(level * 256, positions[b]));
        for (int plane = 0; plane < Format::kPlanes; ++plane) {
          if (!sink.Reads(plane)) continue;
          auto sum = Format::PlaneOf(texels[b], plane);
          if ((started & Bit(b)) != 0) {
            sum = Format::Blend(
                Format::Choose(lower == level, sum, Format::PlaneOf(sums[b], plane)), sum, weight);
          }
          if (is_last) {
            sink.Put(b, plane, sum);
          } else {
            Format::PlaneOf(sums[b], plane) = sum;
          }
        }
        blocks &= ~BitIf(is_last, b);
      }
      started |= here;
    }
  }

  unsigned channels_;
  uint32_t alpha_;
};

template <class Format>
class ScatteredFetcher final : public BasicFetcher<Format> {
 public:
  using BasicFetcher<Format>::BasicFetcher;

 private:
  Blocks FindMinified(const Span& /*span*/, const Coordinates& at, Blocks blocks,
                      I* positions) const override {
    const auto last = static_cast<float>(this->last_level_);
    Blocks minified = 0;
    for (const int b : Each(blocks)) {
      positions[b] =
          MipPosition(static_cast<const F*>(at.lod_x)[b], static_cast<const F*>(at.lod_y)[b], last);
      minified |= BitIf(!All(positions[b] == 0U), b);
    }
    return minified;
  }

  void ReadLevel(int level, const Span& /*span*/, const Coordinates& at, Blocks blocks,
                 const Sink<Format>& sink) const override {
    ScatteredRead<Format> read;
    read.Run(this->levels_[level], this->across_, this->down_, static_cast<const F*>(at.u),
             static_cast<const F*>(at.v), blocks, sink);
  }
};

template <class Format>
class SeparableFetcher final : public BasicFetcher<Format> {
 public:
  SeparableFetcher(const Kernel& kernel, const FetchInfo& info, const Texture& texture,
                   const Tables& tables)
      : BasicFetcher<Format>(kernel, info, texture),
        info_(info),
        column_slots_(kernel.column_slots) {
    const uint32_t levels = this->last_level_ > 0 ? FindLevels(kernel, tables) : 1;
    this->last_level_ = 31 - std::countl_zero(levels);
    for (int level = 0; level <= this->last_level_; ++level) {
      plans_.emplace_back();
      if ((levels >> level & 1) == 0) continue;
      plans_.back() = std::make_unique<SeparablePlan<Format>>(
          texture.surface->LevelSize(level), this->across_, this->down_, kernel, info, tables);
    }
  }

 private:
  // A bit for each level that the draw may read. Most often that is only the first.
  uint32_t FindLevels(const Kernel& kernel, const Tables& tables) {
    const auto last = static_cast<float>(this->last_level_);
    I levels = 1U;
    minified_.resize(static_cast<size_t>(tables.column_blocks / kSpanBlocks) + 1);
    for (int b = 0; b < tables.column_blocks; ++b) {
      const I position = MipPosition(
          Column<F>(tables.columns + ptrdiff_t{b} * column_slots_ * kBlockWidth, info_.lod_x_slot),
          0.0f, last);
      minified_[static_cast<size_t>(b / kSpanBlocks)] |=
          BitIf(!All(position == 0U), b % kSpanBlocks);
      levels = levels | LevelsAt(position);
    }
    for (ptrdiff_t b = 0; b < tables.row_blocks; ++b) {
      const I position = MipPosition(
          FromBits(Load(tables.rows + (b * kernel.row_slots + info_.lod_y_slot) * kBlockPixels)),
          0.0f, last);
      rows_minify_ = rows_minify_ || !All(position == 0U);
      levels = levels | LevelsAt(position);
    }
    uint32_t lanes[kBlockPixels];
    Store(levels, lanes);
    return std::accumulate(lanes, lanes + kBlockPixels, 0U, std::bit_or());
  }

  static SOFTSHADE_INLINE I LevelsAt(I position) {
    return Shl(I(1U), Shr(position, 8U)) | Shl(I(1U), Shr(position + 255U, 8U));
  }

  Blocks FindMinified(const Span& span, const Coordinates& /*at*/, Blocks blocks,
                      I* positions) const override {
    const F lod_y = Row<F>(span.rows, info_.lod_y_slot);
    const auto last = static_cast<float>(this->last_level_);
    if (!rows_minify_ || All(MipPosition(0.0f, lod_y, last) == 0U))
      blocks &= minified_[static_cast<size_t>(span.first_block / kSpanBlocks)];
    for (const int b : Each(blocks)) {
      positions[b] =
          MipPosition(Column<F>(ColumnsOf(span, b, column_slots_), info_.lod_x_slot), lod_y, last);
    }
    return blocks;
  }

  void ReadLevel(int level, const Span& span, const Coordinates& /*at*/, Blocks blocks,
                 const Sink<Format>& sink) const override {
    plans_[static_cast<size_t>(level)]->Run(this->levels_[level], span, blocks, sink);
  }

  FetchInfo info_;
  int column_slots_;
  bool rows_minify_ = false;
  std::vector<Blocks> minified_;  // By span: the blocks that are so by their columns.
  std::vector<std::unique_ptr<SeparablePlan<Format>>> plans_;
};

template <class Format>
TextureFetcher* NewFetcherFor(const Kernel& kernel, const FetchInfo& info, const Texture& texture,
                              const Tables& tables) {
  if (info.u_slot < 0) return new ScatteredFetcher<Format>(kernel, info, texture);
  return new SeparableFetcher<Format>(kernel, info, texture, tables);
}

}  // namespace

TextureFetcher* NewFetcher(const Kernel& kernel, const FetchInfo& info, const Texture& texture,
                           const Tables& tables) {
  return (info.is_float ? NewFetcherFor<Floats32> : NewFetcherFor<Bytes>)(kernel, info, texture,
                                                                          tables);
}

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace softshade::simd {

HWY_EXPORT(NewFetcher);

std::unique_ptr<TextureFetcher> MakeFetcher(int64_t target, const Kernel& kernel,
                                            const FetchInfo& info, const Texture& texture,
                                            const Tables& tables) {
  return std::unique_ptr<TextureFetcher>(
      SOFTSHADE_DISPATCH(target, NewFetcher)(kernel, info, texture, tables));
}

}  // namespace softshade::simd
#endif
