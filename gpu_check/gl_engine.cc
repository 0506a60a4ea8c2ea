#include "gpu_check/gl_engine.h"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <utility>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "gpu_check/program.h"
#include "gpu_check/texture.h"

namespace softshade::gpu_check {
namespace {

std::atomic<int> calls_in_driver = 0;
std::atomic<Stopwatch> last_call;

struct InDriver {
  InDriver() {
    last_call = Stopwatch();
    ++calls_in_driver;
  }
  InDriver(const InDriver&) = delete;
  InDriver& operator=(const InDriver&) = delete;
  ~InDriver() { --calls_in_driver; }
};

void SetBlend(const Context& gl, Blend blend) {
  (blend == Blend::kReplace ? gl.Disable : gl.Enable)(GL_BLEND);
  gl.BlendEquation(blend == Blend::kSub ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
  switch (blend) {
    case Blend::kReplace: break;
    case Blend::kMix:
      return gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                                  GL_ONE_MINUS_SRC_ALPHA);
    case Blend::kAdd:
    case Blend::kSub: return gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_SRC_ALPHA, GL_ONE);
    case Blend::kMul: return gl.BlendFuncSeparate(GL_DST_COLOR, GL_ZERO, GL_DST_ALPHA, GL_ZERO);
    case Blend::kPremultiplied:
      return gl.BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  }
}

class GlEngine final : public Engine {
 public:
  explicit GlEngine(Purpose purpose) : purpose_(purpose), gl_(OpenContext()) {
    GLuint name = 0;
    gl_->GenVertexArrays(1, &name);
    gl_->BindVertexArray(name);
    gl_->GenFramebuffers(1, &name);
    gl_->BindFramebuffer(GL_FRAMEBUFFER, name);
    gl_->Disable(GL_DITHER);
  }

  void Prepare(const Draw& draw) override {
    draw.shader->interface();  // First, for errors at the user's own lines.
    const InDriver in_driver;
    gl_->make_current();
    if (!programs_.contains(draw.shader)) programs_.try_emplace(draw.shader, *gl_, *draw.shader);
    // OpenGL clamps a colour before it blends into an 8-bit target.
    Resident(*draw.target,
             draw.output.hdr && draw.output.blend != Blend::kReplace && purpose_ != Purpose::kTime);
    for (const auto& [surface, sampler] : OrderedTextures(draw)) {
      if (surface != nullptr) Resident(*surface);
    }
  }

  void Run(const Draw& draw) override {
    if (draw.area.empty()) return;
    Prepare(draw);
    const InDriver in_driver;
    const std::vector<Texture> textures = OrderedTextures(draw);
    BuildAllLevels(draw);
    DeviceTexture& target = Resident(*draw.target);
    target.Attach(0);
    for (GLuint unit = 0; unit < textures.size(); ++unit) {
      if (textures[unit].surface != nullptr) BindTexture(unit, textures[unit]);
    }
    programs_.at(draw.shader).Use(*gl_, draw);
    SetBlend(*gl_, draw.output.blend);
    const Area& area = draw.area;
    gl_->Viewport(area.left, area.top, area.right - area.left, area.bottom - area.top);
    gl_->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    Finish();
    target.is_opaque = draw.output.opaque;
  }

  void BuildLevels(Surface& surface, int /*count*/) override {
    const InDriver in_driver;
    gl_->make_current();
    DeviceTexture& texture = Resident(surface);
    if (std::exchange(texture.has_mips, true)) return;
    texture.Bind();
    gl_->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, surface.level_count() - 1);
    if (surface.mip_filter() == MipFilter::kBox) {
      gl_->GenerateMipmap(GL_TEXTURE_2D);
    } else {
      (gaussian_ ? *gaussian_ : gaussian_.emplace(gl_)).Build(texture, surface);
    }
    Finish();
  }

