#pragma once

#define GL_GLEXT_PROTOTYPES  // For their types only: nothing links to them.
#include <GL/glcorearb.h>

#include <functional>
#include <memory>
#include <string>

namespace softshade::gpu_check {

// clang-format off
#define SOFTSHADE_GL_FUNCTIONS(X)                                                                  \
  X(ActiveTexture) X(AttachShader) X(BindFramebuffer) X(BindSampler) X(BindTexture)                \
  X(BindVertexArray) X(BlendEquation) X(BlendFuncSeparate) X(CompileShader) X(CreateProgram)       \
  X(CreateShader) X(DeleteShader) X(DeleteTextures) X(Disable) X(DrawArrays) X(Enable) X(Finish)   \
  X(FramebufferTexture2D) X(GenerateMipmap) X(GenFramebuffers) X(GenSamplers) X(GenTextures)       \
  X(GenVertexArrays) X(GetActiveUniform) X(GetError) X(GetProgramInfoLog) X(GetProgramiv)          \
  X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetTexImage) X(GetUniformLocation)             \
  X(LinkProgram) X(SamplerParameteri) X(ShaderSource) X(TexImage2D) X(TexParameteri) X(Uniform1fv) \
  X(Uniform2fv) X(Uniform3fv) X(Uniform4fv) X(Uniform1iv) X(Uniform2iv) X(Uniform3iv)              \
  X(Uniform4iv) X(Uniform1uiv) X(Uniform2uiv) X(Uniform3uiv) X(Uniform4uiv) X(UniformMatrix2fv)    \
  X(UniformMatrix3fv) X(UniformMatrix4fv) X(UniformMatrix2x3fv) X(UniformMatrix2x4fv)              \
  X(UniformMatrix3x2fv) X(UniformMatrix3x4fv) X(UniformMatrix4x2fv) X(UniformMatrix4x3fv)          \
  X(UseProgram) X(Viewport)
// clang-format on

// An OpenGL context with no window. The driver is loaded when one is made, so the program runs
// where there is none.
struct Context {
#define SOFTSHADE_GL_POINTER(name) decltype(&::gl##name) name = nullptr;
  SOFTSHADE_GL_FUNCTIONS(SOFTSHADE_GL_POINTER)
#undef SOFTSHADE_GL_POINTER

  std::string description;
  std::function<void()> make_current;
  std::shared_ptr<void> owner;
};

// Takes a GPU through EGL if there is one, else OSMesa, else any EGL driver. $SOFTSHADE_GL may say
// `osmesa` or `egl` instead. Throws MissingError if there is no driver.
std::shared_ptr<Context> OpenContext();

}  // namespace softshade::gpu_check
