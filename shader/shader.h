#pragma once

#include <memory>
#include <mutex>

#include "shader/dialect/tokens.h"
#include "shader/glsl_text.h"
#include "shader/interface.h"
#include "shader/ir/program.h"

namespace softshade {

namespace spirv {
class Module;
}

// The effects that the CPU engines also have as hand-written code.
enum class Native : uint8_t { kNone, kTrampoline, kMagnifier, kPush };

// A whole fragment shader, as a dialect has wrapped it. It is compiled when first asked for
// something that needs that, and can be shared between threads.
class Shader {
 public:
  explicit Shader(dialect::Source source, Native native = Native::kNone);
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader();

  Native native() const { return native_; }
  const std::string& name() const { return glsl_.files.back().name; }
  // GLSL 4.00 for any driver.
  const GlslText& glsl() const { return glsl_; }

  const Interface& interface() const;
  // The unoptimised IR.
  ir::Program Lower(const Variant& variant) const;
  // Where an instruction's line is in the user's files.
  Origin OriginOf(int line) const;

  [[noreturn]] void FailEndlessLoop(int line) const;

 private:
  struct Compiled;
  const Compiled& compiled() const;

  dialect::Tokens tokens_;
  GlslText glsl_;
  Native native_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Compiled> compiled_;
};

}  // namespace softshade
