#include "render/host.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/job_text.h"
#include "ref/ref_engine.h"
#include "render/godot/node.h"
#include "shader/ir/scalar.h"

namespace softshade {
namespace {

// Blending keeps colours multiplied by alpha; image files do not.
void ScaleByAlpha(const ImageView& image, bool undo) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const float alpha = scalar::Min(image.Plane(y, 3)[x], 1);
      for (int c = 0; c < 3; ++c) {
        float& colour = image.Plane(y, c)[x];
        colour = scalar::Canonical(!undo ? colour * alpha : alpha > 0 ? colour / alpha : 0);
      }
    }
  }
}

bool HasLens(const Source& source) {
  return source.effect != nullptr && source.effect->native == Native::kMagnifier;
}

class GodotHost final : public Host {
 public:
  GodotHost(Layers& layers, Engine& engine)
      : layers_(layers), engine_(engine), is_3_(layers[0].source().dialect == Dialect::kGodot3) {}

  bool Render(const ImageView& target, const Frame& frame) override {
    for (size_t i = 0; i < layers_.size(); ++i) {
      if (i > 0 && layers_[i].Find("screen") != nullptr)
        Fail("only the first layer takes a screen; the others see what is drawn before them");
      layers_[i].RequireInputs(/*has_screen=*/i > 0);
    }
    StartCanvas(target);
    bool finished = false;
    for (LayerState& layer : layers_) finished = DrawNode(layer, frame) || finished;
    engine_.ReadBack(*canvas_);
    if (!is_opaque_ && !is_alone_) ScaleByAlpha(canvas_->pixels(), /*undo=*/true);
    if (canvas_->pixels().format != target.format) CopyPixels(canvas_->pixels(), Oriented(target));
    return finished;
  }

 private:
  ImageView Oriented(const ImageView& image) const { return is_3_ ? image.Flipped() : image; }
  MipFilter ScreenFilter() const { return is_3_ ? MipFilter::kGaussian3 : MipFilter::kGaussian4; }

  static Surface& Kept(std::optional<OwnedSurface>& kept, Size size, Format format,
                       MipFilter filter) {
    if (!kept || kept->image.size() != size || kept->image.view().format != format)
      kept.emplace(size, format, filter);
    return kept->surface;
  }

  void StartCanvas(const ImageView& target) {
    background_ = layers_[0].Find("screen");
    is_opaque_ = background_ != nullptr && background_->IsOpaque();
    is_alone_ = background_ == nullptr && layers_.size() == 1 &&
                layers_[0].source().godot.traits.blend == Blend::kMix;
    // Floats keep faint colours through the multiplication by alpha. And Godot 3's own canvas is
    // float, so one node sees what another has left above 1.
    const bool needs_floats = (!is_opaque_ && !is_alone_) || (is_3_ && layers_.size() > 1);
    canvas_ = needs_floats && target.format != Format::kFloat
                  ? &Kept(float_canvas_, target.size(), Format::kFloat, MipFilter::kBox)
                  : &target_.Of(Oriented(target));
    if (background_ == nullptr) {
      Fill(canvas_->pixels(), {});
    } else if (background_->pixels().size() == target.size()) {
      CopyPixels(Oriented(background_->pixels()), canvas_->pixels());
    } else {
      StretchBackground();
    }
    if (background_ != nullptr && !is_opaque_) ScaleByAlpha(canvas_->pixels(), /*undo=*/false);
    engine_.PixelsChanged(*canvas_);
    shows_background_ = is_opaque_ && background_->pixels().size() == target.size();
    screen_ = nullptr;
  }

  void StretchBackground() {
    static const auto kStretch =
        SourceFromText({"the background",
                        "uniform sampler2D picture; varying vec2 uv; void main() { gl_FragColor = "
                        "texture2D(picture, uv); }"});
    Draw draw;
    draw.shader = kStretch->shader;
    draw.target = canvas_;
    draw.uniforms["ss_size"] = NumbersOf(canvas_->pixels().size());
    draw.textures["picture"] = {&background_->SurfaceFor(is_3_), {.mipmaps = true}};
    draw.output.hdr = is_3_;
    DrawWholeTarget(draw, engine_);
    engine_.ReadBack(*canvas_);
  }

  // The screen is copied once, before its first reader, unless a layer asks for it again.
  Surface& Screen() {
    if (screen_ != nullptr) return *screen_;
    if (shows_background_) {
      screen_ = &background_->SurfaceFor(is_3_, ScreenFilter());
    } else {
      engine_.ReadBack(*canvas_);
      screen_ =
          &Kept(screen_copy_, canvas_->pixels().size(), canvas_->pixels().format, ScreenFilter());
      CopyPixels(canvas_->pixels(), screen_->pixels());
      if (!is_3_) MakeOpaque(screen_->pixels());
      engine_.PixelsChanged(*screen_);
    }
    screen_->opaque = is_opaque_ || !is_3_;
    return *screen_;
  }

  Surface& Plain(const Color& colour) {
    Surface& surface = plain_.try_emplace(colour, colour).first->second.surface;
    surface.white = colour == Color{1, 1, 1, 1};
    return surface;
  }

  Surface& DefaultLens(const Rect& rect) {
    if (!lens_ || lens_rect_.width != rect.width || lens_rect_.height != rect.height)
      lens_.emplace(effects::DefaultLens(rect));
    lens_rect_ = rect;
    return lens_->surface;
  }

