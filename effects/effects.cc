#include "effects/effects.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/easing.h"
#include "core/fail.h"
#include "core/level.h"
#include "core/limits.h"
#include "effects/spring.h"

namespace softshade {
namespace embedded {
extern const std::string_view kTrampoline, kMagnifier, kPush;
}  // namespace embedded

namespace effects {
namespace {

// The user's value of one of an effect's parameters, or else its default.
class Settings {
 public:
  Settings(std::string_view effect, const Moment& moment)
      : effect_(*FindEffect(effect)), set_(moment.set) {}

  bool Has(const std::string& name) const { return set_.contains(name); }
  const Numbers& All(const std::string& name) const {
    if (Has(name)) return set_.at(name);
    return std::find_if(effect_.parameters.begin(), effect_.parameters.end(),
                        [&](const Parameter& parameter) { return parameter.name == name; })
        ->initial;
  }
  double operator[](const std::string& name) const { return All(name).front(); }

 private:
  const Effect& effect_;
  const std::map<std::string, Numbers>& set_;
};

Pose DriveTrampoline(const Moment& moment, const Rect& rect) {
  const Settings set("trampoline", moment);
  const double width = moment.size.width;
  const double height = moment.size.height;
  Pose pose{rect,
            {{"force", {set["force"]}},
             {"screen_pos", {rect.x / width, rect.y / height}},
             {"screen_size", {rect.width / width, rect.height / height}}}};
  if (set.Has("force")) {
    if (moment.set.size() > 1)
      Fail("trampoline: set either force or the spring's settings, not both");
    return pose;
  }
  if (!moment.timed) {
    if (moment.set.empty()) return pose;
    Fail("trampoline: the spring's settings act over time; add --time or --frames");
  }
  if (moment.time * moment.fps > limits::kFrames) {
    Fail("trampoline: time {} is past the limit of {} frames", moment.time, limits::kFrames);
  }
  Spring spring(
      {set["height"], set["stiffness"], set["dampening"], set["amplitude"], set["start_delay"]});
  const double now = std::round(moment.time * moment.fps);
  // A frame's picture is drawn before a script can activate the spring again.
  std::set<double> activations;
  for (const double at : set.All("activate")) {
    if (const double frame = std::round(at * moment.fps); frame < now) activations.insert(frame);
  }
  for (double frame = 0; frame <= now; ++frame) {
    if (spring.is_resting()) {
      const auto next = activations.lower_bound(frame);
      frame = next != activations.end() ? *next : now;
    }
    pose.finished = spring.Step(static_cast<float>(1 / moment.fps));
    if (activations.contains(frame)) spring.Activate();
  }
  pose.uniforms["force"] = {spring.force()};
  return pose;
}

Pose DriveMagnifier(const Moment& moment, const Rect& start) {
  const Settings set("magnifier", moment);
  Rect rect = start;
  rect.x += set.All("velocity")[0] * moment.time;
  rect.y += set.All("velocity")[1] * moment.time;
  const double zoom = set["zoom"] + set["zoom_speed"] * moment.time;
  // The screen under the middle of the lens stays where it is. SCREEN_UV has y up.
  const Numbers centred{
      zoom * (rect.x + rect.width / 2) / moment.size.width,
      zoom * (moment.size.height - (rect.y + rect.height / 2)) / moment.size.height};
  return {rect,
          {{"tiling", set.Has("tiling") ? set.All("tiling") : Numbers{1 - zoom, 1 - zoom}},
           {"offset", set.Has("offset") ? set.All("offset") : centred}}};
}

Pose DrivePush(const Moment& moment, const Rect& rect) {
  const Settings set("push", moment);
  if (set.Has("progress") && set.Has("speed")) Fail("push: set either progress or speed, not both");
  auto progress = static_cast<float>(set["progress"]);
  if (!set.Has("progress") && (moment.timed || set.Has("speed"))) {
    const float cycles = static_cast<float>(moment.time) * static_cast<float>(set["speed"]);
    progress = cycles - std::floor(cycles);
  }
  if (set["ease"] != 0) progress = Ease(Easing::kOutBack, progress);
  return {rect, {{"progress", {progress}}, {"direction", set.All("direction")}}};
}

}  // namespace

std::span<const Effect> AllEffects() {
  constexpr Spring::Settings kSpring;
  static const Effect kEffects[] = {
      {"trampoline",
       "pulls or pushes the screen like a trampoline",
       embedded::kTrampoline,
       Dialect::kGodot3,
       Native::kTrampoline,
       {{"force", "float", {0.4}, "-0.5 (push) to 1 (pull); over time the spring sets it"},
        {"height", "float", {kSpring.height}, "the force at which the spring is released"},
        {"stiffness", "float", {kSpring.stiffness}, "of the spring"},
        {"dampening", "float", {kSpring.dampening}, "of the spring"},
        {"amplitude", "float", {kSpring.amplitude}, "the largest force that the spring gives"},
        {"start_delay", "float", {kSpring.start_delay}, "seconds of ease-in before the release"},
        {"activate", "float[]", {0}, "the times at which it starts, or starts again"}},
       DriveTrampoline},
      {"magnifier",
       "a lens over the screen",
       embedded::kMagnifier,
       Dialect::kGodot3,
       Native::kMagnifier,
       {{"zoom", "float", {0.5}, "magnifies by 1 / (1 - zoom) about the middle of the rect"},
        {"zoom_speed", "float", {0}, "added to zoom each second"},
        {"velocity", "vec2", {0, 0}, "of the lens, in pixels a second"},
        {"tiling", "vec2", {0.5, 0.5}, "the shader's own scale, instead of 1 - zoom"},
        {"offset", "vec2", {0.25, 0.25}, "the shader's own offset, instead of the centred one"}},
       DriveMagnifier},
      {"push",
       "one picture pushes another out",
       embedded::kPush,
       Dialect::kTransition,
       Native::kPush,
       {{"progress", "float", {0.5}, "0 shows from, 1 shows to; over time, speed sets it"},
        {"speed", "float", {0.25}, "pushes a second"},
        {"direction", "vec2", {-1, 0}, "the way the pictures move: each -1, 0 or 1, with y down"},
        {"ease", "bool", {0}, "ease out, overshooting the end and coming back"}},
       DrivePush}};
  return kEffects;
}

const Effect* FindEffect(std::string_view name) {
  for (const Effect& effect : AllEffects()) {
    if (effect.name == name) return &effect;
  }
  return nullptr;
}

Image DefaultLens(const Rect& rect) {
  // A smaller texture would show its texels on the rim of a large lens; a larger one gains nothing.
  constexpr double kLongest = 1024;
  const double scale = std::min(1.0, kLongest / std::max(rect.width, rect.height));
  const Size size{std::max(1, static_cast<int>(rect.width * scale)),
                  std::max(1, static_cast<int>(rect.height * scale))};
  const double radius = std::min(size.width, size.height) / 2.0;
  Image lens(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double dx = x + 0.5 - size.width / 2.0;
      const double dy = y + 0.5 - size.height / 2.0;
      lens.view().Pixels(y)[x] =
          0xffffffU | LevelOf(static_cast<float>(radius - std::sqrt(dx * dx + dy * dy))) << 24;
    }
  }
  return lens;
}

}  // namespace effects
}  // namespace softshade
