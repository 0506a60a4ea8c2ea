softshade_folder(cli USES render video inspect golden LINKS CLI11::CLI11 nlohmann_json::nlohmann_json)
set_property(SOURCE command_line.cc PROPERTY COMPILE_DEFINITIONS SOFTSHADE_VERSION="${PROJECT_VERSION}")

add_executable(softshade_program main.cc)
set_target_properties(softshade_program PROPERTIES OUTPUT_NAME softshade EXPORT_NAME program)
softshade_options(softshade_program)
target_link_libraries(softshade_program PRIVATE softshade_cli)
