#pragma once

#include "render/softshade.h"  // IWYU pragma: export
