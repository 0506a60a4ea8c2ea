// A list scheduler that works backwards, so that a value is computed as late as it can be. Each
// loop's body is scheduled by itself, and the loop then counts as one instruction.
#include <algorithm>
#include <cassert>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "shader/passes/passes.h"

namespace softshade::ir {
namespace {

// More fetches in a row would push their texels out of the L1 cache before they are used.
constexpr size_t kLargestBatch = 4;

class Scheduler {
 public:
  explicit Scheduler(const Program& program)
      : program_(program), needs_(program.code.size()), users_(program.code.size()) {
    std::vector<Value> last_access(program.arrays.size(), kNoValue);
    for (Value v = 1; v < program.size(); ++v) {
      const Instr& instr = program[v];
      if (instr.op == Op::kPhi || instr.op == Op::kRepeat || instr.op == Op::kResult) {
        fixed_[NodeOf(v)].push_back(v);
      } else {
        members_[LevelOf(v)].push_back(v);
      }
      Order(instr.guard, v);
      ForEachArg(instr, [&](Value arg) { Order(arg, v); });
      if (IsMemory(instr.op)) {
        if (last_access[instr.imm] != kNoValue) Order(last_access[instr.imm], v);
        last_access[instr.imm] = v;
      }
    }
  }

  std::vector<Value> Run() && {
    order_ = {kAlways};
    Append(kAlways);
    assert(order_.size() == program_.code.size());
    return std::move(order_);
  }

 private:
  Value LevelOf(Value v) const { return LoopOf(program_.code, program_[v].guard); }

  // A loop stands for its own Phis, Repeat and Results.
  Value NodeOf(Value v) const {
    const Op op = program_[v].op;
    if (op == Op::kResult) return program_[program_[v].args[1]].guard;
    return op == Op::kPhi || op == Op::kRepeat ? program_[v].guard : v;
  }

  // Records that `first` comes before `second`, or that the loops around them do.
  void Order(Value first, Value second) {
    if (first == kAlways) return;
    first = NodeOf(first);
    second = NodeOf(second);
    // An inner loop has a larger index than the loops around it.
    while (LevelOf(first) != LevelOf(second)) {
      Value& inner = LevelOf(first) > LevelOf(second) ? first : second;
      inner = LevelOf(inner);
    }
    if (first == second) return;
    needs_[second].push_back(first);
    ++users_[first];
  }

  // The ready guard nearest to `current`: the shallowest below it, or else below its parent.
  Value NextGuard(const std::map<Value, std::set<Value>>& ready, Value current) const {
    for (;; current = program_[current].guard) {
      std::optional<std::tuple<int, Value, Value>> best;
      for (const auto& [guard, values] : ready) {
        int depth = 0;
        Value g = guard;
        for (; g != current && g != kAlways; g = program_[g].guard) --depth;
        if (g == current)
          best = std::max(best, std::optional(std::tuple(depth, *values.rbegin(), guard)));
      }
      if (best) return std::get<2>(*best);
    }
  }

  std::vector<Value> Backwards(Value level) {
    std::map<Value, std::set<Value>> ready;  // By guard.
    std::set<Value, std::greater<>> fetches;
    std::vector<Value> backwards;
    const auto make_ready = [&](Value v) {
      if (program_[v].op == Op::kSample) {
        fetches.insert(v);
      } else {
        ready[program_[v].guard].insert(v);
      }
    };
    const auto take = [&](Value v) {
      backwards.push_back(v);
      for (const Value need : needs_[v]) {
        if (--users_[need] == 0) make_ready(need);
      }
    };
    Value output = kNoValue;
    for (const Value v : members_[level]) {
      if (program_[v].op == Op::kOutput) {
        output = v;
      } else if (users_[v] == 0) {
        make_ready(v);
      }
    }
    if (output != kNoValue) take(output);
    for (Value guard = level; !ready.empty() || !fetches.empty();) {
      if (ready.empty() || fetches.size() >= kLargestBatch) {
        for (const Value fetch : std::exchange(fetches, {})) take(fetch);
        continue;
      }
      if (!ready.contains(guard)) guard = NextGuard(ready, guard);
      std::set<Value>& values = ready[guard];
      const Value v = values.extract(std::prev(values.end())).value();
      if (values.empty()) ready.erase(guard);
      take(v);
    }
    return backwards;
  }

  void Append(Value level) {
    const std::vector<Value> backwards = Backwards(level);
    for (auto v = backwards.rbegin(); v != backwards.rend(); ++v) {
      order_.push_back(*v);
      for (const Value part : fixed_[*v]) {
        if (program_[part].op == Op::kRepeat) Append(*v);
        order_.push_back(part);
      }
    }
  }

  const Program& program_;
  PerValue<std::vector<Value>> needs_;
  PerValue<int> users_;
  std::map<Value, std::vector<Value>> members_;  // By loop.
  std::map<Value, std::vector<Value>> fixed_;
  std::vector<Value> order_;
};

}  // namespace

Program Schedule(const Program& program) { return Reordered(program, Scheduler(program).Run()); }

}  // namespace softshade::ir
