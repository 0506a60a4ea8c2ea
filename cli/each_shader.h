// What check, bench and lint share: each takes one source or a folder, and prints text or JSON.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "inspect/lint.h"

namespace softshade::cli {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json);

// Calls `run` for each job, and gives what it returns, with "source" added. In a folder, a shader
// gets only the settings that it has, and one that fails gives an "error" instead of stopping the
// rest.
std::vector<Json> ForEachShader(
    const Flags& flags, const std::function<Json(const Job&, const std::string& name)>& run);

// Prints the JSON of one source, or of a folder with its `summary`. kBadInput if any had an error.
int Conclude(const Flags& flags, const std::vector<Json>& results, Json summary, bool found);

Json JsonOf(const Finding& finding);

}  // namespace softshade::cli
