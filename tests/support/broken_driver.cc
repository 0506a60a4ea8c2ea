#include <unistd.h>

#include <csignal>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): OSMesa's name.
extern "C" void* OSMesaCreateContextAttribs(const int* /*attributes*/, void* /*shared*/) {
  while (std::getenv("BROKEN_DRIVER_HANGS") != nullptr) pause();
  (void)std::raise(SIGSEGV);
  return nullptr;
}
