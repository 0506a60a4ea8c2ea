# The pixel rules: IEEE float32 in source order. The other two flags change no result.
set(SOFTSHADE_FLOAT_FLAGS -ffp-contract=off -fno-fast-math -fno-math-errno -fno-trapping-math)
# Blocks are structs of vectors, which SVE's sizeless vectors cannot be in.
set(SOFTSHADE_HIGHWAY_TARGETS
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

function(softshade_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Pixels are read as bytes, words and floats in turn.
  target_compile_options(${target} PRIVATE ${SOFTSHADE_FLOAT_FLAGS} -fno-strict-aliasing
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers $<$<BOOL:${SOFTSHADE_WERROR}>:-Werror>)
  # GCC 12 gives these falsely, from inside fmt, std::string and std::optional.
  target_compile_options(${target} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow;-Wno-restrict;-Wno-maybe-uninitialized>")
  target_compile_definitions(${target} PRIVATE ${SOFTSHADE_HIGHWAY_TARGETS})
endfunction()

# Makes the current folder a library. It sees only its own headers and those of the folders that it
# USES, so a wrong dependency fails to compile.
function(softshade_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  set(target softshade_${name})
  add_library(${target} STATIC ${sources})
  softshade_options(${target})
  set(include ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include})
  # Installed headers include "../core/...". Ninja resolves that by name, and without the other
  # links it would find no such file and rebuild every time.
  foreach(folder ${name} core ${arg_USES})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include}/${folder} SYMBOLIC)
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${include}>)
  list(TRANSFORM arg_USES PREPEND softshade_)
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE fmt::fmt ${arg_LINKS})
endfunction()

# Sets `out` to the text of a file as a C++ string, and configures again when the file changes.
function(softshade_quote out file)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  set(${out} "R\"softshade(${text})softshade\"" PARENT_SCOPE)
endfunction()

# Compiles `definitions` into the target, inside softshade::embedded.
function(softshade_embed target definitions)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/embedded.cc)
  file(CONFIGURE OUTPUT ${file} @ONLY CONTENT
    "#include <span>\n#include <string_view>\nnamespace softshade::embedded {\n@definitions@\n}\n")
  target_sources(${target} PRIVATE ${file})
  set_source_files_properties(${file} PROPERTIES COMPILE_OPTIONS -w)
endfunction()
