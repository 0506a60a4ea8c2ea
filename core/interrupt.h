// Ctrl-C as an exception, so that half-written files and child processes are cleared away.
#pragma once

#include <atomic>
#include <exception>

namespace softshade {

struct Interrupted : std::exception {};

// The signal that asked us to stop, or 0. Only the command sets it; the library has no handlers.
inline std::atomic<int> interrupting_signal = 0;

inline void ThrowIfInterrupted() {
  if (interrupting_signal.load(std::memory_order_relaxed) != 0) throw Interrupted();
}

}  // namespace softshade
