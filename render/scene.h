#pragma once

#include "core/image_file.h"
#include "render/host.h"

namespace softshade {

// A job that is loaded and bound to an engine. An input with an empty path is left for SetInput.
class Scene {
 public:
  Scene(const Job& job, Engine& engine, const ImageLoader& load = ReadImage);
  // With sources that are already loaded, one for each layer.
  Scene(const Job& job, const std::vector<std::shared_ptr<const Source>>& sources, Engine& engine,
        const ImageLoader& load = ReadImage);

  LayerState& layer(size_t index);
  void SetTime(double seconds);
  Size size() const;

  // True if the trampoline's spring came to rest in this frame.
  bool Render(const ImageView& target, int frame);
  Image Render(int frame = 0, Format format = Format::kRgba8);

 private:
  std::optional<Size> size_;
  Frame timing_;
  Layers layers_;
  std::unique_ptr<Host> host_;
};

}  // namespace softshade
