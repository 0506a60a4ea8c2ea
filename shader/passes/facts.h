// What can be known of each value from its operands alone.
#pragma once

#include <limits>

#include "shader/ir/program.h"

namespace softshade::ir {

// What a value depends on. kPixel is the union of kColumn and kRow.
enum class Rate : uint8_t { kFrame, kColumn, kRow, kPixel };

inline Rate operator|(Rate a, Rate b) {
  return static_cast<Rate>(static_cast<int>(a) | static_cast<int>(b));
}

// Bounds on a float. They always include zero, which is what a skipped value reads as.
struct Range {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
  bool nan = true;
  bool negative_zero = true;

  bool IsFinite() const {
    return !nan && low >= -std::numeric_limits<float>::max() &&
           high <= std::numeric_limits<float>::max();
  }
  bool IsPositiveOrZero() const { return !nan && low >= 0 && !negative_zero; }
  // Times a zero, such a value gives that same zero.
  bool VanishesTimesZero() const { return IsFinite() && IsPositiveOrZero(); }
};

struct Fact {
  Rate rate = Rate::kPixel;
  Range range;
  bool from_texel = false;  // One that varies between pixels.
};

// Which values are the same for every pixel that computes them, as a loop's counter is. An
// array's writes are all so or none is; if they are, all pixels can share one copy of it.
PerValue<bool> FindScalars(const Program& program);

class Facts {
 public:
  // `program` may grow while this lives.
  explicit Facts(const Program& program) : code_(program.code), resources_(program) {}

  Fact operator[](Value v);
  // A per-pixel Sample whose u and first lod depend at most on the column, and v and second lod on
  // the row.
  bool IsSeparable(Value v);

 private:
  Range RangeOf(const Instr& instr) const;

  const PerValue<Instr>& code_;
  const Resources& resources_;
  PerValue<Fact> facts_;
};

}  // namespace softshade::ir
