// The library's interface. docs/library.md is its manual. Everything here throws softshade::Error
// for bad input, and softshade::MissingError for what the machine lacks.
#pragma once

#include <memory>
#include <string>

#include "../core/error.h"
#include "../core/image.h"
#include "../core/image_file.h"
#include "../core/job.h"

namespace softshade {

// Renders the frames of one job. Any number of renderers may run at once. Calls on a single one
// are safe from any thread, and take turns.
class Renderer {
 public:
  // Loads the job's shaders and input files.
  explicit Renderer(const Job& job, const EngineOptions& options = {});
  // A job of one layer. `source` is an effect's or a transition's name, or a file.
  explicit Renderer(const std::string& source, const EngineOptions& options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  // Reads the caller's pixels in place, for as long as they are the input. Call it again after
  // changing them.
  void SetInput(const std::string& name, const ImageView& pixels, size_t layer = 0);
  void SetSampler(const std::string& name, const SamplerChoice& sampler, size_t layer = 0);
  // A uniform of the shader, or a parameter of the effect.
  void Set(const std::string& name, const Numbers& value, size_t layer = 0);
  void SetTime(double seconds);

  // The job's size, or else that of its screen or first input.
  Size size() const;

  // Draws frame number `frame` straight into `target`, at the target's size. The target must not
  // overlap an input.
  void Render(const ImageView& target, int frame = 0);
  Image Render(int frame = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace softshade
