#include "inspect/trace.h"

#include <fmt/format.h>

#include "core/fail.h"
#include "inspect/probing_engine.h"
#include "inspect/stand_ins.h"
#include "video/playback.h"

namespace softshade {
namespace {

using Kind = ir::Probe::Kind;

std::string TextOf(double number, ir::Type type) {
  if (type == ir::Type::kBool) return number != 0 ? "true" : "false";
  return type == ir::Type::kFloat ? fmt::format("{}", static_cast<float>(number))
                                  : fmt::format("{}", static_cast<int64_t>(number));
}

std::string Values(const Sight& sight, int lane, size_t most = 4) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < most && sight.instr().args[i] != ir::kNoValue; ++i) {
    parts.push_back(TextOf(sight.Number(i, lane), sight.program[sight.instr().args[i]].type));
  }
  return parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", "));
}

std::string Describe(const Sight& sight, int lane) {
  const ir::Probe& probe = *sight.probe();
  if (probe.kind == Kind::kBranch) return "-> " + Values(sight, lane);
  if (probe.kind == Kind::kAssign) {
    return fmt::format("{}{} = {}", probe.name,
                       probe.count > 0 ? fmt::format(" (from number {})", probe.count) : "",
                       Values(sight, lane));
  }
  if (probe.kind != Kind::kFetch) return "";
  if (probe.count == 1) return " gives " + Values(sight, lane);
  const double level = sight.Number(2, lane);
  return fmt::format("fetch {} at {}{}", probe.name, Values(sight, lane, 2),
                     level > 0 ? fmt::format(", level {:.3}", level) : "");
}

}  // namespace

Trace TracePixel(const Job& job, Pixel pixel, size_t most_steps) {
  ProbingEngine engine(1);
  video::Playback playback(job, engine);
  Scene& scene = playback.scene();
  const Size size = scene.size();
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width || pixel.y >= size.height) {
    Fail("the pixel {},{} is outside the {}x{} picture", pixel.x, pixel.y, size.width, size.height);
  }
  const Source& source = scene.layer(0).source();
  engine.y_up = source.dialect != Dialect::kGodot4;
  const int row = engine.y_up ? size.height - 1 - pixel.y : pixel.y;
  Trace trace;
  engine.before_draw = [&](Draw& draw) {
    // A feedback shader runs earlier frames first. Only the last is shown.
    if (source.dialect == Dialect::kShadertoy &&
        draw.shader == source.shadertoy.passes.front().shader)
      trace = {};
    if (job.layers.size() > 1 || draw.shader != source.shader) return;
    // Nothing reads the other pixels of the last pass.
    Area& area = draw.area;
    area = {std::max(area.left, pixel.x), std::max(area.top, row),
            std::min(area.right, pixel.x + 1), std::min(area.bottom, row + 1)};
  };
  engine.watch = [&](const Sight& sight) {
    const int lane =
        (row - sight.tile.PixelY(0)) * ref::kTileWidth + pixel.x - sight.tile.PixelX(0);
    if (lane < 0 || lane >= ref::kTileLanes || sight.PixelOf(lane) != pixel ||
        !sight.tile.IsDrawn(lane))
      return;
    trace.is_covered = true;
    const std::string what =
        sight.probe() != nullptr && sight.IsActive(lane) ? Describe(sight, lane) : "";
    if (what.empty()) return;
    if (what.starts_with(' ')) {
      if (trace.left_out == 0) trace.steps.back().what += what;
    } else if (trace.steps.size() == most_steps) {
      ++trace.left_out;
    } else {
      const GlslText& glsl = sight.draw.shader->glsl();
      const Origin origin = sight.origin();
      trace.steps.push_back({glsl.files[static_cast<size_t>(origin.file)].name, origin.line,
                             std::string(glsl.LineText(origin)), what});
    }
  };
  const Image picture = playback.Render();
  for (size_t c = 0; c < 4; ++c)
    trace.levels[c] = static_cast<int>(picture.view().Pixels(pixel.y)[pixel.x] >> (8 * c) & 255);
  return trace;
}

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
  if (original->effect != nullptr) source.effect = original->effect;

  ProbingEngine engine(1);
  Scene scene(probe, {std::make_shared<const Source>(source)}, engine);
  SupplyStandIns(scene, probe);
  Evaluation result;
  engine.before_draw = [](Draw& draw) { draw.area = {0, 0, 1, 1}; };
  struct Found {};
  engine.watch = [&](const Sight& sight) {
    const bool is_result = sight.probe() != nullptr && sight.probe()->kind == Kind::kAssign &&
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
