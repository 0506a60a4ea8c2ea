#include "golden/match.h"

#include <cstdlib>

#include "core/files.h"
#include "golden/runner.h"

namespace softshade {

std::optional<std::string> WhyNotGolden(const Image& actual, const std::filesystem::path& golden,
                                        int levels) {
  const std::optional<std::string> why =
      Exists(golden) ? Mismatch(ReadImage(golden), actual, {levels, 0}) : "there is no golden";
  if (!why) return std::nullopt;
  const char* const update = std::getenv("SOFTSHADE_UPDATE");
  if (update != nullptr && std::string_view(update) == "1") {
    WriteImage(golden, actual.view());
    return std::nullopt;
  }
  const std::filesystem::path copy =
      std::filesystem::path(golden).replace_extension(".actual" + golden.extension().string());
  WriteImage(copy, actual.view());
  return *why + "; see " + copy.string() + ", and accept it with SOFTSHADE_UPDATE=1";
}

}  // namespace softshade
