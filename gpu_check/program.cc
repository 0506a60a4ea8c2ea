#include "gpu_check/program.h"

#include <algorithm>
#include <numeric>

#include "core/fail.h"

namespace softshade::gpu_check {
namespace {

constexpr const char* kVertexShader = R"(#version 400
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0); })";

void Check(GLuint object, GLenum status, decltype(&glGetShaderiv) get,
           decltype(&glGetShaderInfoLog) get_log, const std::string& name) {
  GLint is_fine = 0;
  get(object, status, &is_fine);
  if (is_fine != 0) return;
  char log[2048] = {};
  get_log(object, sizeof log, nullptr, log);
  Fail("{}: the OpenGL driver refuses the shader: {}", name, WithoutRenaming(log));
}

void SetUniform(const Context& gl, GLint at, GLenum type, GLsizei count, const uint32_t* words) {
  const auto* const floats = reinterpret_cast<const GLfloat*>(words);
  const auto* const ints = reinterpret_cast<const GLint*>(words);
  switch (type) {
    case GL_FLOAT: return gl.Uniform1fv(at, count, floats);
    case GL_FLOAT_VEC2: return gl.Uniform2fv(at, count, floats);
    case GL_FLOAT_VEC3: return gl.Uniform3fv(at, count, floats);
    case GL_FLOAT_VEC4: return gl.Uniform4fv(at, count, floats);
    case GL_INT:
    case GL_BOOL: return gl.Uniform1iv(at, count, ints);
    case GL_INT_VEC2:
    case GL_BOOL_VEC2: return gl.Uniform2iv(at, count, ints);
    case GL_INT_VEC3:
    case GL_BOOL_VEC3: return gl.Uniform3iv(at, count, ints);
    case GL_INT_VEC4:
    case GL_BOOL_VEC4: return gl.Uniform4iv(at, count, ints);
    case GL_UNSIGNED_INT: return gl.Uniform1uiv(at, count, words);
    case GL_UNSIGNED_INT_VEC2: return gl.Uniform2uiv(at, count, words);
    case GL_UNSIGNED_INT_VEC3: return gl.Uniform3uiv(at, count, words);
    case GL_UNSIGNED_INT_VEC4: return gl.Uniform4uiv(at, count, words);
    case GL_FLOAT_MAT2: return gl.UniformMatrix2fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT3: return gl.UniformMatrix3fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT4: return gl.UniformMatrix4fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT2x3: return gl.UniformMatrix2x3fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT2x4: return gl.UniformMatrix2x4fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT3x2: return gl.UniformMatrix3x2fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT3x4: return gl.UniformMatrix3x4fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT4x2: return gl.UniformMatrix4x2fv(at, count, GL_FALSE, floats);
    case GL_FLOAT_MAT4x3: return gl.UniformMatrix4x3fv(at, count, GL_FALSE, floats);
    default: Fail("a uniform of OpenGL type {:#x} is not supported", type);
  }
}

}  // namespace

GLuint LinkProgram(const Context& gl, const std::string& fragment, const std::string& name) {
  const GLuint program = gl.CreateProgram();
  for (const auto& [stage, text] : {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, kVertexShader},
                                    {GL_FRAGMENT_SHADER, fragment.c_str()}}) {
    const GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, &text, nullptr);
    gl.CompileShader(shader);
    Check(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog, name);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
  }
  gl.LinkProgram(program);
  Check(program, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, name);
  return program;
}

Program::Program(const Context& gl, const Shader& shader) {
  const Interface& interface = shader.interface();
  id_ = LinkProgram(gl, shader.glsl().text, shader.name());
  gl.UseProgram(id_);
  GLint count = 0;
  gl.GetProgramiv(id_, GL_ACTIVE_UNIFORMS, &count);
  for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
    char name[1024] = {};
    Active active{};
    gl.GetActiveUniform(id_, i, sizeof name, nullptr, &active.count, &active.type, name);
    active.location = gl.GetUniformLocation(id_, name);
    if (active.location < 0)
      Fail("{}: a uniform block is not supported on the gl engine", shader.name());
    // The interface lists each element of an array of samplers, and an array of numbers as one.
    std::string plain = WithoutRenaming(name);
    const TextureSlot* const texture = Named(interface.textures, plain);
    if (plain.ends_with("[0]")) plain.resize(plain.size() - 3);
    active.uniform = Named(interface.uniforms, plain);
    if (texture != nullptr) {
      std::vector<GLint> units(static_cast<size_t>(active.count));
      std::iota(units.begin(), units.end(), texture - interface.textures.data());
      gl.Uniform1iv(active.location, active.count, units.data());
    } else if (active.uniform != nullptr) {
      uniforms_.push_back(active);
    }
  }
}

void Program::Use(const Context& gl, const Draw& draw) const {
  gl.UseProgram(id_);
  const std::vector<uint32_t> words = UniformWords(draw);
  for (const Active& active : uniforms_)
    SetUniform(gl, active.location, active.type, active.count,
               words.data() + active.uniform->offset);
}

}  // namespace softshade::gpu_check
