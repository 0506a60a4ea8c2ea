// Global code motion's late schedule (Click, PLDI 1995), over the tree of guards: walking
// backwards, each value moves down to the deepest guard that encloses all its uses.
#include <map>

#include "shader/passes/facts.h"
#include "shader/passes/passes.h"

namespace softshade::ir {
namespace {

// A test of a guard costs about as much as this many additions, counting mispredictions.
constexpr int kWorthGuarding = 24;

class Narrower {
 public:
  explicit Narrower(const Program& source)
      : source_(source),
        program_(source),
        facts_(source),
        needed_(source.code.size(), kNoValue),
        pinned_(source.code.size()) {
    for (Value v = 1; v < source.size(); ++v) {
      const Instr& instr = source[v];
      if (instr.op == Op::kWithin) guards_[KeyOf(instr.guard, instr.args[1], Test::kTrue)] = v;
      // These are used by an instruction that the walk meets after them.
      if (instr.op == Op::kPhi) Use(instr.args[1], instr.guard);
    }
  }

  Program Run() && {
    for (Value v = source_.size() - 1; v > 0; --v) Place(v);
    RemoveCheapGuards();
    return std::move(program_);
  }

 private:
  enum class Test : uint8_t { kTrue, kFalse, kNonZero };
  using Key = std::tuple<Value, Value, Test>;

  Key KeyOf(Value parent, Value value, Test test) const {
    if (test == Test::kNonZero || source_[value].op != Op::kNot) return {parent, value, test};
    return {parent, source_[value].args[0], test == Test::kTrue ? Test::kFalse : Test::kTrue};
  }

  Value Append(Op op, Type type, Value a, Value b, Value guard) {
    program_.code.push_back({op, type, {a, b, kNoValue, kNoValue, kNoValue}, 0, guard, 0});
    return program_.size() - 1;
  }

  Value Narrowed(Value parent, Value value, Test test) {
    const auto [entry, is_new] = guards_.try_emplace(KeyOf(parent, value, test));
    if (!is_new) return entry->second;
    const Value home = facts_[value].rate == Rate::kPixel ? parent : kAlways;
    if (test == Test::kNonZero) {
      if (zero_ == kNoValue) zero_ = Append(Op::kConst, Type::kFloat, kNoValue, kNoValue, kAlways);
      value = Append(Op::kEqual, Type::kBool, value, zero_, home);
    }
    if (test != Test::kTrue) value = Append(Op::kNot, Type::kBool, value, kNoValue, home);
    return entry->second = Append(Op::kWithin, Type::kBool, parent, value, parent);
  }

  void Use(Value v, Value guard) {
    // A value does not move into a loop.
    const Value home_loop = LoopOf(program_.code, source_[v].guard);
    for (Value loop = LoopOf(program_.code, guard); loop > home_loop;
         loop = LoopOf(program_.code, guard)) {
      guard = program_[loop].guard;
    }
    needed_[v] = needed_[v] == kNoValue ? guard : CommonGuard(program_.code, needed_[v], guard);
  }

  bool CanMove(Value v) {
    return IsPure(source_[v].op) && !pinned_[v] && facts_[v].rate == Rate::kPixel;
  }

  bool IsColour(Value v) {
    return CanMove(v) && facts_[v].from_texel && facts_[v].range.VanishesTimesZero();
  }

  void Place(Value v) {
    const Instr& instr = source_[v];
    Value guard = instr.guard;
    if (CanMove(v) && needed_[v] != kNoValue && Encloses(program_.code, guard, needed_[v])) {
      guard = program_.code[v].guard = needed_[v];
    }
    // A derivative reads its neighbours, whatever they themselves need.
    if (pinned_[v] || IsDerivative(instr.op)) {
      ForEachArg(instr, [&](Value arg) { pinned_[arg] = true; });
    }
    std::array<Value, 5> needs;
    needs.fill(guard);
    const auto [a, b, c, unused, also_unused] = instr.args;
    if (instr.op == Op::kSelect) {
      if (CanMove(b)) needs[1] = Narrowed(guard, a, Test::kTrue);
      if (CanMove(c)) needs[2] = Narrowed(guard, a, Test::kFalse);
    } else if (instr.op == Op::kMul && IsColour(a) && source_[b].op != Op::kConst) {
      needs[0] = Narrowed(guard, b, Test::kNonZero);
    } else if (instr.op == Op::kMul && IsColour(b) && source_[a].op != Op::kConst) {
      needs[1] = Narrowed(guard, a, Test::kNonZero);
    } else if (IsFetch(instr.op)) {
      needs[kDirect] = kAlways;
    } else if (instr.op == Op::kResult) {
      needs[0] = source_[b].guard;
    }
    for (size_t i = 0; i < needs.size(); ++i) {
      if (instr.args[i] != kNoValue) Use(instr.args[i], needs[i]);
    }
  }

  void RemoveCheapGuards() {
    PerValue<int> cost(program_.code.size());
    for (Value v = 1; v < program_.size(); ++v) {
      const Op op = program_[v].op;
      // These need their exact guard.
      const bool is_masked = op == Op::kLoop || IsWrite(op) || IsFetch(op);
      const int own = is_masked ? kWorthGuarding : op == Op::kWithin ? 0 : Info(op).cost;
      for (Value g = program_[v].guard; g != kAlways; g = program_[g].guard) cost[g] += own;
    }
    for (Instr& instr : program_.code) {
      while (instr.op != Op::kWithin && program_[instr.guard].op == Op::kWithin &&
             cost[instr.guard] < kWorthGuarding) {
        instr.guard = program_[instr.guard].guard;
      }
    }
  }

  const Program& source_;
  Program program_;
  Facts facts_;
  PerValue<Value> needed_;  // The deepest guard that encloses the uses seen so far.
  PerValue<bool> pinned_;
  std::map<Key, Value> guards_;
  Value zero_ = kNoValue;
};

}  // namespace

Program NarrowGuards(const Program& program) {
  return Schedule(RemoveUnused(Narrower(program).Run()));
}

}  // namespace softshade::ir
