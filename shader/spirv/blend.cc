#include "shader/spirv/blend.h"

namespace softshade::spirv {
namespace {

using ir::Expr;
using ir::Exprs;
using ir::Op;
using ir::Type;

Expr Blended(Blend blend, Expr source, Expr alpha, Expr canvas, bool is_alpha) {
  switch (blend) {
    case Blend::kReplace: break;
    case Blend::kMix: return (is_alpha ? source : source * alpha) + canvas * (1.0f - alpha);
    case Blend::kAdd: return canvas + source * alpha;
    case Blend::kSub: return canvas - source * alpha;
    case Blend::kMul: return source * canvas;
    case Blend::kPremultiplied: return source + canvas * (1.0f - alpha);
  }
  return source;
}

}  // namespace

void EmitOutput(Exprs colour, Expr discarded, const Variant& variant) {
  ir::Builder& builder = *discarded.builder;
  const Output& output = variant.output;
  if (output.blend != Blend::kReplace && !output.hdr) {
    for (Expr& channel : colour) channel = Clamp(channel, 0.0f, 1.0f);
  }
  const ir::Value canvas = builder.Emit(Op::kCanvas, Type::kTexel, {});
  ir::Value out[4];
  for (uint32_t c = 0; c < 4; ++c) {
    const Expr under{&builder, builder.Emit(Op::kChannel, Type::kFloat, {canvas}, c)};
    Expr result =
        Select(discarded, under, Blended(output.blend, colour[c], colour[3], under, c == 3));
    if (c == 3 && output.opaque) result = result.With(1.0f);
    out[c] = (variant.float_target ? result(Op::kCanonical) : result).id;
  }
  builder.Emit(Op::kOutput, Type::kNone, {out[0], out[1], out[2], out[3]});
}

}  // namespace softshade::spirv
