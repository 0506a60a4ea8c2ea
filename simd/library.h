// The parts of the SIMD engine that are compiled once for each target.
#pragma once

#include <memory>

#include "core/mip_plan.h"
#include "shader/engine.h"
#include "simd/kernel.h"

namespace softshade::simd {

// A kernel's column and row tables for one draw.
struct Tables {
  const uint32_t* columns = nullptr;
  const uint32_t* rows = nullptr;
  int column_blocks = 0;
  int row_blocks = 0;
};

class TextureFetcher : public Fetcher {
 public:
  TextureFetcher() = default;
  TextureFetcher(const TextureFetcher&) = delete;
  TextureFetcher& operator=(const TextureFetcher&) = delete;
  virtual ~TextureFetcher() = default;

  // How many mip levels must be built before it fetches.
  virtual int LevelsRead() const = 0;
};

std::unique_ptr<TextureFetcher> MakeFetcher(int64_t target, const Kernel& kernel,
                                            const FetchInfo& info, const Texture& texture,
                                            const Tables& tables);

// Fills rows `first` up to `end` of `level`.
void BuildMipRows(int64_t target, const ImageView& source, const ImageView& level,
                  const MipPlan& plan, int first, int end);

const Kernel& EffectKernel(int64_t target, Native effect);

}  // namespace softshade::simd
