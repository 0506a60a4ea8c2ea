#include "cli/signals.h"

#include <unistd.h>

#include <csignal>
#include <string_view>
#include <thread>

#include "cli/commands.h"
#include "core/interrupt.h"
#include "core/limits.h"
#include "core/stopwatch.h"
#include "gpu_check/gl_engine.h"

namespace softshade::cli {
namespace {

// Files are renamed into place only when whole, so leaving at once loses nothing.
[[noreturn]] void Leave(std::string_view message) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(kMissing);
}

void OnInterrupt(int signal) { interrupting_signal = signal; }

void OnCrash(int signal) {
  if (gpu_check::SecondsInDriver())
    Leave(
        "softshade: the OpenGL driver crashed; choose another with SOFTSHADE_GL, or use --engine "
        "auto\n");
  (void)std::raise(signal);
}

// Also ends a command that cannot notice Ctrl-C, because it is in the driver or a full pipe.
void Watch(double driver_seconds) {
  for (std::optional<Stopwatch> interrupted;;
       std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    if (gpu_check::SecondsInDriver() > driver_seconds) {
      Leave(
          "softshade: the OpenGL driver does not answer; allow it more seconds with "
          "SOFTSHADE_GL_TIMEOUT, or use --engine auto\n");
    }
    if (interrupting_signal != 0 && !interrupted) interrupted.emplace();
    if (interrupted && interrupted->Seconds() > 5) _exit(128 + interrupting_signal);
  }
}

}  // namespace

void HandleSignals() {
  const auto handle = [](std::initializer_list<int> signals, void (*handler)(int), unsigned flags) {
    struct sigaction action {};
    for (const int signal : signals) {
      // One that the caller has set aside, as nohup does, or that a sanitiser handles, stays so.
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_DFL) continue;
      action.sa_handler = handler;
      action.sa_flags = static_cast<int>(flags);
      sigaction(signal, &action, nullptr);
    }
  };
  handle({SIGINT, SIGTERM, SIGHUP, SIGPIPE}, OnInterrupt, 0);
  handle({SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}, OnCrash, SA_RESETHAND | SA_NODEFER);
  handle(
      {SIGXFSZ}, [](int /*signal*/) {}, 0);  // The write then fails, like one to a full disk.
  std::thread(Watch, limits::DriverSeconds()).detach();
}

}  // namespace softshade::cli
