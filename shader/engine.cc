#include "shader/engine.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fail.h"

namespace softshade {
namespace {

uint32_t WordOf(double number, Scalar scalar) {
  if (scalar == Scalar::kFloat) return std::bit_cast<uint32_t>(static_cast<float>(number));
  if (scalar == Scalar::kBool) return number != 0 ? ~0U : 0;
  return std::abs(number) <= 0x1p32 ? static_cast<uint32_t>(static_cast<int64_t>(number)) : 0;
}

}  // namespace

float Draw::Float(std::string_view uniform, size_t component) const {
  const auto found = uniforms.find(uniform);
  if (found == uniforms.end()) Fail("the draw lacks its uniform {}", uniform);
  return static_cast<float>(found->second.at(component));
}

std::vector<Texture> OrderedTextures(const Draw& draw) {
  std::vector<Texture> textures;
  for (const TextureSlot& slot : draw.shader->interface().textures) {
    const auto found = draw.textures.find(slot.name);
    if (slot.used && found == draw.textures.end()) {
      Fail("{} reads the texture {}; supply it with -i {}=FILE", draw.shader->name(), slot.name,
           slot.name);
    }
    textures.push_back(slot.used ? found->second : Texture{});
  }
  return textures;
}

std::vector<uint32_t> UniformWords(const Draw& draw) {
  std::vector<uint32_t> words;
  for (const Uniform& uniform : draw.shader->interface().uniforms) {
    const auto found = draw.uniforms.find(uniform.name);
    for (size_t i = 0; i < uniform.initial.size(); ++i) {
      const bool is_given = found != draw.uniforms.end() && i < found->second.size();
      words.push_back(WordOf(is_given ? found->second[i] : uniform.initial[i], uniform.scalar));
    }
  }
  for (const auto& [surface, sampler] : OrderedTextures(draw)) {
    const Size size = surface != nullptr ? surface->pixels().size() : Size{};
    const int last_level = surface != nullptr && sampler.mipmaps ? surface->level_count() - 1 : 0;
    for (const int number : {size.width, size.height, last_level})
      words.push_back(WordOf(number, Scalar::kFloat));
  }
  return words;
}

void Engine::BuildAllLevels(const Draw& draw) {
  for (const auto& [name, texture] : draw.textures) {
    if (texture.sampler.mipmaps) BuildLevels(*texture.surface, texture.surface->level_count());
  }
}

Variant VariantOf(const Draw& draw) {
  Variant variant{.textures = {},
                  .output = draw.output,
                  .float_target = draw.target->pixels().format == Format::kFloat};
  for (const auto& [surface, sampler] : OrderedTextures(draw)) {
    Variant::Texture& texture = variant.textures.emplace_back();
    if (surface != nullptr)
      texture = {surface->pixels().format == Format::kFloat, sampler.mipmaps, surface->opaque,
                 surface->white};
  }
  for (const Uniform& uniform : draw.shader->interface().uniforms) {
    if (std::find(draw.ones.begin(), draw.ones.end(), uniform.name) == draw.ones.end()) continue;
    for (size_t i = 0; i < uniform.initial.size(); ++i)
      variant.ones.push_back(uniform.offset + static_cast<int>(i));
  }
  return variant;
}

}  // namespace softshade
