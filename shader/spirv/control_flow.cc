// Turns structured control flow into guards. A stretch of code runs once, for all its pixels, and
// gives its Exits. Conditions are relative to the start of the stretch, so a value that is the
// same for all pixels stays so inside a branch that only some of them take.
#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "core/limits.h"
#include "shader/spirv/lowering.h"

namespace softshade::spirv {
namespace {

std::vector<Id> Successors(const Block& block) {
  const Instruction& last = block.body.back();
  if (last.code == Code::OpBranch) return {last[0]};
  if (last.code == Code::OpBranchConditional) return {last[1], last[2]};
  std::vector<Id> labels;
  for (size_t i = 1; last.code == Code::OpSwitch && i < last.operands.size(); i += 2)
    labels.push_back(last[i]);
  return labels;
}

// Whether every way through the arm at `start` of an `if` ends in a return or a jump to `exit`.
bool AlwaysLeaves(const Function& function, Id start, Id merge, Id exit) {
  std::set<Id> seen{exit};
  std::vector<Id> pending{start};
  while (!pending.empty()) {
    const Id label = pending.back();
    pending.pop_back();
    if (!seen.insert(label).second) continue;
    const size_t index = function.block_of.at(label);
    if (index < function.block_of.at(start) || index >= function.block_of.at(merge)) return false;
    for (const Id next : Successors(function.blocks[index])) pending.push_back(next);
  }
  return true;
}

// The arms such as `if (hit) { colour = shade(p); break; }`. Run inside the loop, one would cost
// its work in every iteration in which any pixel leaves. After the loop it runs once for them all.
std::vector<Id> LeavingArms(const Function& function, std::span<const Block> loop) {
  std::vector<Id> arms;
  for (const Block& block : loop) {
    if (block.merge.code != Code::OpSelectionMerge ||
        block.body.back().code != Code::OpBranchConditional)
      continue;
    for (const Id arm : Successors(block)) {
      const bool has_work = function.blocks[function.block_of.at(arm)].body.size() > 1;
      if (has_work && AlwaysLeaves(function, arm, block.merge[0], loop.front().merge[0]))
        arms.push_back(arm);
    }
  }
  return arms;
}

}  // namespace

Exprs Lowering::Call(Id function_id, std::span<const Id> arguments) {
  const Function& function = module_.functions.at(function_id);
  Frame frame;
  frame.function = &function;
  frame.call_line = builder_.line;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Instruction& parameter = function.parameters[i];
    if (module_.TypeOf(parameter.type).kind == TypeInfo::Kind::kPointer) {
      (frame.pointers[parameter.id] = PointerOf(arguments[i])).name = module_.NameOf(parameter.id);
    } else {
      frame.values[parameter.id] = Get(arguments[i]);
    }
  }
  const size_t callers_slots = variables_.size();
  Frame* const caller = std::exchange(frame_, &frame);
  frame.result = Allocate(function_id, function.result_type);
  for (const Instruction& variable : function.variables) {
    const bool is_phi = variable.code == Code::OpPhi;
    frame.pointers[variable.id] =
        Allocate(variable.id, is_phi ? variable.type : module_.TypeOf(variable.type).element);
    if (!is_phi && variable.operands.size() > 1) Store(PointerOf(variable.id), Get(variable[1]));
  }
  variables_ = std::move(RunFrom(function.blocks.front().label).at(kReturn).variables);
  Exprs result = Load(frame.result);
  variables_.resize(callers_slots);
  frame_ = caller;
  builder_.line = frame.call_line;
  return result;
}

Exits Lowering::RunFrom(Id label) {
  if (++nesting_ > limits::kNesting) {
    Refuse(fmt::format("nesting branches, early returns and calls over {} deep", limits::kNesting));
  }
  Exits exits;
  for (;;) {
    if (frame_->stops.contains(label)) {
      exits = Leave(label);
      break;
    }
    const Block& block = frame_->function->blocks[frame_->function->block_of.at(label)];
    const bool is_construct = block.merge.code != Code::OpNop;
    const bool is_jump = !is_construct && block.body.back().code == Code::OpBranch;
    label = is_construct ? block.merge[0] : is_jump ? block.body.back()[0] : kReturn;
    // Stopping there and going on from here keeps a long function from recursing deeply.
    const auto stop = frame_->stops.insert(label);
    exits = block.merge.code == Code::OpLoopMerge ? RunLoop(block) : RunBlock(block);
    frame_->stops.erase(stop);
    if (label == kReturn) break;
    if (exits.size() > 1 || !exits.contains(label)) {
      exits = Resume(std::move(exits), label);
      break;
    }
    variables_ = std::move(exits.at(label).variables);
  }
  --nesting_;
  return exits;
}

