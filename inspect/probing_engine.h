#pragma once

#include "core/difference.h"
#include "ref/interpreter.h"

namespace softshade {

// What an observer is shown: one instruction, in one tile of one draw.
struct Sight {
  const Draw& draw;
  const ir::Program& program;
  ir::Value value;
  ref::Interpreter& tile;
  bool y_up;

  const ir::Instr& instr() const { return program[value]; }
  const ir::Probe* probe() const {
    return instr().op == ir::Op::kProbe ? &program.probes[instr().imm] : nullptr;
  }
  Origin origin() const { return draw.shader->OriginOf(instr().line); }
  // Whether the lane's pixel really runs the instruction.
  bool IsActive(int lane) const { return tile.Lanes(instr().guard)[lane] != 0; }
  // From the top left of the picture.
  Pixel PixelOf(int lane) const {
    return {tile.PixelX(lane),
            y_up ? draw.target->pixels().height - 1 - tile.PixelY(lane) : tile.PixelY(lane)};
  }
  double Number(size_t operand, int lane) const;
};

// What Sight::Number gives, as GLSL would write it.
std::string TextOf(double number, ir::Type type);

// `ref`, with probes in the shader and someone watching. It gives the same picture as `ref`
// unless the watcher changes values.
class ProbingEngine final : public Engine {
 public:
  explicit ProbingEngine(int threads);

  void Prepare(const Draw& /*draw*/) override {}
  void Run(const Draw& draw) override;
  void BuildLevels(Surface& surface, int count) override { ref_->BuildLevels(surface, count); }
  std::string Describe() const override { return "ref"; }

  bool y_up = true;
  std::function<void(Draw&)> before_draw;
  std::function<void(const Sight&)> watch;  // Called from all threads at once.

 private:
  int threads_;
  std::unique_ptr<Engine> ref_;
  ref::Executables executables_;
};

}  // namespace softshade
