softshade_folder(video USES core render
  LINKS hwy::hwy nlohmann_json::nlohmann_json Threads::Threads)
