#pragma once

#include <map>

#include "core/job.h"
#include "shader/glsl_text.h"

namespace softshade::dialect {

struct CommentDefault {
  Numbers value;  // One number fills every component. Empty if it could not be read.
  Origin origin;
};

// The defaults that GL Transitions writes in comments:
// `uniform float a; // = 1` or `uniform float a /* = 1 */;`.
std::map<std::string, CommentDefault> CommentDefaults(const std::vector<SourceFile>& files);

}  // namespace softshade::dialect
