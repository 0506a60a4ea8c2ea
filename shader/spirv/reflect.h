#pragma once

#include "shader/interface.h"
#include "shader/spirv/module.h"

namespace softshade::spirv {

// Lists uniforms and textures in the order of the module's globals and of their scalars.
Interface Reflect(const Module& module);

}  // namespace softshade::spirv
