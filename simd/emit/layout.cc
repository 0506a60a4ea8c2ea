#include "simd/emit/layout.h"

#include <utility>

namespace softshade::simd {
namespace {

using ir::Op;
using ir::Rate;
using ir::Value;

int SlotOf(std::map<Value, int>& slots, Value v) { return slots.try_emplace(v, slots.size()).first->second; }

// Starts by assuming that every Phi is scalar, and retracts until nothing changes.
ir::PerValue<bool> FindScalars(const ir::Program& program) {
  ir::PerValue<bool> is_scalar(program.code.size(), true);
  for (bool changed = true; std::exchange(changed, false);) {
    for (Value v = 0; v < program.size(); ++v) {
      const Op op = program[v].op;
      bool scalar = op == Op::kPhi || (ir::IsPure(op) && !ir::IsFetch(op) && !ir::IsDerivative(op) && op != Op::kFragX && op != Op::kFragY);
      ir::ForEachArg(program[v], [&](Value arg) { scalar = scalar && is_scalar[arg]; });
      if (!scalar && is_scalar[v]) changed = true;
      is_scalar[v] = scalar;
    }
  }
  return is_scalar;
}

}  // namespace

Layout::Layout(const ir::Program& program) : is_scalar(FindScalars(program)) {
  ir::Facts facts(program);
  for (Value v = 0; v < program.size(); ++v) rates.push_back(facts[v].rate);
  const auto varies_only_by = [&](Value v, Rate rate) { return (rates[v] | rate) == rate; };
  for (Value v = 0; v < program.size(); ++v) {
    const ir::Instr& instr = program[v];
    ir::ForEachArg(instr, [&](Value arg) {
      if (rates[arg] == rates[v] || program[arg].op == Op::kConst) return;
      SlotOf(rates[arg] == Rate::kFrame ? frame_slots : rates[arg] == Rate::kColumn ? column_slots : row_slots, arg);
    });
    if (instr.op == Op::kChannel && program[instr.args[0]].op == Op::kSample) fetches[instr.args[0]].channels |= 1U << instr.imm;
    if (instr.op != Op::kSample) continue;
    const ir::Site& site = program.sites[instr.imm];
    const auto [u, w, lod_x, lod_y, direct] = instr.args;
    FetchInfo& info = fetches[v] = {site.texture, site.is_float, site.unfiltered, site.offset_x, site.offset_y, direct == ir::kNoValue ? 0U : 7U};
    if (varies_only_by(u, Rate::kColumn) && varies_only_by(lod_x, Rate::kColumn) && varies_only_by(w, Rate::kRow) &&
        varies_only_by(lod_y, Rate::kRow)) {
      info.u_slot = SlotOf(column_slots, u);
      info.v_slot = SlotOf(row_slots, w);
      if (site.mipmaps) {
        info.lod_x_slot = SlotOf(column_slots, lod_x);
        info.lod_y_slot = SlotOf(row_slots, lod_y);
      }
    }
  }
}

}  // namespace softshade::simd
