// A SOURCE once it is loaded: the shaders that it names, and what their host needs to know.
#pragma once

#include <array>
#include <memory>

#include "effects/effects.h"
#include "shader/dialect/godot.h"
#include "shader/shader.h"

namespace softshade {

struct GodotSource {
  dialect::GodotShader traits;
  std::shared_ptr<const Shader> vertex;  // Only if the quad can move.
  bool either_version = false;           // Nothing tells its version, and both draw it alike.
  std::optional<std::filesystem::path> project;
  bool nearest_by_default = false;  // As the project sets it for a node's texture.
  // What a material or the project has stored.
  std::map<std::string, Numbers> values;
  std::map<std::string, std::filesystem::path> images;
  std::map<std::string, std::string> procedural;  // The resource type of a texture with no file.
};

struct ShadertoySource {
  struct Channel {
    enum class Kind : uint8_t { kUnbound, kMedia, kBuffer, kKeyboard, kAudio };

    Kind kind = Kind::kMedia;
    std::string input;  // The name under which -i supplies media.
    std::string media;  // What the export calls it.
    size_t buffer = 0;  // The pass that writes it.
    Sampler sampler{true, true, Wrap::kRepeat};
    bool flip = true;
  };
  struct Pass {
    std::shared_ptr<const Shader> shader;
    std::array<Channel, 4> channels;
  };

  std::vector<Pass> passes;  // The buffers in their order, then Image.
};

struct Source {
  std::string name;
  Dialect dialect = Dialect::kGlsl;
  const effects::Effect* effect = nullptr;
  std::shared_ptr<const Shader> shader;  // The one that draws the picture.
  GodotSource godot;
  ShadertoySource shadertoy;

  bool IsGodot() const { return dialect == Dialect::kGodot3 || dialect == Dialect::kGodot4; }
};

// A recent shader of the same text if there is one, so that it is compiled only once.
std::shared_ptr<const Shader> ShareShader(dialect::Source wrapped, Native native = Native::kNone);

// Loads the layer's source: an effect, a shader file, a Godot material, a Shadertoy export, or a
// GL transition by name.
std::shared_ptr<const Source> LoadSource(const Layer& layer);

// The same for a shader that is not in a file.
std::shared_ptr<const Source> SourceFromText(SourceFile file, const Layer& layer = {});

// A shader file, with its includes and its dialect, as bytes to compile into a program. Once they
// are registered there, the file's bare name is a source wherever the program runs.
std::string PackSource(const Layer& layer);
bool RegisterPackedSource(const unsigned char* bytes, size_t count);

// Where the transitions that work by name are: $SOFTSHADE_TRANSITIONS, or beside the program.
std::filesystem::path TransitionsFolder();

// The files in a folder, at any depth, that may be sources.
std::vector<std::filesystem::path> SourcesIn(const std::filesystem::path& folder);

}  // namespace softshade
