#include <fmt/core.h>

#include "cli/each_shader.h"
#include "inspect/evaluate.h"

namespace softshade::cli {

int Eval(const Flags& flags) {
  const Evaluation result = Evaluate(flags.job.ToJob(), flags.expression);
  fmt::print("{}",
             flags.json
                 ? Dump({{"type", result.type}, {"value", result.value}, {"text", result.Text()}})
                 : result.Text() + "\n");
  return kFine;
}

}  // namespace softshade::cli
