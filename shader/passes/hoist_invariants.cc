#include "shader/passes/facts.h"
#include "shader/passes/passes.h"
#include "shader/passes/rewriter.h"

namespace softshade::ir {
namespace {

Value OutermostGuard(const PerValue<Instr>& code, const Instr& instr) {
  Value guard = instr.guard;
  for (Value loop = LoopOf(code, guard); loop != kAlways; loop = LoopOf(code, guard)) {
    // A fetch in a branch may be too rarely needed to be worth doing in advance.
    bool stays = IsFetch(instr.op) && guard != loop;
    ForEachArg(instr, [&](Value arg) {
      stays = stays || arg == loop || Encloses(code, loop, code[arg].guard);
    });
    if (stays) break;
    guard = code[loop].guard;
  }
  return guard;
}

}  // namespace

Program HoistInvariants(const Program& program) {
  Facts facts(program);
  Rewriter rewriter(program);
  for (Value v = 1; v < program.size(); ++v) {
    Instr instr = rewriter.Translate(v);
    if (IsPure(instr.op)) {
      // A separable fetch is cheap, and branches often repeat one. NarrowGuards moves it back in.
      const bool is_free = facts[v].rate != Rate::kPixel || facts.IsSeparable(v);
      instr.guard = is_free ? kAlways : OutermostGuard(rewriter.builder.code(), instr);
    }
    rewriter.Copy(v, instr);
  }
  return RemoveUnused(std::move(rewriter.builder).Finish());
}

}  // namespace softshade::ir