  Texture TextureFor(LayerState& layer, const std::string& slot, const Rect& rect) {
    const Source& source = layer.source();
    const auto found = source.godot.traits.samplers.find(slot.substr(0, slot.find('[')));
    dialect::GodotSampler hints =
        found != source.godot.traits.samplers.end() ? found->second : dialect::GodotSampler();
    if (hints.is_screen) return {&Screen(), layer.SamplerFor("screen", hints.sampler)};
    const std::string name = slot == "TEXTURE" ? "texture" : slot;
    if (slot == "TEXTURE" && source.godot.nearest_by_default) hints.sampler.linear = false;
    if (Input* const input = layer.Find(name)) {
      return {&input->SurfaceFor(/*flipped=*/false),
              layer.SamplerFor(name, input->imported.Over(hints.sampler))};
    }
    if (HasLens(source)) return {&DefaultLens(rect), layer.SamplerFor(name, {})};
    return {&Plain(hints.unbound), {}};
  }

  static std::vector<std::string> TexturesRead(const Source& source) {
    if (source.shader->native() == Native::kTrampoline) return {"SCREEN_TEXTURE"};
    if (source.shader->native() == Native::kMagnifier) return {"SCREEN_TEXTURE", "TEXTURE"};
    std::vector<std::string> names;
    for (const Shader* const shader : {source.shader.get(), source.godot.vertex.get()}) {
      if (shader == nullptr) continue;
      for (const TextureSlot& slot : shader->interface().textures) {
        if (slot.used) names.push_back(slot.name);
      }
    }
    return names;
  }

  Output OutputOf(Blend blend) const {
    if (is_alone_) return {};  // Over nothing, a node's colour is the picture.
    return {blend == Blend::kReplace && is_3_ && is_opaque_ ? Blend::kMix : blend, is_opaque_,
            is_3_};
  }

  bool DrawNode(LayerState& layer, const Frame& frame) {
    const Source& source = layer.source();
    const Layer& settings = layer.settings();
    const double time = frame.time();
    const Size size = canvas_->pixels().size();
    if (settings.copy_screen) {
      screen_ = nullptr;
      Screen();
    }
    if (source.godot.traits.lit_only) return false;

    effects::Pose pose{settings.rect.value_or(Rect{0, 0, 1.0 * size.width, 1.0 * size.height}),
                       layer.ValuesAt(time)};
    if (const auto moved = layer.Animated("rect", time))
      pose.rect = {(*moved)[0], (*moved)[1], (*moved)[2], (*moved)[3]};
    if (source.effect != nullptr)
      pose = source.effect->drive({pose.uniforms, size, time, frame.fps, frame.timed()}, pose.rect);
    if (!std::isfinite(pose.rect.x + pose.rect.y + pose.rect.width + pose.rect.height))
      Fail("{}: its rect is not finite", source.name);
    if (pose.rect.width <= 0 || pose.rect.height <= 0) return false;

    Draw draw;
    draw.shader = source.shader;
    draw.target = canvas_;
    draw.output = OutputOf(source.godot.traits.blend);
    draw.repeats = frame.remaining();
    draw.uniforms.insert(pose.uniforms.begin(), pose.uniforms.end());
    draw.uniforms.insert(source.godot.values.begin(), source.godot.values.end());
    draw.uniforms["TIME"] = {std::fmod(time, 3600)};
    const auto colour = [&](const char* name, const std::optional<Color>& fixed) {
      const std::optional<Numbers> animated = layer.Animated(name, time);
      return NumbersOf(animated ? ColorOf(*animated, name) : fixed.value_or(Color{1, 1, 1, 1}));
    };
    draw.uniforms["ss_node_color"] = colour("color", settings.color);
    draw.uniforms["ss_modulate"] = colour("modulate", settings.modulate);
    if (draw.uniforms["ss_node_color"] == Numbers(4, 1) &&
        draw.uniforms["ss_modulate"] == Numbers(4, 1))
      draw.ones = {"ss_node_color", "ss_modulate"};
    for (const std::string& slot : TexturesRead(source))
      draw.textures[slot] = TextureFor(layer, slot, pose.rect);

    NodeGeometry node{size, is_3_, pose.rect, std::nullopt};
    if (const Input* const texture = layer.Find("texture")) {
      node.texture = texture->pixels().size();
    } else if (HasLens(source)) {
      node.texture = DefaultLens(pose.rect).pixels().size();
    }
    PlaceNode(node, draw);
    if (source.godot.vertex) {
      for (const Draw& triangle : MoveVertices(node, source.godot, draw, *vertex_engine_))
        engine_.Run(triangle);
    } else {
      engine_.Run(draw);
    }
    shows_background_ = false;
    return pose.finished;
  }

  Layers& layers_;
  Engine& engine_;
  const bool is_3_;
  const std::unique_ptr<Engine> vertex_engine_ = ref::MakeEngine(1);
  TargetSurface target_;
  std::optional<OwnedSurface> float_canvas_;
  std::optional<OwnedSurface> screen_copy_;
  std::optional<OwnedSurface> lens_;
  Rect lens_rect_;
  std::map<Color, OwnedSurface> plain_;

  // Of the frame being drawn.
  Input* background_ = nullptr;
  Surface* canvas_ = nullptr;
  Surface* screen_ = nullptr;
  bool is_opaque_ = false;
  bool is_alone_ = false;
  bool shows_background_ = false;
};

}  // namespace

std::unique_ptr<Host> MakeGodotHost(Layers& layers, Engine& engine) {
  return std::make_unique<GodotHost>(layers, engine);
}

}  // namespace softshade
