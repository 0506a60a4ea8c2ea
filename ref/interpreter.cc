#include "ref/interpreter.h"

#include <algorithm>
#include <cstring>

#include "core/level.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "shader/ir/scalar.h"

namespace softshade::ref {
namespace {

using ir::Op;
using ir::Value;
using scalar::Bits;
using scalar::FromBits;

void SelectLanes(uint32_t* out, const uint32_t* condition, const uint32_t* a, const uint32_t* b) {
  for (int i = 0; i < kTileLanes; ++i) out[i] = (a[i] & condition[i]) | (b[i] & ~condition[i]);
}

}  // namespace

Interpreter::Interpreter(const Executable& executable, const Draw& draw,
                         std::unique_ptr<Observer> observer)
    : executable_(executable),
      program_(executable.program),
      draw_(draw),
      observer_(std::move(observer)),
      uniforms_(UniformWords(draw)),
      registers_(static_cast<size_t>(executable.register_count) * kTileLanes),
      active_(program_.code.size()),
      iterations_(program_.code.size()) {
  const std::vector<Texture> textures = OrderedTextures(draw);
  for (const ir::Site& site : program_.sites)
    readers_.emplace_back(textures[static_cast<size_t>(site.texture)], site);
  for (const int length : program_.arrays)
    arrays_.emplace_back(static_cast<size_t>(length) * kTileLanes);
  for (const Value v : executable.once) {
    std::fill_n(Out(v), kTileLanes,
                program_[v].op == Op::kConst ? program_[v].imm : uniforms_[program_[v].imm]);
  }
  active_[ir::kAlways] = 1;
}

int Interpreter::PixelX(int lane) const {
  return WithinLastQuad(x_ + lane % kTileWidth, draw_.area.right);
}
int Interpreter::PixelY(int lane) const {
  return WithinLastQuad(y_ + lane / kTileWidth, draw_.area.bottom);
}

bool Interpreter::IsDrawn(int lane) const {
  const int x = x_ + lane % kTileWidth;
  const int y = y_ + lane / kTileWidth;
  return x >= draw_.area.left && x < draw_.area.right && y >= draw_.area.top &&
         y < draw_.area.bottom;
}

void Interpreter::RunTile(int x, int y) {
  x_ = x;
  y_ = y;
  loop_cost_ = 0;
  const auto& steps = executable_.steps;
  for (size_t at = 0; at < steps.size(); ++at) {
    const Executable::Step& step = steps[at];
    const Value v = step.value;
    const ir::Instr& instr = program_[v];
    if (active_[instr.guard] == 0) {
      active_[v] = 0;
      if (step.escapes) std::fill_n(Out(v), kTileLanes, 0);
      continue;
    }
    if (step.info->apply != nullptr) {
      step.info->apply(Out(v), Arg(v, 0), Arg(v, static_cast<size_t>(step.info->arity - 1)),
                       kTileLanes);
    } else {
      Execute(v);
    }
    if (observer_ != nullptr) observer_->After(v, *this);
    if (instr.op == Op::kRepeat && EndIteration(step)) {
      for (at = step.loop; program_[steps[at + 1].value].op == Op::kPhi;) ++at;
    }
  }
}

void Interpreter::Execute(Value v) {
  const ir::Instr& instr = program_[v];
  uint32_t* const out = Out(v);
  switch (instr.op) {
    case Op::kFragX:
      for (int i = 0; i < kTileWidth; ++i) out[i] = Bits(static_cast<float>(PixelX(i)) + 0.5f);
      for (int i = kTileWidth; i < kTileLanes; i += kTileWidth)
        std::copy_n(out, kTileWidth, out + i);
      break;
    case Op::kFragY:
      for (int i = 0; i < kTileLanes; i += kTileWidth)
        std::fill_n(out + i, kTileWidth, Bits(static_cast<float>(PixelY(i)) + 0.5f));
      break;
    case Op::kSelect: SelectLanes(out, Arg(v, 0), Arg(v, 1), Arg(v, 2)); break;
    case Op::kWithin: SetGuard(v, Arg(v, 0), Arg(v, 1)); break;
    case Op::kLoop: SetGuard(v, Lanes(instr.guard), Lanes(instr.guard)); break;
    case Op::kPhi:
    case Op::kProbe: std::copy_n(Arg(v, 0), kTileLanes, out); break;
    case Op::kChannel:
      std::copy_n(Arg(v, 0) + size_t{instr.imm} * kTileLanes, kTileLanes, out);
      break;
    case Op::kTable:
      for (int i = 0; i < kTileLanes; ++i)
        out[i] = program_.table[std::min<size_t>(Arg(v, 0)[i], program_.table.size() - 1)];
      break;
    case Op::kLoad:
    case Op::kStore:
    case Op::kClear: AccessArray(v); break;
    case Op::kDiffX:
    case Op::kDiffY: Differentiate(v); break;
    case Op::kSample: Sample(v); break;
    case Op::kCanvas: ReadCanvas(v); break;
    case Op::kOutput: WriteOutput(v); break;
    default: break;  // EndIteration does the work of Repeat and Result.
  }
}

void Interpreter::SetGuard(Value v, const uint32_t* a, const uint32_t* b) {
  uint32_t* const out = Out(v);
  uint32_t any = 0;
  for (int i = 0; i < kTileLanes; ++i) any |= out[i] = a[i] & b[i];
  active_[v] = any != 0 ? 1 : 0;
}

// True if any lane goes round again.
bool Interpreter::EndIteration(const Executable::Step& step) {
  const Value repeat = step.value;
  const Value loop = program_[repeat].guard;
  for (Value v = repeat + 1; program_[v].op == Op::kResult; ++v) {
    if (iterations_[loop] == 0) std::fill_n(Out(v), kTileLanes, 0);
    SelectLanes(Out(v), Lanes(loop), Arg(v, 0), Lanes(v));
  }
  SetGuard(loop, Lanes(loop), Arg(repeat, 0));
  iterations_[loop] = active_[loop] != 0 ? iterations_[loop] + 1 : 0;
  if (active_[loop] == 0) return false;

  loop_cost_ += step.cost;
  if (loop_cost_ > limits::kLoopCost) {
    const auto longest =
        std::max_element(iterations_.begin(), iterations_.end()) - iterations_.begin();
    draw_.shader->FailEndlessLoop(program_[static_cast<Value>(longest)].line);
  }
  // One Phi's next value may be another Phi.
  next_values_.clear();
  Value body = loop + 1;
  for (; program_[body].op == Op::kPhi; ++body)
    next_values_.insert(next_values_.end(), Arg(body, 1), Arg(body, 1) + kTileLanes);
  for (Value phi = loop + 1; phi < body; ++phi) {
    std::copy_n(&next_values_[static_cast<size_t>(phi - loop - 1) * kTileLanes], kTileLanes,
                Out(phi));
  }
  return true;
}

void Interpreter::Differentiate(Value v) {
  const int along = program_[v].op == Op::kDiffX ? 1 : kTileWidth;
  const int ignored = program_[v].imm != 0 ? 1 | kTileWidth : along;
  const uint32_t* const in = Arg(v, 0);
  uint32_t* const out = Out(v);
  for (int i = 0; i < kTileLanes; ++i) {
    const int first = i & ~ignored;
    out[i] = Bits(scalar::Difference(FromBits(in[first + along]), FromBits(in[first])));
  }
}

void Interpreter::AccessArray(Value v) {
  const ir::Instr& instr = program_[v];
  std::vector<uint32_t>& array = arrays_[instr.imm];
  const size_t length = array.size() / kTileLanes;
  const uint32_t* const guard = Lanes(instr.guard);
  if (instr.op == Op::kClear) {
    for (size_t i = 0; i < array.size(); ++i) array[i] &= ~guard[i % kTileLanes];
    return;
  }
  for (size_t i = 0; i < kTileLanes; ++i) {
    uint32_t& word = array[std::min<size_t>(Arg(v, 0)[i], length - 1) * kTileLanes + i];
    if (instr.op == Op::kLoad) {
      Out(v)[i] = word;
    } else if (guard[i] != 0) {
      word = Arg(v, 1)[i];
    }
  }
}

void Interpreter::Sample(Value v) {
  const TextureReader& reader = readers_[program_[v].imm];
  const uint32_t* const guard = Lanes(program_[v].guard);
  const uint32_t* const in[] = {Arg(v, 0), Arg(v, 1), Arg(v, 2), Arg(v, 3)};
  uint32_t* const out = Out(v);
  for (size_t i = 0; i < kTileLanes; ++i) {
    const Color colour = guard[i] == 0 ? Color{}
                                       : reader.Sample(FromBits(in[0][i]), FromBits(in[1][i]),
                                                       FromBits(in[2][i]), FromBits(in[3][i]));
    for (size_t c = 0; c < 4; ++c) out[c * kTileLanes + i] = Bits(colour[c]);
  }
}

void Interpreter::ReadCanvas(Value v) {
  const ImageView& canvas = draw_.target->pixels();
  uint32_t* const out = Out(v);
  for (int i = 0; i < kTileLanes; ++i) {
    const int x = x_ + i % kTileWidth;
    const int y = y_ + i / kTileWidth;
    const bool is_drawn = IsDrawn(i);
    for (int c = 0; c < 4; ++c) {
      out[c * kTileLanes + i] =
          !is_drawn ? 0
                    : Bits(canvas.format == Format::kFloat ? canvas.Plane(y, c)[x]
                                                           : ColourOf(canvas.Row(y)[4 * x + c]));
    }
  }
}

void Interpreter::WriteOutput(Value v) {
  const ImageView& target = draw_.target->pixels();
  const Area& area = draw_.area;
  const int left = std::max(x_, area.left);
  const int count = std::min(x_ + kTileWidth, area.right) - left;
  const auto copy_rows = [&](const uint32_t* lanes, int plane) {
    for (int y = std::max(y_, area.top); y < std::min(y_ + kTileHeight, area.bottom); ++y) {
      std::memcpy(target.Pixels(y) + ptrdiff_t{plane} * target.width + left,
                  lanes + ptrdiff_t{y - y_} * kTileWidth + (left - x_),
                  sizeof(uint32_t) * static_cast<size_t>(count));
    }
  };
  uint32_t packed[kTileLanes] = {};
  for (size_t c = 0; c < 4; ++c) {
    const uint32_t* const channel = Arg(v, c);
    if (target.format == Format::kFloat) {
      copy_rows(channel, static_cast<int>(c));
    } else {
      for (int i = 0; i < kTileLanes; ++i) packed[i] |= LevelOf(FromBits(channel[i])) << (8 * c);
    }
  }
  if (target.format == Format::kRgba8) copy_rows(packed, 0);
}

void Interpret(const Executable& executable, const Draw& draw, int threads,
               const std::function<std::unique_ptr<Observer>()>& observe) {
  const Area& area = draw.area;
  const int left = area.left & ~1;
  const int top = area.top & ~1;
  const int across = (area.right - left + kTileWidth - 1) / kTileWidth;
  const int down = (area.bottom - top + kTileHeight - 1) / kTileHeight;
  std::vector<std::unique_ptr<Interpreter>> workers(static_cast<size_t>(threads));
  ParallelFor(across * down, threads, [&](int tile, int worker) {
    std::unique_ptr<Interpreter>& interpreter = workers[static_cast<size_t>(worker)];
    if (!interpreter)
      interpreter = std::make_unique<Interpreter>(executable, draw, observe ? observe() : nullptr);
    interpreter->RunTile(left + tile % across * kTileWidth, top + tile / across * kTileHeight);
  });
}

}  // namespace softshade::ref
