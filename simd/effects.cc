// The three effects, transliterated by hand. They are the yardstick for generated kernels.
#include <cstring>

#include "effects/uniforms.h"
#include "simd/library.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/effects.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "simd/dispatch.h"
#include "simd/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {
namespace {

// Each effect's frame table is its struct of uniforms.
template <class Effect>
constexpr Kernel KernelOf(uint64_t summarised = 0) {
  using Uniforms = typename Effect::Uniforms;
  return {.block_width = kBlockWidth,
          .span_blocks = kSpanBlocks,
          .frame_slots = sizeof(Uniforms) / sizeof(uint32_t),
          .column_slots = Effect::kSlots,
          .row_slots = Effect::kSlots,
          .summarised = summarised,
          .fetches = Effect::kFetches,
          .fetch_count = std::size(Effect::kFetches),
          .frame = [](const uint32_t* uniforms, const Fetcher* const* /*fetchers*/,
                      uint32_t* out) { std::memcpy(out, uniforms, sizeof(Uniforms)); },
          .columns = Effect::Columns,
          .rows = Effect::Rows,
          .pixels = Effect::Pixels};
}

template <class Uniforms>
SOFTSHADE_INLINE Uniforms Read(const uint32_t* frame) {
  Uniforms uniforms;
  std::memcpy(static_cast<void*>(&uniforms), frame, sizeof uniforms);
  return uniforms;
}

struct Trampoline {
  using Uniforms = effects::TrampolineUniforms;
  enum Slot { kUv, kSlots };
  static constexpr FetchInfo kFetches[] = {{.texture = 0}};

  static void Columns(const uint32_t* frame, const float* x, uint32_t* out) {
    const auto in = Read<Uniforms>(frame);
    SetColumn(out, kUv, (FragX(x) - in.rect.origin.x) / in.rect.extent.x);
  }

  static void Rows(const uint32_t* frame, const float* y, uint32_t* out) {
    const auto in = Read<Uniforms>(frame);
    SetRow(out, kUv, (FragY(y) - in.rect.origin.y) / in.rect.extent.y);
  }

  static void Pixels(Span& span) {
    const auto in = Read<Uniforms>(span.frame);
    PerBlock<F> u, v, lod_x, lod_y;
    const F uv_y = Row<F>(span.rows, kUv);
    const F inward_y = 0.5f - uv_y;
    for (const int b : Each(span.blocks)) {
      const F uv_x = Column<F>(ColumnsOf(span, b, kSlots), kUv);
      const F inward_x = 0.5f - uv_x;
      const F radius = Lesser(Sqrt(inward_x * inward_x + inward_y * inward_y) * 2.0f, 1.0f);
      const F profile = radius + 2.0f * Sqrt(1.0f - radius) - 1.0f;
      const F pull = Lesser(Greater(in.force * profile, (radius - 1.0f) * 0.5f), radius * 0.5f);
      const F length = Greater(radius, 1e-30f);
      u[b] = in.screen_pos.x + (uv_x + 2.0f * inward_x / length * pull) * in.screen_size.x;
      v[b] = 1.0f - (in.screen_pos.y + (uv_y + 2.0f * inward_y / length * pull) * in.screen_size.y);
      if (in.screen_texels.x == 0) continue;
      lod_x[b] = LevelOfDetail(CoarseDiffX(u[b]) * in.screen_texels.x,
                               CoarseDiffX(v[b]) * in.screen_texels.y);
      lod_y[b] = LevelOfDetail(CoarseDiffY(u[b]) * in.screen_texels.x,
                               CoarseDiffY(v[b]) * in.screen_texels.y);
    }
    Fetch(span, 0, {u, v, lod_x, lod_y}, span.blocks, span.blocks, nullptr);
  }
};

struct Magnifier {
  using Uniforms = effects::MagnifierUniforms;
  enum Slot { kScreen, kScreenLod, kLens, kLensLod, kSlots };
  static constexpr FetchInfo kFetches[] = {{.texture = 0,
                                            .u_slot = kScreen,
                                            .lod_x_slot = kScreenLod,
                                            .v_slot = kScreen,
                                            .lod_y_slot = kScreenLod},
                                           {.texture = 1,
                                            .channels = 8,
                                            .u_slot = kLens,
                                            .lod_x_slot = kLensLod,
                                            .v_slot = kLens,
                                            .lod_y_slot = kLensLod}};

