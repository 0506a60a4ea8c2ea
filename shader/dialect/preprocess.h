#pragma once

#include <functional>
#include <optional>

#include "shader/dialect/tokens.h"

namespace softshade::dialect {

// Finds the file that `#include "name"` means in file number `from`. Gives nothing for a file that
// is already in, and throws an Error for one that cannot be read.
using Includer =
    std::function<std::optional<SourceFile>(const std::string& name, const SourceFile& from)>;

// Joins `files` and expands their macros, after the host's `definitions`. Drops comments, and
// refuses code that is past the limits.
Source Preprocess(std::vector<SourceFile> files, std::string_view definitions,
                  const Includer& includer = {});

// The text of the first file, with each file that Preprocess included in place of its #include.
std::string WithIncludes(const std::vector<SourceFile>& files);

}  // namespace softshade::dialect
