#include "shader/spirv/glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <charconv>
#include <mutex>

#include "core/job_text.h"

namespace softshade::spirv {
namespace {

constexpr int kDefaultVersion = 400;
constexpr EShMessages kRules = EShMsgSpvRules;

// glslang reports "ERROR: 0:12: 'x' : undeclared identifier". Later errors mostly follow from the
// first, so only that is shown.
[[noreturn]] void FailWithLog(const GlslText& glsl, std::string_view log) {
  for (std::string_view line : Split(log, '\n')) {
    if (!line.starts_with("ERROR: ")) continue;
    line.remove_prefix(7);
    int number = 0;
    if (line.starts_with("0:")) {
      const char* end = std::from_chars(line.data() + 2, line.data() + line.size(), number).ptr;
      line.remove_prefix(std::min(static_cast<size_t>(end - line.data()) + 2, line.size()));
    }
    if (line.starts_with("'' : ")) line.remove_prefix(5);
    while (line.starts_with(' ')) line.remove_prefix(1);
    // An unclosed brace shows up in our own code that follows the user's.
    while (number > 1 && glsl.OriginOf(number).file < 0 && line.starts_with("syntax error"))
      --number;
    glsl.FailAt(glsl.OriginOf(number), line);
  }
  glsl.FailAt({}, log);
}

class Stage {
 public:
  explicit Stage(const GlslText& glsl) : glsl_(glsl), text_(glsl.text.c_str()) {
    static std::once_flag initialised;
    std::call_once(initialised, glslang::InitializeProcess);
    shader.setStrings(&text_, 1);
    // OpenGL's rules keep loose uniforms, their initialisers and bool uniforms as they are.
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
  }

  void Parse() {
    if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, kRules)) Fail();
  }
  [[noreturn]] void Fail() { FailWithLog(glsl_, shader.getInfoLog()); }

  glslang::TShader shader{EShLangFragment};

 private:
  const GlslText& glsl_;
  const char* text_;
};

}  // namespace

std::string Preprocess(const GlslText& glsl) {
  Stage stage(glsl);
  glslang::TShader::ForbidIncluder no_includes;
  std::string expanded;
  if (!stage.shader.preprocess(GetDefaultResources(), kDefaultVersion, ENoProfile, false, false,
                               kRules, &expanded, no_includes)) {
    stage.Fail();
  }
  return expanded;
}

void Check(const GlslText& glsl) { Stage(glsl).Parse(); }

std::vector<uint32_t> Compile(const GlslText& glsl) {
  Stage stage(glsl);
  stage.Parse();
  glslang::TProgram program;
  program.addShader(&stage.shader);
  if (!program.link(kRules)) FailWithLog(glsl, program.getInfoLog());
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  options.disableOptimizer = true;
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words, &options);
  return words;
}

}  // namespace softshade::spirv
