#pragma once

#include <map>
#include <set>

#include "shader/passes/facts.h"
#include "simd/kernel.h"

namespace softshade::simd {

// Which of a kernel's four functions computes each value, and how values pass between them.
struct Layout {
  explicit Layout(const ir::Program& program);

  bool IsPerPixel(ir::Value v) const { return rates[v] == ir::Rate::kPixel; }
  ptrdiff_t NumberOf(ir::Value fetch) const {
    return std::distance(fetches.begin(), fetches.find(fetch));
  }

  ir::PerValue<ir::Rate> rates;
  // The same for every pixel of a block, as a loop's counter is. Such a value is a C++ scalar.
  ir::PerValue<bool> is_scalar;
  std::set<uint32_t> shared_arrays;  // Those that hold the same for every pixel.
  std::map<ir::Value, int> frame_slots;
  std::map<ir::Value, int> column_slots;
  std::map<ir::Value, int> row_slots;
  uint64_t summarised = 0;                 // As in Kernel.
  std::map<ir::Value, FetchInfo> fetches;  // Numbered in this order.
};

}  // namespace softshade::simd
