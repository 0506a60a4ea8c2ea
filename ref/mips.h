#pragma once

#include "core/surface.h"

namespace softshade::ref {

// Fills `level` from the one before it, by the weights of core/mip_plan.h.
void BuildLevel(const ImageView& source, const ImageView& level, MipFilter filter, int threads);

}  // namespace softshade::ref