Exits Lowering::RunBlock(const Block& block) {
  for (size_t i = 0; i + 1 < block.body.size(); ++i) Execute(block.body[i]);
  const Instruction& last = block.body.back();
  switch (last.code) {
    case Code::OpBranch: return Jump(block, last[0]);
    case Code::OpBranchConditional: return Branch(block);
    case Code::OpSwitch: return Switch(block);
    case Code::OpReturnValue: Store(frame_->result, Get(last[0])); break;
    // The pixel goes on in its caller, as it does on a GPU to serve its neighbours' derivatives.
    case Code::OpKill: variables_[kDiscardFlag] = ir::kAlways; break;
    default: break;
  }
  return Leave(kReturn);
}

Exits Lowering::Jump(const Block& from, Id label) {
  for (const Instruction& phi :
       frame_->function->blocks[frame_->function->block_of.at(label)].body) {
    if (phi.code != Code::OpPhi) break;
    for (size_t i = 0; i < phi.operands.size(); i += 2) {
      if (phi[i + 1] == from.label) Store(PointerOf(phi.id), Get(phi[i]));
    }
  }
  return RunFrom(label);
}

Exits Lowering::Branch(const Block& block) {
  const Instruction& branch = block.body.back();
  const Expr condition = Through({ir::Probe::Kind::kBranch, ""}, Get(branch[0]).front());
  if (const auto known = builder_.ConstOf(condition.id))
    return Jump(block, branch[*known != 0 ? 1 : 2]);
  const Value guard = builder_.guard;
  Variables before = variables_;
  builder_.guard = builder_.Within(condition.id);
  Exits if_true = Jump(block, branch[1]);
  variables_ = std::move(before);
  builder_.guard = guard;
  builder_.guard = builder_.Within((!condition).id);
  Exits if_false = Jump(block, branch[2]);
  builder_.guard = guard;
  return Choose(condition, std::move(if_true), std::move(if_false));
}

// Every case is an exit. Resuming them in order joins a case with what falls through into it.
Exits Lowering::Switch(const Block& block) {
  const Instruction& jump = block.body.back();
  const Expr selector = Through({ir::Probe::Kind::kBranch, ""}, Get(jump[0]).front());
  std::map<size_t, Id> cases{{frame_->function->block_of.at(jump[1]), jump[1]}};
  Exits exits;
  const auto add = [&](Id label, Expr taken) {
    Spend(variables_.size() / 8);
    Exit& exit = exits.try_emplace(label, Exit{Bool(false), variables_}).first->second;
    exit.taken = exit.taken || taken;
  };
  Expr matched = Bool(false);
  for (size_t i = 2; i < jump.operands.size(); i += 2) {
    add(jump[i + 1], Equal(selector, jump[i]));
    matched = matched || Equal(selector, jump[i]);
    cases[frame_->function->block_of.at(jump[i + 1])] = jump[i + 1];
  }
  add(jump[1], !matched);
  std::erase_if(exits,
                [&](const auto& exit) { return builder_.ConstOf(exit.second.taken.id) == 0U; });
  std::erase_if(cases, [&](const auto& entry) { return entry.second == block.merge[0]; });
  for (const auto& [position, label] : cases) frame_->stops.insert(label);
  for (const auto& [position, label] : cases) {
    frame_->stops.erase(label);
    exits = Resume(std::move(exits), label);
  }
  return exits;
}

// Runs on from `label` with the pixels that went there. The others keep their exits.
Exits Lowering::Resume(Exits exits, Id label) {
  if (frame_->stops.contains(label) || !exits.contains(label)) return exits;
  Exit exit = std::move(exits.extract(label).mapped());
  variables_ = std::move(exit.variables);
  if (exits.empty()) return RunFrom(label);
  const Value guard = std::exchange(builder_.guard, builder_.Within(exit.taken.id));
  Exits after = RunFrom(label);
  builder_.guard = guard;
  if (exits.size() > 1) return Merge(exit.taken, std::move(after), std::move(exits));
  exits.begin()->second.taken = Bool(true);
  return Choose(exit.taken, std::move(after), std::move(exits));
}

Exits Lowering::Choose(Expr condition, Exits if_true, Exits if_false) {
  for (auto& [label, exit] : if_false) {
    if (!if_true.contains(label)) exit.taken = !condition && exit.taken;
  }
  return Merge(condition, std::move(if_true), std::move(if_false));
}

// As Choose, where those of `others` that `if_true` lacks are never taken under `condition`.
Exits Lowering::Merge(Expr condition, Exits if_true, Exits others) {
  for (auto& [label, exit] : if_true) {
    const auto other = others.extract(label);
    exit.taken = Select(condition, exit.taken, other ? other.mapped().taken : Bool(false));
    if (!other) continue;
    const Variables& alternatives = other.mapped().variables;
    Spend(alternatives.size() / 64);
    for (size_t slot = 0; slot < alternatives.size(); ++slot) {
      Value& value = exit.variables[slot];
      if (value == alternatives[slot]) continue;
      value = builder_.Select(condition.id, value, alternatives[slot]);
      merges_.insert(value);
    }
  }
  others.merge(if_true);
  if (others.size() == 1) others.begin()->second.taken = Bool(true);
  return others;
}

