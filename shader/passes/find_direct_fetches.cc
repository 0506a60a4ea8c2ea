#include <map>
#include <set>

#include "shader/ir/expr.h"
#include "shader/passes/facts.h"
#include "shader/passes/passes.h"
#include "shader/passes/rewriter.h"

namespace softshade::ir {
namespace {

constexpr int kDeepest = 12;

// Builds conditions under which a value equals a channel of one fetch, but for the sign of zero.
class Matcher {
 public:
  Matcher(Builder& builder, Facts& facts, Value fetch)
      : builder_(builder), facts_(facts), fetch_(fetch) {}

  Expr IsChannel(Value v, uint32_t channel, int depth = 0) {
    const auto known = known_.find({v, channel});
    if (known != known_.end()) return known->second;
    return known_[{v, channel}] = depth > kDeepest ? Bool(false) : Match(v, channel, depth + 1);
  }

 private:
  Expr Match(Value v, uint32_t channel, int depth) {
    const Instr instr = builder_[v];
    const auto [a, b, c, unused, also_unused] = instr.args;
    const Instr fetch = builder_[fetch_];
    if (channel == 3 && builder_.IsFloat(v, 1)) {
      return Bool(fetch.op == Op::kSample && builder_.resources().sites[fetch.imm].opaque);
    }
    if (!facts_[v].from_texel && channel != 3) return Bool(false);
    switch (instr.op) {
      case Op::kChannel: return Bool(a == fetch_ && instr.imm == channel);
      case Op::kSelect:
        return Select(Make(a), IsChannel(b, channel, depth), IsChannel(c, channel, depth));
      case Op::kAdd:
        return (IsChannel(a, channel, depth) && IsZero(b, depth)) ||
               (IsChannel(b, channel, depth) && IsZero(a, depth));
      case Op::kMul:
        return (IsChannel(a, channel, depth) && Equal(Make(b), 1.0f)) ||
               (IsChannel(b, channel, depth) && Equal(Make(a), 1.0f));
      case Op::kGreater: return IsChannel(a, channel, depth) && Bool(builder_.IsFloat(b, 0));
      case Op::kLesser: return IsChannel(a, channel, depth) && Bool(builder_.IsFloat(b, 1));
      default: return Bool(false);
    }
  }

  Expr IsZero(Value v, int depth) {
    const Instr instr = builder_[v];
    if (!facts_[v].from_texel) return Equal(Make(v), 0.0f);
    if (instr.op != Op::kMul || depth > kDeepest) return Bool(false);
    const Value colour = facts_[instr.args[0]].from_texel ? instr.args[0] : instr.args[1];
    const Value weight = colour == instr.args[0] ? instr.args[1] : instr.args[0];
    return facts_[colour].range.IsFinite() ? Equal(Make(weight), 0.0f) : Bool(false);
  }

  Expr Make(Value v) { return {&builder_, v}; }
  Expr Bool(bool value) { return Make(builder_.Bool(value)); }

  Builder& builder_;
  Facts& facts_;
  Value fetch_;
  std::map<std::pair<Value, uint32_t>, Expr> known_;
};

// The channels repeat most of each other's terms. This takes each once, the slowest-changing first.
Value Regrouped(Builder& builder, Facts& facts, Value condition) {
  std::set<std::pair<Rate, Value>> terms;
  std::set<Value> seen;
  for (std::vector<Value> pending{condition}; !pending.empty();) {
    const Value v = pending.back();
    pending.pop_back();
    if (!seen.insert(v).second) continue;
    if (builder[v].op == Op::kAnd && builder[v].guard == kAlways) {
      pending.insert(pending.end(), {builder[v].args[0], builder[v].args[1]});
    } else {
      terms.emplace(facts[v].rate, v);
    }
  }
  Value all = kAlways;
  for (const auto& [rate, term] : terms) all = builder.Emit(Op::kAnd, all, term);
  return all;
}

// Whether `condition` can be computed before `fetch`. Loops and arrays are taken to prevent it.
bool CanPrecede(const Builder& builder, Value condition, Value fetch) {
  std::set<Value> seen;
  std::vector<Value> pending{condition};
  while (!pending.empty()) {
    const Value v = pending.back();
    pending.pop_back();
    if (v == fetch || builder[v].op == Op::kResult || builder[v].op == Op::kLoad) return false;
    if (!seen.insert(v).second) continue;
    pending.push_back(builder[v].guard);
    ForEachArg(builder[v], [&](Value arg) { pending.push_back(arg); });
  }
  return true;
}

}  // namespace

Program FindDirectFetches(const Program& program) {
  if (program.float_target) return program;
  Rewriter rewriter(program);
  for (Value v = 1; v < program.size(); ++v) rewriter.Copy(v, rewriter.Translate(v));
  Builder& builder = rewriter.builder;
  builder.guard = kAlways;
  Facts facts(builder.program());
  const Instr output = builder[rewriter.renamed[program.size() - 1]];
  // The kernel sets the alpha of a direct fetch if the output's is always 1.
  const uint32_t channels = builder.IsFloat(output.args[3], 1) ? 3 : 4;
  for (Value v = 1; v < program.size(); ++v) {
    const Value fetch = rewriter.renamed[v];
    if (!IsFetch(program[v].op) || !facts[fetch].from_texel || facts[fetch].range.nan ||
        LoopOf(program.code, program[v].guard) != kAlways)
      continue;
    Matcher matcher(builder, facts, fetch);
    Expr direct = matcher.IsChannel(output.args[0], 0);
    for (uint32_t c = 1; c < channels; ++c) direct = direct && matcher.IsChannel(output.args[c], c);
    direct.id = Regrouped(builder, facts, direct.id);
    if (builder.ConstOf(direct.id) != 0U && CanPrecede(builder, direct.id, fetch))
      builder.SetDirect(fetch, direct.id);
  }
  return Schedule(RemoveUnused(std::move(builder).Finish()));
}

}  // namespace softshade::ir
