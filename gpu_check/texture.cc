#include "gpu_check/texture.h"

#include "core/mip_plan.h"
#include "gpu_check/program.h"

namespace softshade::gpu_check {
namespace {

constexpr const char* kBlurShader = R"(#version 400
uniform sampler2D source;
uniform vec4 size_and_step;
uniform vec4 weights;
out vec4 colour;
void main() {
  vec2 uv = gl_FragCoord.xy / size_and_step.xy;
  vec2 step = size_and_step.zw / size_and_step.xy;
  colour = vec4(0.0);
  for (int i = -3; i <= 3; ++i) colour += weights[abs(i)] * texture(source, uv + float(i) * step);
})";

// Calls `visit(ours, theirs)` for each number of a float image and of OpenGL's interleaved form.
template <class Visit>
void Interleave(const ImageView& image, std::vector<float>& rgba, Visit visit) {
  float* theirs = rgba.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      for (int c = 0; c < 4; ++c) visit(image.Plane(y, c)[x], *theirs++);
    }
  }
}

size_t Numbers(const ImageView& image) {
  return 4 * static_cast<size_t>(image.width) * static_cast<size_t>(image.height);
}

bool IsTight(const ImageView& image) {
  return image.stride == static_cast<ptrdiff_t>(image.row_bytes());
}

}  // namespace

DeviceTexture::DeviceTexture(std::shared_ptr<Context> context, bool floats)
    : is_float(floats), gl_(std::move(context)) {
  gl_->GenTextures(1, &id_);
}

DeviceTexture::~DeviceTexture() {
  gl_->make_current();
  gl_->DeleteTextures(1, &id_);
}

void DeviceTexture::Bind() const { gl_->BindTexture(GL_TEXTURE_2D, id_); }

void DeviceTexture::Define(int level, Size size, GLenum type, const void* pixels) const {
  Bind();
  gl_->TexImage2D(GL_TEXTURE_2D, level, is_float ? GL_RGBA32F : GL_RGBA8, size.width, size.height,
                  0, GL_RGBA, type, pixels);
}

void DeviceTexture::Upload(const ImageView& image) const {
  if (image.format == Format::kFloat) {
    std::vector<float> rgba(Numbers(image));
    Interleave(image, rgba, [](const float& ours, float& theirs) { theirs = ours; });
    return Define(0, image.size(), GL_FLOAT, rgba.data());
  }
  const Image tight = IsTight(image) ? Image() : Image::CopyOf(image);
  Define(0, image.size(), GL_UNSIGNED_BYTE, tight.empty() ? image.data : tight.view().data);
}

void DeviceTexture::Download(const ImageView& image) const {
  Bind();
  if (image.format == Format::kFloat) {
    std::vector<float> rgba(Numbers(image));
    gl_->GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, rgba.data());
    Interleave(image, rgba, [](float& ours, const float& theirs) { ours = theirs; });
  } else {
    const Image tight(image.size());
    gl_->GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, tight.view().data);
    CopyPixels(tight.view(), image);
  }
  if (is_opaque) MakeOpaque(image);
}

void DeviceTexture::Attach(int level) const {
  gl_->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, id_, level);
}

GaussianMips::GaussianMips(std::shared_ptr<Context> context)
    : gl_(std::move(context)), program_(LinkProgram(*gl_, kBlurShader, "the mip filter")) {
  gl_->GenSamplers(1, &sampler_);
  gl_->SamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl_->SamplerParameteri(sampler_, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl_->SamplerParameteri(sampler_, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void GaussianMips::Blur(const DeviceTexture& source, int level, Size size, float step_x,
                        float step_y, const std::vector<double>& weights) const {
  const float size_and_step[] = {static_cast<float>(size.width), static_cast<float>(size.height),
                                 step_x, step_y};
  float padded[4] = {};
  for (size_t i = 0; i < weights.size(); ++i) padded[i] = static_cast<float>(weights[i]);
  gl_->Uniform4fv(gl_->GetUniformLocation(program_, "size_and_step"), 1, size_and_step);
  gl_->Uniform4fv(gl_->GetUniformLocation(program_, "weights"), 1, padded);
  source.Bind();
  gl_->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level);
  gl_->Viewport(0, 0, size.width, size.height);
  gl_->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  gl_->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
}

void GaussianMips::Build(const DeviceTexture& texture, const Surface& surface) const {
  gl_->UseProgram(program_);
  gl_->Disable(GL_BLEND);
  gl_->ActiveTexture(GL_TEXTURE0);
  gl_->BindSampler(0, sampler_);
  for (int level = 1; level < surface.level_count(); ++level)
    texture.Define(level, surface.LevelSize(level));
  for (int level = 1; level < surface.level_count(); ++level) {
    const Size size = surface.LevelSize(level);
    const DeviceTexture across(gl_, /*is_float=*/true);
    across.Define(0, size);
    across.Attach(0);
    Blur(texture, level - 1, size, 0.5f, 0, WeightsAcross(surface.mip_filter()));
    texture.Attach(level);
    Blur(across, 0, size, 0, 1, WeightsDown(surface.mip_filter()));
  }
}

}  // namespace softshade::gpu_check
