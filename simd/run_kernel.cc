#include "simd/run_kernel.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/parallel.h"
#include "simd/library.h"

namespace softshade::simd {
namespace {

using Words = hwy::AlignedFreeUniquePtr<uint32_t[]>;

Words AllocateWords(ptrdiff_t count) {
  Words words = hwy::AllocateAligned<uint32_t>(static_cast<size_t>(std::max<ptrdiff_t>(count, 1)));
  if (!words) throw std::bad_alloc();
  return words;
}

int CeilDiv(int a, int b) { return (a + b - 1) / b; }

float Centre(int at, int end) { return static_cast<float>(WithinLastQuad(at, end)) + 0.5f; }

class Runner {
 public:
  Runner(const Kernel& kernel, const KernelInputs& inputs, const Draw& draw)
      : kernel_(kernel),
        inputs_(inputs),
        draw_(draw),
        area_(draw.area),
        target_(draw.target->pixels()),
        width_(kernel.block_width),
        left_(area_.left & ~1),
        top_(area_.top & ~1),
        blocks_(CeilDiv(area_.right - left_, kernel.block_width)),
        pairs_(CeilDiv(area_.bottom - top_, 2)),
        frame_(AllocateWords(kernel.frame_slots)),
        columns_(AllocateWords(blocks_ * width_ * kernel.column_slots)),
        rows_(AllocateWords(2 * (pairs_ + width_) * kernel.row_slots)),
        fetchers_(static_cast<size_t>(kernel.fetch_count)) {}

  void Run(int64_t target, int threads, Engine& engine) {
    MakeFetchers(/*separable=*/false, target, engine);
    kernel_.frame(inputs_.uniforms.data(), fetchers_.data(), frame_.get());
    FillTables();
    Summarise();
    MakeFetchers(/*separable=*/true, target, engine);
    constexpr int kPixelsPerTask = 8192;
    const int pairs_per_task =
        std::clamp(kPixelsPerTask / (2 * blocks_ * kernel_.block_width), 1, 4);
    std::vector<Scratch> scratch(static_cast<size_t>(threads));
    ParallelFor(CeilDiv(pairs_, pairs_per_task), threads, [&](int task, int worker) {
      for (int pair = task * pairs_per_task; pair < std::min((task + 1) * pairs_per_task, pairs_);
           ++pair) {
        // Memory is read faster upwards.
        RunRows(target_.stride < 0 ? pairs_ - 1 - pair : pair,
                scratch[static_cast<size_t>(worker)]);
      }
    });
  }

 private:
  struct Scratch {
    Words arrays;
    Words edge;  // Stands in for the target where a span is not wholly inside the area.
  };

  void MakeFetchers(bool separable, int64_t target, Engine& engine) {
    const Tables tables{columns_.get(), rows_.get(), blocks_, CeilDiv(pairs_, kernel_.block_width)};
    for (size_t i = 0; i < fetchers_.size(); ++i) {
      const FetchInfo& info = kernel_.fetches[i];
      if ((info.u_slot >= 0) != separable) continue;
      const Texture& texture = inputs_.textures[static_cast<size_t>(info.texture)];
      owned_.push_back(MakeFetcher(target, kernel_, info, texture, tables));
      engine.BuildLevels(*texture.surface, owned_.back()->LevelsRead());
      fetchers_[i] = owned_.back().get();
    }
  }

  void FillTables() {
    const int width = kernel_.block_width;
    std::vector<float> centres(2 * static_cast<size_t>(width));
    for (int block = 0; block < blocks_ && kernel_.column_slots > 0; ++block) {
      for (int i = 0; i < width; ++i)
        centres[static_cast<size_t>(i)] = Centre(left_ + block * width + i, area_.right);
      kernel_.columns(frame_.get(), centres.data(),
                      columns_.get() + block * width_ * kernel_.column_slots);
    }
    for (int pair = 0; pair < pairs_ && kernel_.row_slots > 0; pair += width) {
      for (int row = 0; row < 2; ++row) {
        for (int i = 0; i < width; ++i)
          centres.data()[row * width + i] = Centre(top_ + 2 * (pair + i) + row, area_.bottom);
      }
      kernel_.rows(frame_.get(), centres.data(),
                   rows_.get() + ptrdiff_t{2} * pair * kernel_.row_slots);
    }
  }