  void PixelsChanged(Surface& surface) override {
    if (surface.device_copy) CopyOf(surface).is_stale = true;
  }

  void LevelsChanged(Surface& surface) override {
    if (surface.device_copy) CopyOf(surface).has_mips = false;
  }

  void ReadBack(Surface& surface) override {
    const InDriver in_driver;
    gl_->make_current();
    if (surface.device_copy && !CopyOf(surface).is_stale)
      CopyOf(surface).Download(surface.pixels());
  }

  std::string Describe() const override { return gl_->description; }

 private:
  static DeviceTexture& CopyOf(const Surface& surface) {
    return *static_cast<DeviceTexture*>(surface.device_copy.get());
  }

  DeviceTexture& Resident(Surface& surface, bool as_float = false) {
    // Godot blurs its screen in floats. In 8 bits, llvmpipe darkens each level a little.
    as_float = as_float || (surface.mip_filter() != MipFilter::kBox && purpose_ != Purpose::kTime);
    if (!surface.device_copy)
      surface.device_copy = std::make_shared<DeviceTexture>(
          gl_, as_float || surface.pixels().format == Format::kFloat);
    DeviceTexture& texture = CopyOf(surface);
    if (std::exchange(texture.is_stale, false)) {
      texture.Upload(surface.pixels());
      texture.has_mips = false;
    }
    return texture;
  }

  void BindTexture(GLuint unit, const Texture& texture) {
    while (samplers_.size() <= unit) gl_->GenSamplers(1, &samplers_.emplace_back());
    const auto& [linear, mipmaps, wrap] = texture.sampler;
    const GLint magnify = linear ? GL_LINEAR : GL_NEAREST;
    const GLint minify = !mipmaps ? magnify
                         : linear ? GL_LINEAR_MIPMAP_LINEAR
                                  : GL_NEAREST_MIPMAP_LINEAR;
    const GLint edge = wrap == Wrap::kClamp    ? GL_CLAMP_TO_EDGE
                       : wrap == Wrap::kRepeat ? GL_REPEAT
                                               : GL_MIRRORED_REPEAT;
    gl_->SamplerParameteri(samplers_[unit], GL_TEXTURE_MAG_FILTER, magnify);
    gl_->SamplerParameteri(samplers_[unit], GL_TEXTURE_MIN_FILTER, minify);
    gl_->SamplerParameteri(samplers_[unit], GL_TEXTURE_WRAP_S, edge);
    gl_->SamplerParameteri(samplers_[unit], GL_TEXTURE_WRAP_T, edge);
    gl_->BindSampler(unit, samplers_[unit]);
    gl_->ActiveTexture(GL_TEXTURE0 + unit);
    CopyOf(*texture.surface).Bind();
  }

  void Finish() const {
    gl_->Finish();
    if (const GLenum error = gl_->GetError(); error != GL_NO_ERROR) {
      Fail<MissingError>("OpenGL error {:#x} from {}", error, gl_->description);
    }
  }

  Purpose purpose_;
  std::shared_ptr<Context> gl_;
  std::map<std::shared_ptr<const Shader>, Program> programs_;
  std::vector<GLuint> samplers_;
  std::optional<GaussianMips> gaussian_;
};

}  // namespace

std::unique_ptr<Engine> MakeEngine(Purpose purpose, int threads) {
  // Mesa reads these once, as it loads.
  static std::once_flag configured;
  std::call_once(configured, [&] {
    setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
    setenv("glsl_zero_init", "true", 0);
    setenv("MESA_DEBUG", "silent", 0);
    if (purpose == Purpose::kCheck) setenv("GALLIVM_PERF", "no_aos_sampling", 0);
  });
  const InDriver in_driver;
  return std::make_unique<GlEngine>(purpose);
}

std::optional<double> SecondsInDriver() {
  return calls_in_driver > 0 ? std::optional(last_call.load().Seconds()) : std::nullopt;
}

}  // namespace softshade::gpu_check
