// Texture functions, and the derivatives that choose their mip levels.
#include "shader/spirv/lowering.h"

namespace softshade::spirv {
namespace {

// As scalar::LevelOfDetail.
Expr LevelOfDetail(Expr du, Expr dv) {
  return ((du * du + dv * dv)(Op::kCanonical)(Op::kBits)-0x3f800000)(Op::kFromInt)*0x1p-24f;
}

}  // namespace

struct Lowering::Fetch {
  ir::Site site;
  Variant::Texture traits;
  Expr width;
  Expr height;
  Expr last_level;
  std::optional<Expr> bias;
  std::optional<Expr> lod;
  Exprs gradient_x;
  Exprs gradient_y;
};

// Whether a value may be wrong in pixels outside its guard, so that a neighbour must not read it.
bool Lowering::IsPartial(Value value) {
  for (Value v = partial_.count(); v <= value; ++v) {
    const ir::Instr& instr = builder_[v];
    bool partial = false;
    if (!ir::IsPure(instr.op) || instr.op == Op::kChannel || merges_.contains(v)) {
      partial = instr.guard != ir::kAlways && instr.op != Op::kProbe;
    }
    if (!merges_.contains(v) && (ir::IsPure(instr.op) || instr.op == Op::kProbe)) {
      ir::ForEachArg(instr, [&](Value arg) { partial = partial || partial_[arg]; });
    }
    partial_.push_back(partial);
  }
  return partial_[value];
}

// A difference with a pixel that has no value is NaN, and so 0.
Expr Lowering::Derivative(Op op, Expr value, bool coarse) {
  if (builder_.guard != ir::kAlways && IsPartial(value.id)) {
    value = Select(Make(builder_.guard), value, std::numeric_limits<float>::quiet_NaN());
  }
  return Make(builder_.Emit(op, Type::kFloat, {value.id}, coarse ? 1 : 0));
}

Lowering::Fetch Lowering::ReadFetch(const Instruction& instruction, size_t first_option) {
  const std::optional<uint32_t> slot = builder_.ConstOf(Get(instruction[0]).front().id);
  if (!slot) Refuse("choosing a sampler at run time");
  Fetch fetch;
  fetch.traits = variant_.textures.at(*slot);
  fetch.site.texture = static_cast<int>(*slot);
  fetch.site.is_float = fetch.traits.is_float;
  fetch.site.mipmaps = fetch.traits.mipmaps;
  fetch.site.opaque = fetch.traits.opaque;
  int word = interface_.uniform_words + Interface::kWordsPerTexture * fetch.site.texture;
  for (Expr* const size : {&fetch.width, &fetch.height, &fetch.last_level}) {
    *size = Make(builder_.Emit(Op::kUniform, Type::kFloat, {}, static_cast<uint32_t>(word++)));
  }
  if (instruction.operands.size() <= first_option) return fetch;

  using Mask = spv::ImageOperandsMask;
  uint32_t options = instruction[first_option];
  size_t next = first_option + 1;
  const auto has = [&](Mask option) {
    const auto bit = static_cast<uint32_t>(option);
    return (std::exchange(options, options & ~bit) & bit) != 0;
  };
  if (has(Mask::Bias)) fetch.bias = Get(instruction[next++]).front();
  if (has(Mask::Lod)) fetch.lod = Get(instruction[next++]).front();
  if (has(Mask::Grad)) {
    fetch.gradient_x = Get(instruction[next++]);
    fetch.gradient_y = Get(instruction[next++]);
  }
  if (has(Mask::ConstOffset)) {
    const std::vector<uint32_t>& offset = *module_.Constant(instruction[next++]);
    fetch.site.offset_x = static_cast<int32_t>(offset[0]);
    fetch.site.offset_y = static_cast<int32_t>(offset[1]);
  }
  if (options != 0) Refuse("a texel offset that is not constant");
  return fetch;
}

Exprs Lowering::Sample(const Fetch& fetch, Expr u, Expr v, Expr lod_x, Expr lod_y) {
  std::vector<ir::Site>& sites = builder_.resources().sites;
  const auto site =
      static_cast<uint32_t>(std::find(sites.begin(), sites.end(), fetch.site) - sites.begin());
  if (site == sites.size()) sites.push_back(fetch.site);
  if (!fetch.traits.mipmaps) lod_x = lod_y = Float(0);
  const Value texel =
      builder_.Emit(Op::kSample, Type::kTexel, {u.id, v.id, lod_x.id, lod_y.id}, site);
  Exprs colour;
  for (uint32_t c = 0; c < 4; ++c) {
    colour.push_back(fetch.traits.white || (c == 3 && fetch.traits.opaque)
                         ? Float(1)
                         : Make(builder_.Emit(Op::kChannel, Type::kFloat, {texel}, c)));
  }
  const std::string& name = interface_.textures[static_cast<size_t>(fetch.site.texture)].name;
  Show({ir::Probe::Kind::kFetch, name, 0}, {u, v, Max(lod_x, lod_y)});
  Show({ir::Probe::Kind::kFetch, name, 1}, colour);
  return colour;
}

Exprs Lowering::LevelSize(const Fetch& fetch, Expr level) {
  const Expr held = Clamp(level, 0, 31);
  return {Max(fetch.width(Op::kToInt) >> held, Int(1)),
          Max(fetch.height(Op::kToInt) >> held, Int(1))};
}

// One level for each axis of the screen. The sampler takes the larger.
Exprs Lowering::ImplicitLod(const Fetch& fetch, const Exprs& uv) {
  Exprs lods;
  for (const Op axis : {Op::kDiffX, Op::kDiffY}) {
    Exprs step = axis == Op::kDiffX ? fetch.gradient_x : fetch.gradient_y;
    if (step.empty()) {
      step = {Derivative(axis, uv[0], true), Derivative(axis, uv[1], true)};
      step[0] = Through({ir::Probe::Kind::kDerivative, "texture"}, step[0], {Make(builder_.guard)});
    }
    const Expr lod = LevelOfDetail(step[0] * fetch.width, step[1] * fetch.height);
    lods.push_back(fetch.bias ? lod + *fetch.bias : lod);
  }
  return lods;
}

std::optional<Exprs> Lowering::Texture(const Instruction& instruction) {
  const auto derive = [&](bool across, bool down, bool coarse) {
    Exprs result;
    for (const Expr x : Get(instruction[0])) {
      const Expr first = Derivative(across ? Op::kDiffX : Op::kDiffY, x, coarse);
      const Expr part =
          across && down ? Abs(first) + Abs(Derivative(Op::kDiffY, x, coarse)) : first;
      const char* const name = across && down ? "fwidth" : across ? "dFdx" : "dFdy";
      result.push_back(Through({ir::Probe::Kind::kDerivative, name}, part, {Make(builder_.guard)}));
    }
    return result;
  };
  const Code code = instruction.code;
  switch (code) {
    case Code::OpDPdx:
    case Code::OpDPdxFine:
    case Code::OpDPdxCoarse: return derive(true, false, code == Code::OpDPdxCoarse);
    case Code::OpDPdy:
    case Code::OpDPdyFine:
    case Code::OpDPdyCoarse: return derive(false, true, code == Code::OpDPdyCoarse);
    case Code::OpFwidth:
    case Code::OpFwidthFine:
    case Code::OpFwidthCoarse: return derive(true, true, code == Code::OpFwidthCoarse);

    case Code::OpImageSampleImplicitLod:
    case Code::OpImageSampleExplicitLod:
    case Code::OpImageSampleProjImplicitLod:
    case Code::OpImageSampleProjExplicitLod: {
      const Fetch fetch = ReadFetch(instruction, 2);
      Exprs uv = Get(instruction[1]);
      if (code >= Code::OpImageSampleProjImplicitLod) uv = {uv[0] / uv[2], uv[1] / uv[2]};
      const Exprs lod = fetch.lod || !fetch.traits.mipmaps ? Exprs(2, fetch.lod.value_or(Float(0)))
                                                           : ImplicitLod(fetch, uv);
      return Sample(fetch, uv[0], uv[1], lod[0], lod[1]);
    }

    // Outside the image it gives zeros, as WebGL 2 allows and OpenGL's robust access does.
    case Code::OpImageFetch: {
      Fetch fetch = ReadFetch(instruction, 2);
      const Exprs at = Get(instruction[1]);
      const Expr x = at[0] + std::exchange(fetch.site.offset_x, 0);
      const Expr y = at[1] + std::exchange(fetch.site.offset_y, 0);
      const Expr level = fetch.lod.value_or(Int(0));
      const Exprs size = LevelSize(fetch, level);
      const Expr inside =
          x(Op::kULess, size[0]) &&
          (y(Op::kULess, size[1]) && !fetch.last_level(Op::kToInt)(Op::kULess, level));
      fetch.site.unfiltered = true;
      Exprs colour = Sample(fetch, (x(Op::kFromInt) + 0.5f) / size[0](Op::kFromInt),
                            (y(Op::kFromInt) + 0.5f) / size[1](Op::kFromInt), level(Op::kFromInt),
                            level(Op::kFromInt));
      for (Expr& channel : colour) channel = Select(inside, channel, 0.0f);
      return colour;
    }

    case Code::OpImageGather: {
      Fetch fetch = ReadFetch(instruction, 3);
      const Exprs uv = Get(instruction[1]);
      const uint32_t channel = builder_.ConstOf(Get(instruction[2]).front().id).value_or(0);
      fetch.site.unfiltered = true;
      const auto centre = [](Expr u, Expr size, float step) {
        return (Floor(u * size - 0.5f) + step) / size;
      };
      Exprs corners;
      for (const auto& [x, y] : {std::pair{0.5f, 1.5f}, {1.5f, 1.5f}, {1.5f, 0.5f}, {0.5f, 0.5f}}) {
        corners.push_back(Sample(fetch, centre(uv[0], fetch.width, x),
                                 centre(uv[1], fetch.height, y), Float(0), Float(0))
                              .at(channel));
      }
      return corners;
    }

    case Code::OpImageQuerySizeLod:
      return LevelSize(ReadFetch(instruction, 2), Get(instruction[1]).front());
    case Code::OpImageQueryLevels:
      return Exprs{ReadFetch(instruction, 1).last_level(Op::kToInt) + 1};
    case Code::OpImageQueryLod: {
      const Fetch fetch = ReadFetch(instruction, 2);
      const Exprs lods = ImplicitLod(fetch, Get(instruction[1]));
      const Expr lod = Max(lods[0], lods[1]);
      return Exprs{Clamp(lod, 0.0f, fetch.last_level), lod};
    }
    default: return std::nullopt;
  }
}

}  // namespace softshade::spirv