  void Summarise() {
    const int slots = kernel_.column_slots;
    known_.resize(static_cast<size_t>(CeilDiv(blocks_, kernel_.span_blocks) * slots));
    for (uint64_t rest = kernel_.summarised; rest != 0; rest &= rest - 1) {
      const int slot = std::countr_zero(rest);
      for (int block = 0; block < blocks_; ++block) {
        const uint32_t* const words = columns_.get() + (block * slots + slot) * width_;
        const ptrdiff_t zeros = std::count(words, words + width_, 0);
        Known& known = known_.data()[block / kernel_.span_blocks * slots + slot];
        known.always |= static_cast<Blocks>(zeros == 0) << block % kernel_.span_blocks;
        known.never |= static_cast<Blocks>(zeros == width_) << block % kernel_.span_blocks;
      }
    }
  }

  void RunRows(int pair, Scratch& scratch) const {
    const ptrdiff_t span_width = kernel_.span_blocks * width_;
    if (!scratch.edge) {
      const ptrdiff_t array_words = 2 * width_ * kernel_.array_blocks;
      scratch = {AllocateWords(array_words), AllocateWords(8 * span_width)};
      std::fill_n(scratch.arrays.get(), array_words, 0);
      std::fill_n(scratch.edge.get(), 8 * span_width, 0);
    }
    Span span{.frame = frame_.get(),
              .rows = rows_.get() + pair / width_ * 2 * width_ * kernel_.row_slots + pair % width_,
              .fetchers = fetchers_.data(),
              .arrays = scratch.arrays.get(),
              .row_pair = pair};
    const int y = top_ + 2 * pair;
    span.known = known_.data();
    for (int first = 0; first < blocks_;
         first += kernel_.span_blocks, span.known += kernel_.column_slots) {
      const int count = std::min(kernel_.span_blocks, blocks_ - first);
      const int x = left_ + first * kernel_.block_width;
      const int end = x + count * kernel_.block_width;
      span.first_block = first;
      span.blocks = ~Blocks{0} >> (64 - count);
      span.columns = columns_.get() + first * width_ * kernel_.column_slots;
      const bool is_inside =
          x >= area_.left && end <= area_.right && y >= area_.top && y + 2 <= area_.bottom;
      for (int row = 0; row < 2; ++row) {
        span.target[row] =
            is_inside ? target_.Pixels(y + row) + x : scratch.edge.get() + 4 * span_width * row;
      }
      span.plane = is_inside ? target_.width : span_width;
      if (!is_inside) CopyEdge(span, x, end, y, /*to_target=*/false);
      kernel_.pixels(span);
      if (span.endless_iterations > 0)
        draw_.shader->FailEndlessLoop(
            inputs_.loop_lines.at(static_cast<size_t>(span.endless_loop)));
      if (!is_inside) CopyEdge(span, x, end, y, /*to_target=*/true);
    }
  }

  void CopyEdge(const Span& span, int x, int end, int y, bool to_target) const {
    const int left = std::max(x, area_.left);
    const size_t bytes = sizeof(uint32_t) * static_cast<size_t>(std::min(end, area_.right) - left);
    for (int row = std::max(y, area_.top); row < std::min(y + 2, area_.bottom); ++row) {
      for (ptrdiff_t plane = 0; plane < (target_.format == Format::kFloat ? 4 : 1); ++plane) {
        uint32_t* const in_target = target_.Pixels(row) + plane * target_.width + left;
        uint32_t* const in_edge = span.target[row - y] + plane * span.plane + (left - x);
        std::memcpy(to_target ? in_target : in_edge, to_target ? in_edge : in_target, bytes);
      }
    }
  }

  const Kernel& kernel_;
  const KernelInputs& inputs_;
  const Draw& draw_;
  const Area area_;
  const ImageView target_;
  const ptrdiff_t width_;  // Of a block.
  // The area, widened to whole quads and measured in blocks and pairs of rows.
  const int left_;
  const int top_;
  const int blocks_;
  const int pairs_;
  Words frame_;
  Words columns_;
  Words rows_;
  std::vector<Known> known_;  // By span, then by column slot.
  std::vector<const Fetcher*> fetchers_;
  std::vector<std::unique_ptr<TextureFetcher>> owned_;
};

}  // namespace

void RunKernel(const Kernel& kernel, const KernelInputs& inputs, const Draw& draw, int64_t target,
               int threads, Engine& engine) {
  Runner(kernel, inputs, draw).Run(target, threads, engine);
}

}  // namespace softshade::simd
