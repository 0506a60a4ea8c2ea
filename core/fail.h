#pragma once

#include <fmt/core.h>

#include <utility>

#include "core/error.h"

namespace softshade {

template <class Kind = Error, class... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace softshade
