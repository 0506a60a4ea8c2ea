find_package(GTest REQUIRED)
include(GoogleTest)

add_library(softshade_test_support STATIC support/support.cc support/random_shader.cc)
softshade_options(softshade_test_support)
target_include_directories(softshade_test_support PUBLIC .)
target_link_libraries(softshade_test_support PUBLIC softshade_golden fmt::fmt GTest::gmock hwy::hwy)
target_compile_definitions(softshade_test_support PRIVATE SOFTSHADE_ROOT="${PROJECT_SOURCE_DIR}"
  SOFTSHADE_BUILD="${PROJECT_BINARY_DIR}")

file(GLOB sources CONFIGURE_DEPENDS */*_test.cc)
add_executable(softshade_tests ${sources})
softshade_options(softshade_tests)
target_include_directories(softshade_tests PRIVATE ${PROJECT_BINARY_DIR}/public)
target_link_libraries(softshade_tests PRIVATE softshade_test_support GTest::gmock_main
  nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(softshade_tests softshade_program softshade)
# Optimising the tests themselves would only make the build longer.
target_compile_options(softshade_tests PRIVATE -O1)
gtest_discover_tests(softshade_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

# Stands in for an OpenGL driver that crashes or hangs.
add_library(broken_driver SHARED support/broken_driver.cc)
softshade_options(broken_driver)
set_target_properties(broken_driver PROPERTIES OUTPUT_NAME OSMesa SOVERSION 8
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/broken_driver)
add_dependencies(softshade_tests broken_driver)

foreach(sweep piglit random_programs hashes)
  add_executable(softshade_${sweep} EXCLUDE_FROM_ALL sweeps/${sweep}.cc)
  softshade_options(softshade_${sweep})
  target_link_libraries(softshade_${sweep} PRIVATE softshade_test_support)
endforeach()

# Only Clang can link this, but clang-tidy reads it in any build.
add_executable(softshade_fuzz EXCLUDE_FROM_ALL sweeps/fuzz.cc)
softshade_options(softshade_fuzz)
target_link_libraries(softshade_fuzz PRIVATE softshade_golden)
target_link_options(softshade_fuzz PRIVATE -fsanitize=fuzzer)

add_library(softshade_example OBJECT ../examples/main.cc)
softshade_options(softshade_example)
target_link_libraries(softshade_example PRIVATE softshade::softshade)
