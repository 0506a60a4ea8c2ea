#pragma once

#include <stdexcept>

namespace softshade {

// Bad input or usage. The message is written for the user and names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The input is fine, but this machine lacks something: a compiler, OpenGL, ffmpeg.
class MissingError : public Error {
 public:
  using Error::Error;
};

}  // namespace softshade
