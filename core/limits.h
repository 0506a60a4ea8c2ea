// Every limit on input. docs/limits.md states them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace softshade::limits {

// Texel positions have 8 fraction bits and must stay exact in a float.
inline constexpr int kImageSide = 16384;
inline constexpr int64_t kImagePixels = int64_t{1} << 27;
inline constexpr size_t kImageFileBytes = size_t{1} << 30;
inline constexpr size_t kSourceBytes = size_t{4} << 20;
inline constexpr size_t kTokens = 1'000'000;
inline constexpr int kIncludeDepth = 25;
inline constexpr int kNesting = 400;
// glslang recurses over these, or takes quadratic time in them.
inline constexpr int kDeclarations = 10'000;
inline constexpr int kBranches = 10'000;
inline constexpr int kCallers = 5000;
inline constexpr int kStructs = 1000;
inline constexpr size_t kVaryings = 256;
inline constexpr int kOperations = 2'000'000;
inline constexpr int kArrayScalars = 65536;
// What the loops of one pixel may cost, in the units of the op table: about one addition each.
inline constexpr int64_t kLoopCost = int64_t{1} << 27;
inline constexpr int kFrames = 10'000'000;
inline constexpr size_t kPicturesInCase = 10'000;
inline constexpr size_t kListsInSweep = 64;
inline constexpr size_t kLayers = 1000;
// toml++ recurses once for each dot of a key.
inline constexpr int kDotsInCase = 30'000;
inline constexpr int kThreads = 1024;

// Limits on waiting depend on the machine, so the environment can change them.
double CompileSeconds();
double DriverSeconds();

}  // namespace softshade::limits
