#pragma once

#include "core/surface.h"
#include "gpu_check/context.h"

namespace softshade::gpu_check {

// The driver's copy of a surface.
class DeviceTexture {
 public:
  DeviceTexture(std::shared_ptr<Context> context, bool is_float);
  DeviceTexture(const DeviceTexture&) = delete;
  DeviceTexture& operator=(const DeviceTexture&) = delete;
  ~DeviceTexture();

  void Bind() const;
  // Binds the texture, and gives a level its size and, unless `pixels` is null, its contents.
  void Define(int level, Size size, GLenum type = GL_FLOAT, const void* pixels = nullptr) const;
  void Upload(const ImageView& image) const;
  void Download(const ImageView& image) const;
  // Makes a level what the next draw writes to.
  void Attach(int level) const;

  const bool is_float;
  bool is_stale = true;  // The surface's pixels have changed since the upload.
  bool has_mips = false;
  bool is_opaque = false;  // The last draw left its alpha unspecified, and meant 1.

 private:
  std::shared_ptr<Context> gl_;
  GLuint id_ = 0;
};

// Godot's way of making the screen's mip levels, as two blur passes for each.
class GaussianMips {
 public:
  explicit GaussianMips(std::shared_ptr<Context> context);
  void Build(const DeviceTexture& texture, const Surface& surface) const;

 private:
  void Blur(const DeviceTexture& source, int level, Size size, float step_x, float step_y,
            const std::vector<double>& weights) const;

  std::shared_ptr<Context> gl_;
  GLuint program_;
  GLuint sampler_ = 0;
};

}  // namespace softshade::gpu_check
