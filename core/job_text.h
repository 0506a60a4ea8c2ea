// The spelling of a job's parts, shared by the command line and case files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/job.h"

namespace softshade {

std::vector<std::string_view> Split(std::string_view text, char separator);

// Each parser's errors start with `what`, the name under which the user gave the text.
Numbers ParseNumbers(std::string_view text, std::string_view what);        // "0.5,1" or "true"
Size ParseSize(std::string_view text, std::string_view what);              // "640x360"
SamplerChoice ParseSampler(std::string_view text, std::string_view what);  // "linear,repeat"
Dialect ParseDialect(std::string_view text, std::string_view what);
Easing ParseEasing(std::string_view text, std::string_view what);
Fit ParseFit(std::string_view text, std::string_view what);
EngineKind ParseEngine(std::string_view text, std::string_view what);

Rect RectOf(const Numbers& numbers, std::string_view what);
Color ColorOf(const Numbers& numbers, std::string_view what);  // Alpha may be left out.

std::string_view NameOf(Dialect dialect);
std::string_view NameOf(Easing easing);
std::string_view NameOf(Fit fit);
std::string NameOf(const SamplerChoice& sampler);

}  // namespace softshade
