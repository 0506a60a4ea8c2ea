softshade_folder(shader USES core
  LINKS glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
