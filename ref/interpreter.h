// Runs the IR as it stands, one instruction at a time over a small tile of pixels.
#pragma once

#include <functional>

#include "ref/sampler.h"
#include "shader/engine.h"

namespace softshade::ref {

inline constexpr int kTileWidth = 16;
inline constexpr int kTileHeight = 8;
inline constexpr int kTileLanes = kTileWidth * kTileHeight;  // Row after row.

// A program with a register for each value.
struct Executable {
  explicit Executable(ir::Program source);

  ir::Program program;
  ir::PerValue<int> registers;  // A texel has four in a row.
  int register_count = 0;
  std::vector<ir::Value> once;  // The same for every tile.
  struct Step {
    ir::Value value;
    const ir::OpInfo* info;
    bool escapes;  // It is read from outside its guard, so skipping it must leave zeros.
    int cost;      // Of an iteration, for a Repeat.
    size_t loop;   // The step of a Repeat's Loop.
  };
  std::vector<Step> steps;
};

// Lowers each variant of a shader once.
class Executables {
 public:
  const Executable& For(const ShaderKey& key);

 private:
  std::map<ShaderKey, Executable> known_;
};

class Interpreter;

// Sees each instruction that is not skipped, with its operands, and may change its value.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;
  virtual void After(ir::Value value, Interpreter& interpreter) = 0;
};

// One thread's state for one draw.
class Interpreter {
 public:
  Interpreter(const Executable& executable, const Draw& draw, std::unique_ptr<Observer> observer);

  // The tile whose first pixel is (x, y), both even. Throws if a loop does not end.
  void RunTile(int x, int y);

  const uint32_t* Lanes(ir::Value v) const { return &registers_[Offset(v)]; }
  const uint32_t* Arg(ir::Value v, size_t i) const { return Lanes(program_[v].args[i]); }
  uint32_t* Out(ir::Value v) { return &registers_[Offset(v)]; }
  // Where a lane is. Lanes past the draw's last quad repeat that quad.
  int PixelX(int lane) const;
  int PixelY(int lane) const;
  // Whether the lane's colour is stored, rather than only serving its neighbours.
  bool IsDrawn(int lane) const;

 private:
  size_t Offset(ir::Value v) const {
    return static_cast<size_t>(executable_.registers[v]) * kTileLanes;
  }

  void Execute(ir::Value v);
  void SetGuard(ir::Value v, const uint32_t* a, const uint32_t* b);
  bool EndIteration(const Executable::Step& step);
  void Differentiate(ir::Value v);
  void AccessArray(ir::Value v);
  void Sample(ir::Value v);
  void ReadCanvas(ir::Value v);
  void WriteOutput(ir::Value v);

  const Executable& executable_;
  const ir::Program& program_;
  const Draw& draw_;
  std::unique_ptr<Observer> observer_;
  std::vector<uint32_t> uniforms_;
  std::vector<TextureReader> readers_;  // By site.
  std::vector<uint32_t> registers_;
  std::vector<std::vector<uint32_t>> arrays_;
  std::vector<uint32_t> next_values_;
  ir::PerValue<uint8_t> active_;  // Whether a guard holds in any lane.
  ir::PerValue<int> iterations_;  // Of each loop that is running.
  int64_t loop_cost_ = 0;
  int x_ = 0;
  int y_ = 0;
};

// `observe`, if given, makes an observer for each thread.
void Interpret(const Executable& executable, const Draw& draw, int threads,
               const std::function<std::unique_ptr<Observer>()>& observe = {});

}  // namespace softshade::ref
