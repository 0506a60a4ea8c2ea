#include "shader/shader.h"

#include "core/fail.h"
#include "core/float_mode.h"
#include "core/limits.h"
#include "shader/dialect/comment_defaults.h"
#include "shader/dialect/rewrite.h"
#include "shader/spirv/glslang.h"
#include "shader/spirv/lower.h"
#include "shader/spirv/reflect.h"

namespace softshade {
namespace {

void ApplyCommentDefaults(const GlslText& glsl, Interface& interface) {
  const auto defaults = dialect::CommentDefaults(glsl.files);
  for (Uniform& uniform : interface.uniforms) {
    const auto found = defaults.find(uniform.name);
    if (found == defaults.end()) continue;
    const Numbers& value = found->second.value;
    if (value.size() == uniform.initial.size()) {
      uniform.initial = value;
    } else if (value.size() == 1 && !uniform.type_name.starts_with("mat")) {
      uniform.initial.assign(uniform.initial.size(), value[0]);
    } else {
      glsl.FailAt(found->second.origin,
                  fmt::format("the default in this comment is not a {} made of plain numbers",
                              uniform.type_name));
    }
  }
}

}  // namespace

struct Shader::Compiled {
  explicit Compiled(GlslText text)
      : glsl(std::move(text)), module(spirv::Compile(glsl)), interface(spirv::Reflect(module)) {
    ApplyCommentDefaults(glsl, interface);
  }

  GlslText glsl;
  spirv::Module module;
  Interface interface;
};

Shader::Shader(dialect::Source source, Native native) : native_(native) {
  tokens_ = dialect::ZeroVariables(source.tokens);
  glsl_ = dialect::Print(tokens_, std::move(source.files));
}

Shader::~Shader() = default;

const Shader::Compiled& Shader::compiled() const {
  const std::scoped_lock lock(mutex_);
  if (!compiled_) {
    const DefaultFloatMode mode;
    spirv::Check(glsl_);  // Hiding the literals drops `const`, and so would hide some errors.
    compiled_ =
        std::make_unique<Compiled>(dialect::Print(dialect::HideLiterals(tokens_), glsl_.files));
  }
  return *compiled_;
}

const Interface& Shader::interface() const { return compiled().interface; }

ir::Program Shader::Lower(const Variant& variant) const {
  const DefaultFloatMode mode;
  const Compiled& parts = compiled();
  return spirv::Lower(parts.module, parts.glsl, parts.interface, variant);
}

Origin Shader::OriginOf(int line) const { return compiled().glsl.OriginOf(line); }

void Shader::FailEndlessLoop(int line) const {
  glsl_.FailAt(
      OriginOf(line),
      fmt::format("this loop does not end: one pixel's loops passed the limit of {} operations",
                  limits::kLoopCost));
}

}  // namespace softshade
