#include "core/limits.h"

#include <cstdlib>

#include "core/fail.h"
#include "core/job_text.h"

namespace softshade::limits {
namespace {

double Seconds(const char* variable, double usual) {
  const char* const chosen = std::getenv(variable);
  if (chosen == nullptr || *chosen == '\0') return usual;
  const Numbers numbers = ParseNumbers(chosen, variable);
  if (numbers.size() != 1 || numbers[0] <= 0)
    Fail("{}: '{}' is not a number of seconds above 0", variable, chosen);
  return numbers[0];
}

}  // namespace

double CompileSeconds() { return Seconds("SOFTSHADE_CXX_TIMEOUT", 300); }
double DriverSeconds() { return Seconds("SOFTSHADE_GL_TIMEOUT", 120); }

}  // namespace softshade::limits
