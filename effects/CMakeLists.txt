softshade_folder(effects USES core shader)

softshade_quote(trampoline ${CMAKE_CURRENT_SOURCE_DIR}/trampoline.gdshader)
softshade_quote(magnifier ${CMAKE_CURRENT_SOURCE_DIR}/magnifier.gdshader)
softshade_quote(push ${CMAKE_CURRENT_SOURCE_DIR}/push.glsl)
softshade_embed(softshade_effects "extern const std::string_view
  kTrampoline = ${trampoline}, kMagnifier = ${magnifier}, kPush = ${push};")
