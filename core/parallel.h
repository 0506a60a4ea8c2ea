#pragma once

#include <functional>

namespace softshade {

// The number of cores that this process may use.
int DefaultThreads();
// The default while codecs share the cores. libgomp's threads spin for milliseconds as they wait,
// unless there are more of them than cores (see its GOMP_SPINCOUNT), so this is one more.
int SharingThreads();

// Calls `work(task, worker)` for each task below `tasks`, on up to `threads` OpenMP threads, in the
// default floating-point mode. `worker` is below `threads`. The first exception stops the rest
// and is thrown again.
void ParallelFor(int tasks, int threads, const std::function<void(int task, int worker)>& work);

}  // namespace softshade
