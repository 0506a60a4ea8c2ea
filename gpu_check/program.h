#pragma once

#include <vector>

#include "gpu_check/context.h"
#include "shader/engine.h"

namespace softshade::gpu_check {

// Links `fragment` with a vertex shader that covers the viewport in a strip of four vertices.
GLuint LinkProgram(const Context& gl, const std::string& fragment, const std::string& name);

// A shader as the driver has compiled it.
class Program {
 public:
  Program(const Context& gl, const Shader& shader);

  // Makes it current, with the draw's uniforms. Texture i of the interface is on unit i.
  void Use(const Context& gl, const Draw& draw) const;

 private:
  struct Active {
    GLint location;
    GLenum type;
    GLsizei count;
    const Uniform* uniform;
  };

  GLuint id_;
  std::vector<Active> uniforms_;
};

}  // namespace softshade::gpu_check
