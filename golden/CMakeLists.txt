softshade_folder(golden USES render video inspect
  LINKS tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json pugixml::pugixml
    absl::strings)

softshade_quote(page ${CMAKE_CURRENT_SOURCE_DIR}/report.html)
softshade_embed(softshade_golden "extern const std::string_view kReportPage = ${page};")
