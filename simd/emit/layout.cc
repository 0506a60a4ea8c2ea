#include "simd/emit/layout.h"

namespace softshade::simd {
namespace {

using ir::Op;
using ir::Rate;
using ir::Value;

int SlotOf(std::map<Value, int>& slots, Value v) {
  return slots.try_emplace(v, slots.size()).first->second;
}

}  // namespace

Layout::Layout(const ir::Program& program) : is_scalar(ir::FindScalars(program)) {
  ir::Facts facts(program);
  for (Value v = 0; v < program.size(); ++v) rates.push_back(facts[v].rate);
  for (Value v = 0; v < program.size(); ++v) {
    const ir::Instr& instr = program[v];
    ir::ForEachArg(instr, [&](Value arg) {
      if (rates[arg] == rates[v] || program[arg].op == Op::kConst) return;
      SlotOf(rates[arg] == Rate::kFrame    ? frame_slots
             : rates[arg] == Rate::kColumn ? column_slots
                                           : row_slots,
             arg);
    });
    if (ir::IsWrite(instr.op) && is_scalar[v]) shared_arrays.insert(instr.imm);
    if (instr.op == Op::kChannel && program[instr.args[0]].op == Op::kSample)
      fetches[instr.args[0]].channels |= 1U << instr.imm;
    if (instr.op != Op::kSample) continue;
    const ir::Site& site = program.sites[instr.imm];
    const auto [u, w, lod_x, lod_y, direct] = instr.args;
    FetchInfo& info = fetches[v] = {site.texture,  site.is_float, site.unfiltered,
                                    site.offset_x, site.offset_y, direct == ir::kNoValue ? 0U : 7U};
    if (facts.IsSeparable(v)) {
      info.u_slot = SlotOf(column_slots, u);
      info.v_slot = SlotOf(row_slots, w);
      if (site.mipmaps) {
        info.lod_x_slot = SlotOf(column_slots, lod_x);
        info.lod_y_slot = SlotOf(row_slots, lod_y);
      }
    }
  }
  for (const auto& [v, slot] : column_slots) {
    if (program[v].type == ir::Type::kBool && slot < 64) summarised |= uint64_t{1} << slot;
  }
}

}  // namespace softshade::simd
