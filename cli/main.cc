#include <malloc.h>

#include <csignal>
#include <cstdio>

#include "cli/commands.h"
#include "cli/signals.h"
#include "core/error.h"
#include "core/interrupt.h"

namespace {

int Complain(const char* message, int status) {
  if (softshade::interrupting_signal == 0) (void)std::fprintf(stderr, "softshade: %s\n", message);
  return status;
}

int RunCommand(int argc, const char* const* argv) {
  namespace cli = softshade::cli;
  try {
    cli::HandleSignals();
    const int status = cli::Run(argc, argv);
    return std::fflush(stdout) == 0 ? status
                                    : Complain("cannot write to standard output", cli::kBadInput);
  } catch (const softshade::MissingError& error) {
    return Complain(error.what(), cli::kMissing);
  } catch (const std::bad_alloc&) {
    return Complain("out of memory; try a smaller size", cli::kMissing);
  } catch (const std::exception& error) {
    return Complain(error.what(), cli::kBadInput);
  }
}

}  // namespace

int main(int argc, char** argv) {
  (void)std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // In step with messages, in a CI log.
  // Keeps freed frames for the next ones. Getting each from the system costs more than shading it.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  const int status = RunCommand(argc, argv);
  // Now that everything is cleared away, die of the signal, so that a calling script stops too.
  if (const int signal = softshade::interrupting_signal; signal != 0) {
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
  }
  return status;
}
