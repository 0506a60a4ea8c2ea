// Refuses code that would overflow glslang's stack or keep it busy for minutes.
#pragma once

#include "shader/dialect/tokens.h"

namespace softshade::dialect {

// Of brackets and operators. It also holds for text with directives in it.
void CheckNesting(const Source& source);

// Of declarations, branches, calls and the members of structs, once macros are expanded.
void CheckCounts(const Source& source);

}  // namespace softshade::dialect
