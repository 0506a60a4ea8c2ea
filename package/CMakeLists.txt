# The library as others use it: one shared object, with every dependency private.
include(CMakePackageConfigHelpers)
include(AddShader.cmake)

set(objects "")
foreach(folder core shader effects ref simd gpu_check render video inspect golden)
  list(APPEND objects $<TARGET_OBJECTS:softshade_${folder}>)
endforeach()
add_library(softshade SHARED ${objects})
set_target_properties(softshade PROPERTIES LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(softshade PUBLIC cxx_std_20)
target_link_libraries(softshade PRIVATE softshade_golden)
target_link_options(softshade PRIVATE LINKER:--exclude-libs,ALL)
add_library(softshade::softshade ALIAS softshade)
add_executable(softshade::program ALIAS softshade_program)

set(public ${PROJECT_BINARY_DIR}/public)
foreach(header package/softshade.h package/gtest.h render/softshade.h golden/match.h core/error.h
    core/image.h core/image_file.h core/job.h core/sampler.h simd/dispatch.h simd/prebuilt.h
    ${SOFTSHADE_KERNEL_HEADERS})
  string(REPLACE "package/" "" name ${header})
  get_filename_component(folder softshade/${name} DIRECTORY)
  file(MAKE_DIRECTORY ${public}/${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${public}/softshade/${name} SYMBOLIC)
  install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION include/${folder})
endforeach()
target_include_directories(softshade INTERFACE
  $<BUILD_INTERFACE:${public}> $<INSTALL_INTERFACE:include>)

set(config lib/cmake/softshade)
write_basic_package_version_file(softshadeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS softshade softshade_program EXPORT softshadeTargets
  LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(EXPORT softshadeTargets NAMESPACE softshade:: DESTINATION ${config})
install(FILES softshadeConfig.cmake AddShader.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/softshadeConfigVersion.cmake DESTINATION ${config})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/softshade DESTINATION share OPTIONAL)
install(FILES ../LICENSE ../README.md ../CHANGELOG.md DESTINATION share/doc/softshade)
install(DIRECTORY ../docs DESTINATION share/doc/softshade)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "softshade maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libhwy-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libosmesa6")
  include(CPack)
endif()
