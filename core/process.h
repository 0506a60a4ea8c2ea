#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace softshade {

// A child program, started from an argument list and never through a shell. It does not outlive
// this object.
class Process {
 public:
  struct Pipes {
    bool input = false;   // Otherwise it reads nothing.
    bool output = false;  // Otherwise its output joins its messages.
  };

  // Throws MissingError if the program cannot be started.
  Process(const std::vector<std::string>& arguments, Pipes pipes);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Returns fewer bytes than asked only at the end of the output.
  size_t Read(void* bytes, size_t count) const;
  // False if the child has stopped reading.
  bool Write(const void* bytes, size_t count) const;

  // Stops it, and so makes a Read or Write on another thread return.
  void Kill() const;
  // Ends its input and waits. True if it succeeded; nothing if it is still running after `seconds`.
  std::optional<bool> Wait(std::optional<double> seconds = {});
  // The start of what it wrote to standard error.
  std::string Messages() const;

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { Reset(-1); }
    void Reset(int descriptor);
    int get() const { return descriptor_; }

   private:
    int descriptor_ = -1;
  };

  pid_t pid_ = -1;
  bool succeeded_ = false;
  Descriptor input_;
  Descriptor output_;
  Descriptor messages_;
};

}  // namespace softshade