void Lowering::FindWrites(std::span<const Block> blocks, std::set<Id>& written) {
  for (const Block& block : blocks) {
    for (const Instruction& instruction : block.body) {
      if (instruction.code == Code::OpStore) written.insert(module_.RootOf(instruction[0]));
      if (instruction.code == Code::OpKill) written.insert(kDiscardFlag);
      if (instruction.code == Code::OpExtInst &&
          (instruction[1] == GLSLstd450Modf || instruction[1] == GLSLstd450Frexp)) {
        written.insert(module_.RootOf(instruction[3]));
      }
      if (instruction.code != Code::OpFunctionCall) continue;
      // A callee writes its own copies of its arguments, which the caller then stores.
      const auto [callee, is_new] = writes_of_function_.try_emplace(instruction[0]);
      if (is_new) {
        FindWrites(module_.functions.at(instruction[0]).blocks, callee->second);
        std::erase_if(callee->second,
                      [&](Id id) { return id != kDiscardFlag && !globals_.contains(id); });
      }
      written.insert(callee->second.begin(), callee->second.end());
    }
  }
}

// Variables run on in pixels that have left the loop; Result picks the values that they left with.
Exits Lowering::RunLoop(const Block& header) {
  const Function& function = *frame_->function;
  const size_t first = function.block_of.at(header.label);
  std::set<Id> written;
  const auto blocks =
      std::span(function.blocks).subspan(first, function.block_of.at(header.merge[0]) - first);
  FindWrites(blocks, written);
  const std::vector<Id> leaving_arms = LeavingArms(function, blocks);
  frame_->stops.insert(leaving_arms.begin(), leaving_arms.end());

  const int line = glsl_.OriginOf(header.merge.line).file >= 0 ? header.merge.line : builder_.line;
  builder_.line = line;
  const Value guard = builder_.guard;
  const Value loop = builder_.guard = builder_.Emit(Op::kLoop, Type::kBool, {});
  std::vector<std::pair<size_t, Value>> phis;
  for (const Id variable : written) {
    const Pointer pointer = variable == kDiscardFlag ? Pointer() : PointerOf(variable);
    if (pointer.array >= 0) continue;
    const int count = variable == kDiscardFlag ? 1 : module_.TypeOf(pointer.type).scalars;
    for (int i = 0; i < count; ++i) {
      const auto slot = static_cast<size_t>(pointer.slot + i);
      variables_[slot] =
          builder_.Emit(Op::kPhi, builder_[variables_[slot]].type, {variables_[slot]});
      phis.emplace_back(slot, variables_[slot]);
    }
  }
  const Variables at_start = variables_;

  frame_->stops.insert(header.label);
  const auto next = frame_->stops.insert(header.merge[1]);
  Exits exits = RunBlock(header);
  frame_->stops.erase(next);
  exits = Resume(std::move(exits), header.merge[1]);
  frame_->stops.erase(header.label);

  builder_.line = line;
  const auto back = exits.extract(header.label);
  Expr again = back ? back.mapped().taken : Bool(false);
  const Variables& at_end = back ? back.mapped().variables : at_start;
  for (const auto& [slot, phi] : phis) builder_.SetNext(phi, at_end[slot]);
  // A pixel discarded in a call may have nothing else to end its loop.
  if (at_end[kDiscardFlag] != at_start[kDiscardFlag]) {
    const Expr discarded = Make(at_end[kDiscardFlag]);
    exits = Choose(again && discarded, {{kReturn, {Bool(true), at_end}}}, std::move(exits));
    again = again && !discarded;
  }
  if (exits.empty()) exits = {{kReturn, {Bool(true), at_end}}};  // It never ends.
  const Value repeat = builder_.Emit(Op::kRepeat, Type::kNone, {again.id});
  builder_.guard = guard;

  std::map<Value, Value> results;
  const auto after_loop = [&](Value& value) {
    if (value < loop || !ir::Encloses(builder_.code(), loop, builder_[value].guard)) return;
    const auto [result, is_new] = results.try_emplace(value);
    if (is_new) result->second = builder_.Emit(Op::kResult, builder_[value].type, {value, repeat});
    value = result->second;
  };
  if (exits.size() == 1) exits.begin()->second.taken = Bool(true);
  for (auto& [label, exit] : exits) {
    after_loop(exit.taken.id);
    for (Value& value : exit.variables) after_loop(value);
  }
  for (const Id arm : leaving_arms) frame_->stops.erase(frame_->stops.find(arm));
  for (const Id arm : leaving_arms) exits = Resume(std::move(exits), arm);
  return exits;
}

}  // namespace softshade::spirv
