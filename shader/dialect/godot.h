// Godot's canvas_item shaders, as GLSL.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/job.h"
#include "shader/dialect/tokens.h"
#include "shader/interface.h"

namespace softshade::dialect {

struct GodotSampler {
  Sampler sampler;
  Color unbound{1, 1, 1, 1};
  bool is_screen = false;
};

// A varying, VERTEX, UV or COLOR, as the numbers that pass from `vertex()` to `fragment()`.
struct GodotVaryings {
  int count = 0;           // Of vec4s. The first is VERTEX and UV, the second COLOR.
  std::vector<bool> flat;  // By number.
};

// Both stages take the uniforms that render/godot/node.cc lists. The vertex stage is itself a
// fragment shader: pixel (corner, i) is vec4 number i of that corner's varyings.
struct GodotShader {
  Source fragment;
  std::optional<Source> vertex;
  GodotVaryings varyings;
  Blend blend = Blend::kMix;
  bool skips_transform = false;  // VERTEX leaves vertex() in canvas pixels.
  bool world_vertices = false;   // It enters so too.
  bool lit_only = false;         // With no lights, nothing shows.
  std::map<std::string, GodotSampler> samplers;
  std::vector<std::string> global_uniforms;
};

// `project` is the folder that `res://` means.
GodotShader WrapGodot(SourceFile file, Dialect version,
                      const std::optional<std::filesystem::path>& project);

// The version that the text shows, or else that of its project or material.
std::optional<Dialect> GodotVersionOf(const SourceFile& file, std::optional<Dialect> surroundings);

// Why Godot 3 and Godot 4 would draw this shader differently, or nothing if they would not.
std::optional<std::string> VersionsDiffer(const SourceFile& file, const Layer& layer);

// Godot 3 passes a float literal on with six significant digits.
std::string AsGodot3Prints(std::string_view literal);

// A path as a shader or resource at `from` writes it.
std::filesystem::path ResolveGodotPath(const std::string& path, const std::filesystem::path& from,
                                       const std::optional<std::filesystem::path>& project);

}  // namespace softshade::dialect
