// Bilinear filtering of one level where u depends only on the column and v only on the row. Each
// column's texels and weights are found once for the draw, and with them the cheapest way to load
// each block: as it lies, shuffled out of one or two vectors, or gathered.
#if defined(SOFTSHADE_SIMD_SEPARABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFTSHADE_SIMD_SEPARABLE_INL_H
#undef SOFTSHADE_SIMD_SEPARABLE_INL_H
#else
#define SOFTSHADE_SIMD_SEPARABLE_INL_H
#endif

#include <algorithm>
#include <memory>

#include "simd/filter-inl.h"
#include "simd/library.h"

HWY_BEFORE_NAMESPACE();
namespace softshade::simd::HWY_NAMESPACE {

template <class Format>
class SeparablePlan {
 public:
  SeparablePlan(Size size, const Axis& across, const Axis& down, const Kernel& kernel,
                const FetchInfo& info, const Tables& tables)
      : columns_(new Columns[static_cast<size_t>(tables.column_blocks)]),
        spans_(new Ways[static_cast<size_t>(tables.column_blocks / kSpanBlocks + 1)]()),
        rows_(new Rows[static_cast<size_t>(tables.row_blocks)]) {
    for (ptrdiff_t b = 0; b < tables.column_blocks; ++b) {
      const F u = Column<F>(tables.columns + b * kernel.column_slots * kBlockWidth, info.u_slot);
      const Way way = PlanColumns(LocatePair(u, size.width, across), size.width, columns_.get()[b]);
      spans_.get()[b / kSpanBlocks][way] |= Bit(static_cast<int>(b % kSpanBlocks));
    }
    for (ptrdiff_t b = 0; b < tables.row_blocks; ++b) {
      const Between y =
          Locate(FromBits(Load(tables.rows + (b * kernel.row_slots + info.v_slot) * kBlockPixels)),
                 size.height, down);
      Store(y.first, rows_.get()[b].first);
      Store(y.second, rows_.get()[b].second);
      Store(y.weight, rows_.get()[b].weight);
    }
  }

  HWY_NOINLINE void Run(const ImageView& level, const Span& span, Blocks blocks,
                        Sink<Format> sink) const {
    const Rows& rows = rows_.get()[span.row_pair / kBlockWidth];
    const int first = span.row_pair % kBlockWidth;
    const int second = first + kBlockWidth;
    const Ways& ways = spans_.get()[span.first_block / kSpanBlocks];
    for (int plane = 0; plane < Format::kPlanes; ++plane) {
      if (!sink.Reads(plane)) continue;
      const auto row = [&](uint32_t y) {
        return level.Pixels(static_cast<int>(y)) + ptrdiff_t{plane} * level.width;
      };
      const Source source{columns_.get() + span.first_block,
                          {row(rows.first[first]), row(rows.first[second])},
                          {row(rows.second[first]), row(rows.second[second])},
                          {rows.weight[first], rows.weight[second]},
                          plane};
      Filter<kCopy>(source, blocks & ways[kCopy], sink);
      Filter<kShift>(source, blocks & ways[kShift], sink);
      Filter<kWindow>(source, blocks & ways[kWindow], sink);
      Filter<kTwoWindows>(source, blocks & ways[kTwoWindows], sink);
      Filter<kGather>(source, blocks & ways[kGather], sink);
    }
  }

 private:
  enum Way { kCopy, kShift, kWindow, kTwoWindows, kGather, kWayCount };
  using Ways = Blocks[kWayCount];
  using Value = typename Format::Value;

  struct Columns {
    HWY_ALIGN uint32_t left[kBlockWidth];  // From `start`.
    HWY_ALIGN uint32_t right[kBlockWidth];
    HWY_ALIGN uint32_t weight[kBlockWidth];
    uint32_t start;
  };

  struct Rows {
    uint32_t first[kBlockPixels];
    uint32_t second[kBlockPixels];
    uint32_t weight[kBlockPixels];
  };

  // What one span reads from one plane. The arrays have an entry for each of the span's rows.
  struct Source {
    const Columns* columns;
    const uint32_t* top[2];
    const uint32_t* bottom[2];
    uint32_t weight[2];
    int plane;
  };

