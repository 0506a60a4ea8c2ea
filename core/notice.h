#pragma once

#include <string>

namespace softshade {

// Tells the user, on standard error, of something that changes no result. Each text shows once.
void NoticeOnce(const std::string& text);

}  // namespace softshade
