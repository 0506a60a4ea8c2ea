#pragma once

#include "render/scene.h"

namespace softshade {

// An opaque picture with gradients, edges and fine detail. The same bytes on every machine.
Image TestPicture(Size size, int seed);

// Gives each required input that the scene lacks a test picture.
void SupplyStandIns(Scene& scene, const Job& job);

}  // namespace softshade
