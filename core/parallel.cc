#include "core/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "core/float_mode.h"
#include "core/interrupt.h"

namespace softshade {

int DefaultThreads() { return omp_get_max_threads(); }

int SharingThreads() {
  const int threads = DefaultThreads();
  return threads > 1 && threads == omp_get_num_procs() ? threads + 1 : threads;
}

void ParallelFor(int tasks, int threads, const std::function<void(int, int)>& work) {
  const int team = std::clamp(std::min(threads, tasks), 1, threads);
  // Each worker starts on a run of tasks of its own, so that it streams through memory that its
  // core saw last frame. When that run is done it helps with the others.
  struct alignas(64) Run {
    std::atomic<int> next;
    int end;
  };
  std::vector<Run> runs(static_cast<size_t>(team));
  for (int i = 0; i < team; ++i) {
    runs[static_cast<size_t>(i)].next = static_cast<int>(int64_t{tasks} * i / team);
    runs[static_cast<size_t>(i)].end = static_cast<int>(int64_t{tasks} * (i + 1) / team);
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel num_threads(team) if (team > 1)
  {
    const DefaultFloatMode mode;
    const int worker = omp_get_thread_num();
    try {
      for (int i = 0; i < team; ++i) {
        Run& run = runs[static_cast<size_t>((worker + i) % team)];
        for (int task = run.next++; task < run.end && !failed; task = run.next++) {
          ThrowIfInterrupted();
          work(task, worker);
        }
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace softshade
