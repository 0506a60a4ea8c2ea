#include "inspect/trace.h"

#include <fmt/format.h>

#include "core/fail.h"
#include "inspect/probing_engine.h"
#include "video/playback.h"

namespace softshade {
namespace {

using Kind = ir::Probe::Kind;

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

}  // namespace softshade
