softshade_folder(shader USES core
  LINKS glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
# glslang has no type information, which UBSan would otherwise look for.
set_source_files_properties(spirv/glslang.cc PROPERTIES COMPILE_OPTIONS -fno-rtti)