  static SOFTSHADE_INLINE Way PlanColumns(const Between& x, int width, Columns& columns) {
    StoreRows(x.first, columns.left, columns.left);
    StoreRows(x.second, columns.right, columns.right);
    StoreRows(x.weight, columns.weight, columns.weight);
#define SOFTSHADE_COLUMN(i, unused) hn::Iota(Words(), (i) % kAcross * kLanes)
    const I in_order = I(SOFTSHADE_EACH(SOFTSHADE_COLUMN, )) + columns.left[0];
    columns.start = columns.left[0];
    if (All(Or(And(x.first == in_order, x.weight == 0U),
               And(x.second == in_order, x.weight == 256U))))
      return kCopy;
    if (!All(x.second == x.first + 1U)) return kGather;
    if (All(x.first == in_order)) return kShift;
    for (const Way way : {kWindow, kTwoWindows}) {
      const int reach = way == kWindow ? kLanes : 2 * kLanes;
      if (kLanes == 1 || width <= reach) break;
      columns.start = std::min({columns.left[0], columns.left[kBlockWidth - 1],
                                static_cast<uint32_t>(width - reach - 1)});
      const I index = x.first - columns.start;
      if (!All(ULess(index, static_cast<uint32_t>(reach)))) continue;
      StoreRows(index, columns.left, columns.left);
      return way;
    }
    return kGather;
  }

  // The left texels (`kSide` 0) or the right ones (1) of a block, from two source rows.
  template <Way kWay, int kSide>
  static SOFTSHADE_INLINE I Texels(const uint32_t* const (&rows)[2], const Columns& columns) {
    if constexpr (kWay == kGather) {
      const uint32_t* const index = kSide == 0 ? columns.left : columns.right;
      return Gather(rows[0],
                    LoadRows(index, index) + ByRow(0, static_cast<uint32_t>(rows[1] - rows[0])));
    }
    const uint32_t* const first = rows[0] + columns.start + kSide;
    const uint32_t* const second = rows[1] + columns.start + kSide;
    if constexpr (kWay == kCopy || kWay == kShift) return LoadRows(first, second);
    const I index = LoadRows(columns.left, columns.left);
    const I lane = kWay == kWindow ? index : index & uint32_t{kLanes - 1};
#define SOFTSHADE_ROW_WINDOW(i, shift) Window(((i) < kAcross ? first : second) + (shift), lane.v[i])
    const I near{SOFTSHADE_EACH(SOFTSHADE_ROW_WINDOW, 0)};
    if constexpr (kWay == kWindow) return near;
    return Select(index == lane, near, I{SOFTSHADE_EACH(SOFTSHADE_ROW_WINDOW, kLanes)});
  }

  template <Way kWay>
  static SOFTSHADE_INLINE Value Across(const uint32_t* const (&rows)[2], const Columns& columns) {
    if constexpr (kWay == kCopy) return Format::Exact(Texels<kWay, 0>(rows, columns));
    return Format::Across(Texels<kWay, 0>(rows, columns), Texels<kWay, 1>(rows, columns),
                          LoadRows(columns.weight, columns.weight));
  }

  template <Way kWay>
  static SOFTSHADE_INLINE void Filter(const Source& source, Blocks blocks,
                                      const Sink<Format>& sink) {
    if (blocks == 0) return;
    if ((source.weight[0] | source.weight[1]) != 0) {
      const I weight = ByRow(source.weight[0], source.weight[1]);
      for (const int b : Each(blocks)) {
        const Columns& columns = source.columns[b];
        sink.Put(b, source.plane,
                 Format::Blend(Across<kWay>(source.top, columns),
                               Across<kWay>(source.bottom, columns), weight));
      }
    } else if constexpr (kWay == kCopy) {
      for (const int b : Each(blocks))
        sink.PutExact(b, source.plane, Texels<kWay, 0>(source.top, source.columns[b]));
    } else {
      for (const int b : Each(blocks))
        sink.Put(b, source.plane, Across<kWay>(source.top, source.columns[b]));
    }
  }

  std::unique_ptr<Columns[]> columns_;
  std::unique_ptr<Ways[]> spans_;
  std::unique_ptr<Rows[]> rows_;
};

}  // namespace softshade::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
