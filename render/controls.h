// What a user can give a source: inputs for -i, and parameters for --set.
#pragma once

#include "render/source.h"

namespace softshade {

struct InputInfo {
  std::string name;
  bool required = false;
  std::string help;
};

std::vector<InputInfo> InputsOf(const Source& source);

std::vector<effects::Parameter> ParametersOf(const Source& source);

// Throw an Error that names what is wrong, and lists what would be right.
void CheckInputName(const Source& source, const std::string& name);
void CheckParameter(const Source& source, const std::string& name, const Numbers& value);

}  // namespace softshade
