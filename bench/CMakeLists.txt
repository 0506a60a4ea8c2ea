find_package(benchmark REQUIRED)

add_executable(softshade_bench kernels.cc)
softshade_options(softshade_bench)
target_link_libraries(softshade_bench PRIVATE softshade_inspect benchmark::benchmark fmt::fmt)

find_library(SOFTSHADE_OPENCV_IMGPROC opencv_imgproc)
find_library(SOFTSHADE_OPENCV_CORE opencv_core)
find_path(SOFTSHADE_OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
if(SOFTSHADE_OPENCV_IMGPROC AND SOFTSHADE_OPENCV_INCLUDE)
  target_compile_definitions(softshade_bench PRIVATE SOFTSHADE_HAS_OPENCV)
  target_include_directories(softshade_bench SYSTEM PRIVATE ${SOFTSHADE_OPENCV_INCLUDE})
  target_link_libraries(softshade_bench PRIVATE ${SOFTSHADE_OPENCV_IMGPROC} ${SOFTSHADE_OPENCV_CORE})
endif()

add_executable(softshade_measure measure.cc plain_stb.cc)
softshade_options(softshade_measure)
set_source_files_properties(plain_stb.cc PROPERTIES COMPILE_OPTIONS -w)
target_link_libraries(softshade_measure PRIVATE softshade_inspect fmt::fmt nlohmann_json::nlohmann_json)

add_executable(softshade_report report.cc)
softshade_options(softshade_report)
target_link_libraries(softshade_report PRIVATE softshade_core fmt::fmt nlohmann_json::nlohmann_json
  pugixml::pugixml)
