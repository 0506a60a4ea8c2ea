#include "inspect/probing_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ref/ref_engine.h"

namespace softshade {
namespace {

class Relay final : public ref::Observer {
 public:
  Relay(const ProbingEngine& engine, const Draw& draw, const ir::Program& program)
      : engine_(engine), draw_(draw), program_(program) {}

  void After(ir::Value value, ref::Interpreter& tile) override {
    const Sight sight{draw_, program_, value, tile, engine_.y_up};
    if (sight.probe() != nullptr && sight.probe()->kind == ir::Probe::Kind::kUnsetRead) {
      std::replace(tile.Out(value), tile.Out(value) + ref::kTileLanes, ir::Probe::kUnsetMark, 0U);
    }
    if (engine_.watch) engine_.watch(sight);
  }

 private:
  const ProbingEngine& engine_;
  const Draw& draw_;
  const ir::Program& program_;
};

}  // namespace

double Sight::Number(size_t operand, int lane) const {
  const uint32_t bits = tile.Arg(value, operand)[lane];
  const ir::Type type = program[instr().args[operand]].type;
  if (type == ir::Type::kFloat) return std::bit_cast<float>(bits);
  if (type == ir::Type::kBool) return bits != 0 ? 1 : 0;
  return probe() != nullptr && probe()->is_unsigned ? 1.0 * bits : 1.0 * static_cast<int32_t>(bits);
}

std::string TextOf(double number, ir::Type type) {
  if (type == ir::Type::kBool) return number != 0 ? "true" : "false";
  return type == ir::Type::kFloat ? fmt::format("{}", static_cast<float>(number))
                                  : fmt::format("{}", static_cast<int64_t>(number));
}

ProbingEngine::ProbingEngine(int threads) : threads_(threads), ref_(ref::MakeEngine(threads)) {}

void ProbingEngine::Run(const Draw& given) {
  Draw draw = given;
  if (before_draw) before_draw(draw);
  if (draw.area.empty()) return;
  BuildAllLevels(draw);
  ShaderKey key(draw.shader, VariantOf(draw));
  key.second.probes = true;
  const ref::Executable& executable = executables_.For(key);
  ref::Interpret(executable, draw, threads_,
                 [&] { return std::make_unique<Relay>(*this, draw, executable.program); });
}

}  // namespace softshade
