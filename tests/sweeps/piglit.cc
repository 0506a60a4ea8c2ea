// softshade_piglit FOLDER EVERY: runs piglit's generated fs-*.shader_test files on `ref`, and one
// in EVERY on `simd` too.
#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/job_text.h"
#include "support/support.h"

namespace softshade::test {
namespace {

std::string Section(const std::string& text, const std::string& name) {
  const size_t start = text.find('\n', text.find(name));
  return text.substr(start, text.find("\n[", start) - start);
}

Numbers NumbersIn(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

// Each draw has a probe of its colour, in the same order.
bool Passes(const fs::path& path, Engine& engine) {
  const std::string text = ReadText(path);
  const std::string version =
      text.find("GLSL >= 1.30") != std::string::npos ? "#version 130" : "#version 120";
  Scene scene({.layers = {{}}, .size = Size{4, 4}},
              {SourceFromText({path.string(), version + Section(text, "[fragment shader]")})},
              engine);
  std::vector<Levels> drawn;
  size_t probed = 0;
  const std::string script = Section(text, "[test]");
  for (const std::string_view line : Split(script, '\n')) {
    if (line.starts_with("uniform ")) {
      const std::string_view name = Split(line, ' ').at(2);
      scene.layer(0).Set(std::string(name), NumbersIn(std::string(name.data() + name.size(),
                                                                  line.data() + line.size())));
    } else if (line.starts_with("draw rect")) {
      drawn.push_back(At(scene.Render(), 1, 1));
    } else if (line.starts_with("probe rect rgba")) {
      const Numbers expected = NumbersIn(std::string(line.substr(line.rfind('('))));
      for (size_t c = 0; c < 4; ++c) {
        if (drawn.at(probed)[c] != expected.at(c) * 255) return false;
      }
      ++probed;
    }
  }
  return probed > 0 && probed == drawn.size();
}

int RunAll(const fs::path& folder, int every) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".shader_test") files.push_back(entry);
  }
  std::sort(files.begin(), files.end());
  std::map<std::string, std::pair<int, int>> counts;
  int failed = files.empty() ? 1 : 0;
  for (int i = 0; const fs::path& file : files) {
    for (Engine* const engine : {&Ref(), i++ % every == 0 ? &Simd() : nullptr}) {
      if (engine == nullptr) continue;
      bool passes = false;
      const std::string error = ErrorOf([&] { passes = Passes(file, *engine); });
      auto& [passed, run] =
          counts[file.lexically_relative(folder).begin()->string() + " on " + engine->Describe()];
      ++run;
      ++(passes ? passed : failed);
      if (!passes) fmt::print("failed on {}: {} ({})\n", engine->Describe(), file.string(), error);
    }
  }
  for (const auto& [group, count] : counts)
    fmt::print("{}: {} of {} pass\n", group, count.first, count.second);
  return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace softshade::test

int main(int argc, char** argv) try {
  if (argc != 3) throw softshade::Error("usage: softshade_piglit FOLDER EVERY");
  return softshade::test::RunAll(argv[1], std::stoi(argv[2]));
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