  static void Columns(const uint32_t* frame, const float* x, uint32_t* out) {
    const auto in = Read<Uniforms>(frame);
    const F screen = FragX(x) * in.screen_pixel_size.x * in.tiling.x + in.offset.x;
    const F lens = (FragX(x) - in.rect.origin.x) / in.rect.extent.x;
    SetColumn(out, kScreen, screen);
    SetColumn(out, kScreenLod, LevelOfDetail(DiffX(screen) * in.screen_texels.x, 0.0f));
    SetColumn(out, kLens, lens);
    SetColumn(out, kLensLod, LevelOfDetail(DiffX(lens) * in.lens_texels.x, 0.0f));
  }

  static void Rows(const uint32_t* frame, const float* y, uint32_t* out) {
    const auto in = Read<Uniforms>(frame);
    const F screen = FragY(y) * in.screen_pixel_size.y * in.tiling.y + in.offset.y;
    const F lens = (FragY(y) - in.rect.origin.y) / in.rect.extent.y;
    SetRow(out, kScreen, screen);
    SetRow(out, kScreenLod, LevelOfDetail(0.0f, DiffY(screen) * in.screen_texels.y));
    SetRow(out, kLens, lens);
    SetRow(out, kLensLod, LevelOfDetail(0.0f, DiffY(lens) * in.lens_texels.y));
  }

  static void Pixels(Span& span) {
    PerBlock<Texel> lens, screen;
    Fetch(span, 1, {}, span.blocks, 0, lens);
    Blocks seen = 0;
    Blocks solid = 0;
    for (const int b : Each(span.blocks)) {
      const I alpha = Shr(lens[b].green_alpha, 16U);
      seen |= BitIf(!All(alpha == 0U), b);
      solid |= BitIf(All(alpha == 0xff00U), b);
    }
    Fetch(span, 0, {}, seen, solid, screen);
    for (const int b : Each(seen & ~solid)) BlendOver(span, b, screen[b], Channel(lens[b], 3));
  }
};

struct Push {
  using Uniforms = effects::PushUniforms;
  enum Slot { kFrom, kTo, kOnFirst, kSlots };
  static constexpr FetchInfo kFetches[] = {{.texture = 0, .u_slot = kFrom, .v_slot = kFrom},
                                           {.texture = 1, .u_slot = kTo, .v_slot = kTo}};

  static SOFTSHADE_INLINE F Fit(F source, float scale) {
    return 0.5f + (source - Floor(source) - 0.5f) * scale;
  }

  static void Columns(const uint32_t* frame, const float* x, uint32_t* out) {
    const auto in = Read<Uniforms>(frame);
    const F source = FragX(x) / in.size.x + in.shift.x;
    SetColumn(out, kFrom, Fit(source, in.from_scale.x));
    SetColumn(out, kTo, Fit(source, in.to_scale.x));
    SetColumn(out, kOnFirst, And(0.0f <= source, source <= 1.0f));
  }

  static void Rows(const uint32_t* frame, const float* y, uint32_t* out) {
    const auto in = Read<Uniforms>(frame);
    const F source = FragY(y) / in.size.y + in.shift.y;
    SetRow(out, kFrom, Fit(source, in.from_scale.y));
    SetRow(out, kTo, Fit(source, in.to_scale.y));
    SetRow(out, kOnFirst, And(0.0f <= source, source <= 1.0f));
  }

  static void Pixels(Span& span) {
    const Known known = And(span.known[kOnFirst], KnownRow(span.rows, kOnFirst));
    const Blocks seam = FetchKnown(span, 1, FetchKnown(span, 0, span.blocks, known), Not(known));
    PerBlock<Texel> from, to;
    Fetch(span, 0, {}, seam, 0, from);
    Fetch(span, 1, {}, seam, 0, to);
    for (const int b : Each(seam)) {
      const M on_first =
          And(Column<M>(ColumnsOf(span, b, kSlots), kOnFirst), Row<M>(span.rows, kOnFirst));
      StoreTarget(span, b, Select(on_first, Pack(from[b]), Pack(to[b])));
    }
  }
};

}  // namespace

const Kernel* KernelFor(Native effect) {
  static constexpr Kernel kKernels[] = {KernelOf<Trampoline>(), KernelOf<Magnifier>(),
                                        KernelOf<Push>(1 << Push::kOnFirst)};
  return &kKernels[static_cast<int>(effect) - static_cast<int>(Native::kTrampoline)];
}

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace softshade::simd {

HWY_EXPORT(KernelFor);

const Kernel& EffectKernel(int64_t target, Native effect) {
  return *SOFTSHADE_DISPATCH(target, KernelFor)(effect);
}

}  // namespace softshade::simd
#endif
