// The contract between a kernel, whether hand-written or generated, and the library that runs it.
//
// A block is one vector's width of pixels in each of two rows, so it holds whole 2x2 quads. A span
// is a run of blocks. A kernel computes what depends on the frame, on the column and on the row
// into tables, once; then it is called for each span. It does its own maths, block by block, and
// hands texture coordinates to a Fetcher for the whole span at once.
#pragma once

#include <cstddef>
#include <cstdint>

namespace softshade::simd {

using Blocks = uint64_t;  // A set of a span's blocks.

struct Span;

// The blocks in which a condition is known to hold for every pixel, and for none.
struct Known {
  Blocks always = 0;
  Blocks never = 0;
};

// One value for each pixel of a span, block after block. A separable fetch needs none.
struct Coordinates {
  const void* u = nullptr;
  const void* v = nullptr;
  const void* lod_x = nullptr;
  const void* lod_y = nullptr;
};

// One fetch of a kernel, set up for one draw.
class Fetcher {
 public:
  // Filters the `wanted` blocks: those also in `direct` into the target, the others into `texels`.
  virtual void Fetch(const Span& span, const Coordinates& at, Blocks wanted, Blocks direct,
                     void* texels) const = 0;

 protected:
  ~Fetcher() = default;
};

struct Span {
  const uint32_t* frame = nullptr;
  const uint32_t* columns = nullptr;  // [block][slot][lane], from the span's first block.
  const uint32_t* rows = nullptr;     // [slot][row][lane], offset to this pair of rows' lane.
  const Known* known = nullptr;       // By column slot, for those in Kernel::summarised.
  const Fetcher* const* fetchers = nullptr;
  uint32_t* target[2] = {};  // The span's first pixel in each row.
  ptrdiff_t plane = 0;       // From one channel of a float target to the next.
  uint32_t* arrays = nullptr;
  Blocks blocks = 0;
  int first_block = 0;  // Counted from the draw's left edge.
  int row_pair = 0;     // Counted from its top.
  // Set by a loop that passes the limit. Of nested loops, the one with most iterations wins.
  int endless_loop = 0;
  int endless_iterations = 0;
};

struct FetchInfo {
  int texture = 0;
  bool is_float = false;
  bool unfiltered = false;
  int offset_x = 0;
  int offset_y = 0;
  unsigned channels = 15;  // A bit for each channel that the kernel reads.
  // A fetch is separable if u and lod_x depend only on the column, and v and lod_y on the row.
  // These are then their slots in those tables.
  int u_slot = -1;
  int lod_x_slot = -1;
  int v_slot = -1;
  int lod_y_slot = -1;
};

struct Kernel {
  int block_width = 0;
  int span_blocks = 0;
  int frame_slots = 0;
  int column_slots = 0;
  int row_slots = 0;
  uint64_t summarised = 0;  // A bit for each column slot that is wanted in Span::known.
  int array_blocks = 0;     // How many block-sized values `Span::arrays` must hold.
  bool opaque = false;      // Direct fetches store an alpha of 1.
  const FetchInfo* fetches = nullptr;
  int fetch_count = 0;

  // The separable fetchers are made from the tables, and so are still null here.
  void (*frame)(const uint32_t* uniforms, const Fetcher* const* fetchers, uint32_t* out) = nullptr;
  // One block's columns: `x` is [lane], and `out` is [slot][lane].
  void (*columns)(const uint32_t* frame, const float* x, uint32_t* out) = nullptr;
  // A block's width of row pairs: `y` is [row][lane], and `out` is [slot][row][lane].
  void (*rows)(const uint32_t* frame, const float* y, uint32_t* out) = nullptr;
  void (*pixels)(Span& span) = nullptr;
};

}  // namespace softshade::simd
