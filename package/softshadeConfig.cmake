include(${CMAKE_CURRENT_LIST_DIR}/softshadeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddShader.cmake)
