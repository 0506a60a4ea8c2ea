#pragma once

#include "golden/runner.h"

namespace softshade {

// The command that makes this picture its golden, quoted for a POSIX shell.
std::string AcceptCommand(const Suite& suite, const Outcome& outcome);

std::string JunitReport(const Suite& suite, const std::vector<Outcome>& outcomes);
std::string JsonReport(const Suite& suite, const std::vector<Outcome>& outcomes);
// One page that needs no other file.
std::string HtmlReport(const Suite& suite, const std::vector<Outcome>& outcomes);

}  // namespace softshade
