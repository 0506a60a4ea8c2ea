#pragma once

#include <functional>

namespace softshade {

// The number of cores that this process may use.
int DefaultThreads();

// Calls `work(task, worker)` for each task below `tasks`, on up to `threads` OpenMP threads, in the
// default floating-point mode. `worker` is below `threads`. The first exception stops the rest
// and is thrown again.
void ParallelFor(int tasks, int threads, const std::function<void(int task, int worker)>& work);

// Idle OpenMP threads spin for milliseconds. Call this when other work needs the cores meanwhile.
void ReleaseCores();

}  // namespace softshade
