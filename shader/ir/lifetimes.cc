#include "shader/ir/lifetimes.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace softshade::ir {

PerValue<Interval> Lifetimes(const Program& program) {
  const PerValue<Value> ends = LoopEnds(program);
  PerValue<Interval> lives(program.code.size());
  for (Value v = 0; v < program.size(); ++v) lives[v] = {v, v};
  // A value from before a loop is read in every iteration.
  const auto use = [&](Value value, int at, Value guard) {
    for (Value loop = LoopOf(program.code, guard); loop > value;
         loop = LoopOf(program.code, program[loop].guard)) {
      at = ends[loop];
    }
    lives[value].last = std::max(lives[value].last, at);
  };
  for (Value v = program.size() - 1; v > 0; --v) {
    const Instr& instr = program[v];
    if (instr.op == Op::kPhi) {
      lives[v] = {instr.guard, ends[instr.guard]};
      use(instr.args[1], ends[instr.guard], instr.guard);
    }
    if (instr.op == Op::kResult) {
      lives[v].first = program[instr.args[1]].guard;
      use(instr.args[0], v, lives[v].first);
    }
    ForEachArg(instr, [&](Value arg) { use(arg, v, instr.guard); });
    // Whoever tests a guard may test its parents first.
    use(instr.guard, instr.op == Op::kWithin ? lives[v].last : v, instr.guard);
  }
  return lives;
}

std::vector<int> AssignSlots(const std::vector<Interval>& intervals) {
  std::vector<size_t> order(intervals.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return intervals[a].first < intervals[b].first; });
  using Holder = std::pair<int, int>;  // Until when, and which slot.
  std::priority_queue<Holder, std::vector<Holder>, std::greater<>> held;
  std::vector<int> unused;
  std::vector<int> slots(intervals.size());
  for (const size_t i : order) {
    for (; !held.empty() && held.top().first < intervals[i].first; held.pop())
      unused.push_back(held.top().second);
    if (unused.empty()) unused.push_back(static_cast<int>(held.size()));
    slots[i] = unused.back();
    unused.pop_back();
    held.emplace(intervals[i].last, slots[i]);
  }
  return slots;
}

}  // namespace softshade::ir
