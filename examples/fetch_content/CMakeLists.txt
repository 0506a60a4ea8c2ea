cmake_minimum_required(VERSION 3.25)
project(iris CXX)

set(SOFTSHADE_URL "" CACHE STRING "Where softshade's git repository is")
include(FetchContent)
FetchContent_Declare(softshade GIT_REPOSITORY ${SOFTSHADE_URL} GIT_TAG main)
FetchContent_MakeAvailable(softshade)

add_executable(iris ../main.cc)
target_link_libraries(iris PRIVATE softshade::softshade)
softshade_add_shader(iris ../iris.glsl)
