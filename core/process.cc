#include "core/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/fail.h"
#include "core/interrupt.h"
#include "core/stopwatch.h"

namespace softshade {

void Process::Descriptor::Reset(int descriptor) {
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = descriptor;
}

Process::Process(const std::vector<std::string>& arguments, Pipes pipes) {
  // Sockets rather than pipes: writing to a dead child is then an error, not a signal.
  const auto connect = [](Descriptor& ours, Descriptor& theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      Fail<MissingError>("cannot make a pipe: {}", std::strerror(errno));
    }
    constexpr int kBuffer = 4 << 20;  // Fewer switches between processes for each frame of video.
    for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kBuffer, sizeof kBuffer);
    ours.Reset(ends[0]);
    theirs.Reset(ends[1]);
  };
  Descriptor child_input;
  Descriptor child_output;
  if (pipes.input) {
    connect(input_, child_input);
  } else {
    child_input.Reset(open("/dev/null", O_RDONLY | O_CLOEXEC));
  }
  if (pipes.output) connect(output_, child_output);
  messages_.Reset(memfd_create("messages", MFD_CLOEXEC));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, child_input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, (pipes.output ? child_output : messages_).get(),
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages_.get(), STDERR_FILENO);
  // A group of its own, so that the programs it starts can be stopped with it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  const int error = posix_spawnp(&pid_, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) Fail<MissingError>("cannot run {}: {}", arguments[0], std::strerror(error));
}

Process::~Process() {
  if (pid_ < 0) return;
  Kill();
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

void Process::Kill() const {
  if (pid_ >= 0) kill(-pid_, SIGKILL);
}

size_t Process::Read(void* bytes, size_t count) const {
  size_t done = 0;
  while (done < count) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        recv(output_.get(), static_cast<char*>(bytes) + done, count - done, MSG_WAITALL));
    if (got <= 0) break;
    done += static_cast<size_t>(got);
  }
  return done;
}

bool Process::Write(const void* bytes, size_t count) const {
  for (size_t done = 0; done < count;) {
    const ssize_t sent = TEMP_FAILURE_RETRY(
        send(input_.get(), static_cast<const char*>(bytes) + done, count - done, MSG_NOSIGNAL));
    if (sent < 0) return false;
    done += static_cast<size_t>(sent);
  }
  return true;
}

std::optional<bool> Process::Wait(std::optional<double> seconds) {
  input_.Reset(-1);
  const Stopwatch waited;
  while (pid_ >= 0) {
    int status = 0;
    const auto ended = TEMP_FAILURE_RETRY(waitpid(pid_, &status, seconds ? WNOHANG : 0));
    if (ended != 0) {
      succeeded_ = ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
      pid_ = -1;
    } else if (waited.Seconds() > seconds) {
      return std::nullopt;
    } else {
      ThrowIfInterrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
  return succeeded_;
}

std::string Process::Messages() const {
  std::string text(4096, '\0');
  const ssize_t size = pread(messages_.get(), text.data(), text.size(), 0);
  text.resize(size > 0 ? static_cast<size_t>(size) : 0);
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace softshade
