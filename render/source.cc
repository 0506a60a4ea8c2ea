#include "render/source.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "core/fail.h"
#include "core/files.h"
#include "core/float_mode.h"
#include "core/job_text.h"
#include "render/godot/load.h"
#include "render/shadertoy/load.h"
#include "shader/dialect/preprocess.h"
#include "shader/dialect/wrappers.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

// The sources that are compiled into this program, by name.
struct Registry {
  std::mutex mutex;
  std::map<std::string, std::pair<Dialect, std::string>> packed;
};

Registry& TheRegistry() {
  static Registry registry;
  return registry;
}

std::optional<std::pair<Dialect, std::string>> FindPacked(const std::string& name) {
  const std::scoped_lock lock(TheRegistry().mutex);
  const auto found = TheRegistry().packed.find(name);
  return found == TheRegistry().packed.end() ? std::nullopt : std::optional(found->second);
}

fs::path FindFile(const std::string& name) {
  const bool is_bare = name.find_first_of("/.") == std::string::npos;
  if (!is_bare || IsFile(name)) return name;
  const fs::path folder = TransitionsFolder();
  fs::path transition = folder / (name + ".glsl");
  if (Exists(transition)) return transition;
  Fail("'{}' is not a file, an effect (trampoline, magnifier, push) or a transition{}", name,
       Exists(folder) ? "; `softshade info` lists them"
                      : ". The GL Transitions are not installed: run scripts/setup");
}

std::shared_ptr<Source> WrapInDialect(SourceFile file, const Layer& layer,
                                      const effects::Effect* effect) {
  auto source = std::make_shared<Source>();
  source->name = file.name;
  source->effect = effect;
  source->dialect = effect != nullptr ? effect->dialect
                    : layer.dialect   ? *layer.dialect
                                      : dialect::Recognise(file);
  const Native native = effect != nullptr ? effect->native : Native::kNone;
  if (source->IsGodot()) {
    LoadGodotShader(std::move(file), source->name, std::nullopt, layer, *source);
  } else if (source->dialect == Dialect::kShadertoy) {
    LoadShadertoyShader(std::move(file), *source);
  } else {
    const auto wrap =
        source->dialect == Dialect::kTransition ? dialect::WrapTransition : dialect::WrapGlsl;
    source->shader = ShareShader(wrap(std::move(file)), native);
  }
  return source;
}

}  // namespace

std::shared_ptr<const Source> SourceFromText(SourceFile file, const Layer& layer) {
  return WrapInDialect(std::move(file), layer, nullptr);
}

std::shared_ptr<const Source> LoadSource(const Layer& layer) {
  const DefaultFloatMode mode;
  if (const effects::Effect* const effect = effects::FindEffect(layer.source)) {
    if (layer.dialect && layer.dialect != effect->dialect)
      Fail("{} is a {} shader, not {}", effect->name, NameOf(effect->dialect),
           NameOf(*layer.dialect));
    return WrapInDialect({effect->name, std::string(effect->source)}, layer, effect);
  }
  if (const auto packed = FindPacked(layer.source)) {
    if (ExtensionOf(layer.source) == ".json")
      return ParseShadertoyExport(layer.source, packed->second);
    return SourceFromText({layer.source, packed->second}, {.dialect = packed->first});
  }
  const fs::path path = FindFile(layer.source);
  const std::string extension = ExtensionOf(path);
  if (extension == ".json") return ParseShadertoyExport(path, ReadText(path));
  if (extension == ".tres") return LoadGodotMaterial(path, layer);
  if (extension == ".tscn" || extension == ".material" || extension == ".res") {
    Fail("{}: Godot scenes and binary resources are not supported; save the material as a .tres",
         path.string());
  }
  return SourceFromText({path.string(), ReadText(path)}, layer);
}

std::string PackSource(const Layer& layer) {
  const fs::path path = FindFile(layer.source);
  if (ExtensionOf(path) == ".tres")
    Fail("{}: a material cannot be compiled in; name its shader instead", path.string());
  const std::shared_ptr<const Source> source = LoadSource(layer);
  const std::string text = ExtensionOf(path) == ".json"
                               ? ReadText(path)
                               : dialect::WithIncludes(source->shader->glsl().files);
  return fmt::format("{}\n{}\n{}", NameOf(source->dialect),
                     fs::path(layer.source).filename().string(), text);
}

bool RegisterPackedSource(const unsigned char* bytes, size_t count) {
  const std::string_view packed(reinterpret_cast<const char*>(bytes), count);
  const size_t name = packed.find('\n') + 1;
  const size_t text = packed.find('\n', name) + 1;
  const std::scoped_lock lock(TheRegistry().mutex);
  return TheRegistry()
      .packed
      .try_emplace(std::string(packed.substr(name, text - 1 - name)),
                   ParseDialect(packed.substr(0, name - 1), "a packed shader"), packed.substr(text))
      .second;
}

fs::path TransitionsFolder() {
  const char* const chosen = std::getenv("SOFTSHADE_TRANSITIONS");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  constexpr const char* kBelowPrefix = "share/softshade/transitions";
  Dl_info module{};
  dladdr(&TheRegistry(), &module);
  const bool is_library =
      module.dli_fname != nullptr &&
      fs::path(module.dli_fname).filename().string().starts_with("libsoftshade");
  // In the build folder the program is beside share/. Installed, it is in bin/ and the library in
  // lib/.
  const fs::path home = RealPath(is_library ? module.dli_fname : "/proc/self/exe").parent_path();
  return (Exists(home / kBelowPrefix) ? home : home.parent_path()) / kBelowPrefix;
}

std::vector<fs::path> SourcesIn(const fs::path& folder) {
  constexpr std::array kExtensions{".glsl",   ".frag",     ".fs",  ".fsh",
                                   ".shader", ".gdshader", ".json"};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() &&
        std::count(kExtensions.begin(), kExtensions.end(), ExtensionOf(entry)) != 0)
      files.push_back(entry);
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace softshade
