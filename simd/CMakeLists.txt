softshade_folder(simd USES core shader effects LINKS hwy::hwy ${CMAKE_DL_LIBS})
set_property(SOURCE jit/compiler.cc PROPERTY COMPILE_DEFINITIONS
  SOFTSHADE_HIGHWAY_INCLUDE="${SOFTSHADE_HIGHWAY_INCLUDE}"
  SOFTSHADE_KERNEL_FLAGS="${SOFTSHADE_KERNEL_FLAGS}")

# The library carries the headers that kernels include, so it compiles them wherever it is moved.
set(headers core/level.h core/limits.h shader/ir/scalar.h shader/ir/maths-inl.h
  shader/ir/rounding-inl.h simd/kernel.h simd/kernel-inl.h simd/lanes-inl.h simd/portable-inl.h)
set(SOFTSHADE_KERNEL_HEADERS ${headers} PARENT_SCOPE)
set(entries "")
foreach(header ${headers})
  softshade_quote(text ${PROJECT_SOURCE_DIR}/${header})
  string(APPEND entries "{\"${header}\", ${text}},\n")
endforeach()
softshade_embed(softshade_simd "using Header = std::pair<std::string_view, std::string_view>;
  constexpr Header kList[] = {${entries}};
  extern const std::span<const Header> kKernelHeaders = kList;")
