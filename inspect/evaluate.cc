#include "inspect/evaluate.h"

#include <fmt/format.h>

#include "core/fail.h"
#include "inspect/probing_engine.h"
#include "inspect/stand_ins.h"

namespace softshade {

std::string Evaluation::Text() const {
  std::vector<std::string> parts;
  const ir::Type scalar = IsFloat()        ? ir::Type::kFloat
                          : type[0] == 'b' ? ir::Type::kBool
                                           : ir::Type::kInt;
  for (const double number : value) parts.push_back(TextOf(number, scalar));
  return parts.size() == 1 ? parts[0] : fmt::format("{}({})", type, fmt::join(parts, ", "));
}

// The expression goes into a global's initialiser, which runs before main() in every dialect.
// Overloading picks a variable that is named for its type, and the probes show its assignment.
Evaluation Evaluate(const Job& job, const std::string& expression) {
  if (job.layers.size() != 1) Fail("eval needs a single shader, not layers");
  if (expression.find_first_of(";{}#\n\\") != std::string::npos)
    Fail("'{}' is not an expression", expression);
  const std::shared_ptr<const Source> original = LoadSource(job.layers[0]);
  original->shader->interface();  // Errors in the file itself are reported as they are.
  const std::vector<SourceFile>& files = original->shader->glsl().files;
  SourceFile file = files.front();
  if (original->dialect == Dialect::kShadertoy && files.size() > 1)
    file.text += "\n" + files.back().text;
  constexpr std::string_view kPrefix = "ss_value_";
  for (const char* const type :
       {"float", "vec2",   "vec3",   "vec4",   "int",    "ivec2",  "ivec3", "ivec4", "uint",
        "uvec2", "uvec3",  "uvec4",  "bool",   "bvec2",  "bvec3",  "bvec4", "mat2",  "mat3",
        "mat4",  "mat2x3", "mat2x4", "mat3x2", "mat3x4", "mat4x2", "mat4x3"}) {
    file.text += fmt::format("\nbool ss_show({0} ss_x) {{ {0} {1}{0} = ss_x; return true; }}", type,
                             kPrefix);
  }
  file.text += fmt::format("\nbool ss_shown = ss_show(({}));\n", expression);

  Job probe = job;
  probe.layers[0].dialect = original->dialect;
  Source source = *SourceFromText(file, probe.layers[0]);
  source.godot.values = original->godot.values;
  source.godot.vertex = nullptr;
  try {
    source.shader->interface();
  } catch (const Error& error) {
    const std::string_view what = error.what();
    const std::string_view first_line = what.substr(0, what.find('\n'));
    Fail("cannot evaluate '{}': {}", expression,
         first_line.find("'ss_show'") != std::string_view::npos
             ? "it is not a scalar, vector or matrix"
             : first_line.substr(first_line.find(": ") + 2));
  }
  source.effect = original->effect;

  ProbingEngine engine(1);
  Scene scene(probe, {std::make_shared<const Source>(source)}, engine);
  SupplyStandIns(scene, probe);
  Evaluation result;
  engine.before_draw = [](Draw& draw) { draw.area = {0, 0, 1, 1}; };
  struct Found {};
  engine.watch = [&](const Sight& sight) {
    const bool is_result = sight.probe() != nullptr &&
                           sight.probe()->kind == ir::Probe::Kind::kAssign &&
                           sight.probe()->name.starts_with(kPrefix);
    if (sight.probe() != nullptr && !is_result && !result.value.empty()) throw Found();
    if (!is_result) return;
    result.type = sight.probe()->name.substr(kPrefix.size());
    for (size_t i = 0; i < 4 && sight.instr().args[i] != ir::kNoValue; ++i)
      result.value.push_back(sight.Number(i, 0));
  };
  try {
    scene.Render();
  } catch (const Found&) {
    // The rest of the shader need not run.
  }
  if (result.value.empty()) Fail("cannot evaluate '{}': the shader draws nothing", expression);
  return result;
}

}  // namespace softshade
