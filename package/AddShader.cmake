# softshade_add_shader(<target> <file> [OPTIONS <job options>...])
#
# Transliterates the shader now, and compiles it into <target> for every SIMD target. The program
# then loads it by its bare file name, and needs neither the file nor a compiler where it runs.
# OPTIONS are those of `softshade render` that change the code, such as --sampler and --dialect.
function(softshade_add_shader target file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS")
  find_package(hwy CONFIG REQUIRED)
  get_filename_component(path ${file} ABSOLUTE)
  get_filename_component(name ${file} NAME)
  get_filename_component(home ${path} DIRECTORY)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/softshade_${target})
  set(output ${folder}/${identifier}.cc)
  file(GLOB_RECURSE includes ${home}/*.gdshaderinc)
  add_custom_command(OUTPUT ${output}
    COMMAND softshade::program emit ${path} ${arg_OPTIONS} --prebuilt ${output}
    DEPENDS ${path} ${includes} softshade::program
    COMMENT "Transliterating ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${output})
  # These come after the project's own flags, so the bytes do not depend on those.
  set_source_files_properties(${output} TARGET_DIRECTORY ${target} PROPERTIES
    INCLUDE_DIRECTORIES ${folder}
    COMPILE_DEFINITIONS
      "HWY_COMPILE_ALL_ATTAINABLE;HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
    COMPILE_OPTIONS "-O2;-fno-fast-math;-ffp-contract=off;-fno-math-errno;-fno-strict-aliasing;-w")
  target_link_libraries(${target} PRIVATE softshade::softshade hwy::hwy)
endfunction()
