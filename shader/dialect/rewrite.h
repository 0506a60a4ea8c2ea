// Rewrites that make any dialect's code mean in GLSL 4.00 what it means on its host.
#pragma once

#include "shader/dialect/tokens.h"

namespace softshade::dialect {

// Drops precision, gives texture functions their present names, and renames what the user has
// declared under a name that later GLSL took.
Tokens Modernise(TokenSpan tokens);

// For the dialects in which `main` is ours, and a free name for the user.
Tokens RenameMain(Tokens tokens);

// Makes each sampler2DArray a texture of one layer, whose input is NAME[0].
Tokens WithArraysOfOneLayer(TokenSpan tokens);

// Makes each variable and `out` parameter start at zero, each time that its declaration runs.
Tokens ZeroVariables(TokenSpan tokens);

// glslang folds constants in double precision. This hides float literals from it, except where
// the language needs a constant, so that they are folded by our rules instead.
Tokens HideLiterals(TokenSpan tokens);

}  // namespace softshade::dialect
