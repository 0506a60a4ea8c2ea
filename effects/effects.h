// The three built-in effects: their shaders, their parameters, and the drivers that turn
// parameters and time into uniforms.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "core/job.h"
#include "shader/shader.h"

namespace softshade::effects {

struct Parameter {
  std::string name;
  std::string type_name;
  Numbers initial;
  std::string help;
};

// One frame of a job, as a driver sees it.
struct Moment {
  const std::map<std::string, Numbers>& set;  // What the user has given.
  Size size;
  double time = 0;
  double fps = 60;
  bool timed = false;  // The job has a time or several frames.
};

// What a driver decides.
struct Pose {
  Rect rect;
  std::map<std::string, Numbers> uniforms;
  bool finished = false;  // The trampoline's spring came to rest in this frame.
};

struct Effect {
  std::string name;
  std::string summary;
  std::string_view source;
  Dialect dialect;
  Native native;
  std::vector<Parameter> parameters;
  Pose (*drive)(const Moment& moment, const Rect& rect);
};

std::span<const Effect> AllEffects();
const Effect* FindEffect(std::string_view name);

// The magnifier's lens when the user gives none: a disc with a soft rim, as wide as the shorter
// side of a rect of this shape.
Image DefaultLens(const Rect& rect);

}  // namespace softshade::effects
