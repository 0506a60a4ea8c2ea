// libFuzzer's entry for each parser that we wrote. $SOFTSHADE_FUZZ chooses one. An Error is a
// refusal, and so is fine; any other exception, a crash or a hang is a fault.
#include <libdeflate.h>
#include <libexif/exif-utils.h>

#include <cstdlib>

#include "core/error.h"
#include "core/files.h"
#include "core/image_file.h"
#include "golden/case_file.h"
#include "render/controls.h"
#include "render/shadertoy/load.h"
#include "simd/emit/emit.h"

namespace softshade {
namespace {

void Transliterate(const Source& source) {
  Variant variant{.output = {.blend = Blend::kMix}};
  variant.textures.resize(source.shader->interface().textures.size(), {.mipmaps = true});
  simd::Transliterate(*source.shader, variant);
}

// So that a changed PNG gets as far as its decoder.
std::string WithRightChecksums(std::string png) {
  auto* const bytes = reinterpret_cast<uint8_t*>(png.data());
  for (size_t at = 8; at + 12 <= png.size();) {
    const size_t length = exif_get_long(bytes + at, EXIF_BYTE_ORDER_MOTOROLA);
    if (at + 12 + length > png.size()) break;
    exif_set_long(bytes + at + 8 + length, EXIF_BYTE_ORDER_MOTOROLA,
                  libdeflate_crc32(0, bytes + at + 4, length + 4));
    at += 12 + length;
  }
  return png;
}

void Parse(std::string_view parser, const std::string& text) {
  if (parser == "shader") {
    Transliterate(*SourceFromText({"fuzz", CleanText(text, "fuzz")}));
  } else if (parser == "shadertoy") {
    ParseShadertoyExport("fuzz", text);
  } else if (parser == "resource") {
    WriteFile("fuzz.tres", text);
    ParametersOf(*LoadSource({.source = "fuzz.tres"}));
  } else if (parser == "case") {
    const std::optional<CaseFile> file = ParseCase("fuzz", text);
    if (file) CaseText(file->JobOf(file->CountVariations() - 1), file->LabelOf(0) + ".toml");
  } else {
    DecodeImage(text.starts_with("\x89PNG") && text.size() % 4 != 0 ? WithRightChecksums(text)
                                                                    : text);
  }
}

}  // namespace
}  // namespace softshade

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const kParser = std::getenv("SOFTSHADE_FUZZ");
  try {
    softshade::Parse(kParser != nullptr ? kParser : "shader",
                     {reinterpret_cast<const char*>(data), size});
  } catch (const softshade::Error&) {
    return 0;
  }
  return 0;
}
