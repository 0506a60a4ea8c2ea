// The GLSL that Godot puts around a shader's own code.
#pragma once

#include "shader/dialect/godot.h"

namespace softshade::dialect {

struct GodotCode {
  struct Varying {
    std::string type;
    std::string name;  // An array's elements are listed one by one.
    bool flat = false;
  };

  Dialect version = Dialect::kGodot3;
  Tokens tokens;  // Plain GLSL by now.
  std::vector<Varying> varyings;
  bool has_vertex = false;
  bool has_fragment = false;
  bool moves_vertices = false;
  bool names_colour = false;
  bool names_modulate = false;
};

GodotVaryings LayOutVaryings(const GodotCode& code);
Tokens VertexStage(const GodotCode& code);
Tokens FragmentStage(const GodotCode& code);

}  // namespace softshade::dialect
