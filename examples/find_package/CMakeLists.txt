cmake_minimum_required(VERSION 3.25)
project(iris CXX)

find_package(softshade 0.1 REQUIRED)

add_executable(iris ../main.cc)
target_link_libraries(iris PRIVATE softshade::softshade)
softshade_add_shader(iris ../iris.glsl)
