softshade_folder(render USES core shader effects ref simd gpu_check
  LINKS nlohmann_json::nlohmann_json)
