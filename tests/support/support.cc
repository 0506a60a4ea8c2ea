#include "support/support.h"

#include <algorithm>
#include <cstdlib>
#include <random>

#include "core/process.h"

namespace softshade::test {
namespace {

// Tests keep their kernels in the build folder, not in the user's cache.
const bool kHasOwnCache = setenv("SOFTSHADE_CACHE_DIR", SOFTSHADE_BUILD "/test_cache", 0) == 0;

Image RenderScene(Scene& scene, const Job& job, const Inputs& inputs, Format format) {
  for (const auto& [name, image] : inputs) scene.layer(0).SetInput(name, image.view());
  SupplyStandIns(scene, job);
  return scene.Render(job.frames - 1, format);
}

}  // namespace

fs::path Root() { return SOFTSHADE_ROOT; }
fs::path Build() { return SOFTSHADE_BUILD; }
fs::path Data() { return Root() / "tests/data"; }
fs::path Originals() { return Root() / "../shared/originals"; }

Engine& Ref() {
  static const auto kEngine = MakeEngine({.engine = EngineKind::kRef});
  return *kEngine;
}

Engine& Simd() {
  static const auto kEngine = MakeEngine({.engine = EngineKind::kSimd});
  return *kEngine;
}

Engine& Gl() {
  // Never destroyed, since the driver may have shut down first.
  static Engine* const kEngine =
      MakeEngine({.engine = EngineKind::kGl}, gpu_check::Purpose::kCheck).release();
  return *kEngine;
}

bool IsSanitised() { return std::getenv("SOFTSHADE_SANITISED") != nullptr; }

bool HasGl() {
  return ErrorOf([] { Gl(); }) == "no error";
}

bool HasProgram(const std::string& name) {
  return TempFolder().Run("command -v " + name).status == 0;
}

Image Noise(Size size, uint32_t seed, bool opaque) {
  std::mt19937 random(seed);
  Image image(size);
  std::generate_n(image.view().Pixels(0), size.width * size.height,
                  [&] { return static_cast<uint32_t>(random()) | (opaque ? 0xff000000U : 0); });
  return image;
}

Image Flat(Size size, const Color& colour) {
  Image image(size);
  Fill(image.view(), colour);
  return image;
}

Image Render(const Job& job, Engine& engine, const Inputs& inputs, Format format) {
  Scene scene(job, engine);
  return RenderScene(scene, job, inputs, format);
}

Image RenderText(const std::string& text, Job job, Engine& engine, const Inputs& inputs,
                 Format format) {
  if (job.layers.empty()) job.layers.emplace_back();
  if (!job.size && inputs.empty()) job.size = {8, 8};
  Scene scene(job, {SourceFromText({"test.glsl", text}, job.layers[0])}, engine);
  return RenderScene(scene, job, inputs, format);
}

Levels At(const Image& image, int x, int y) {
  const uint8_t* const pixel = image.view().Row(y) + ptrdiff_t{4} * x;
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

testing::AssertionResult Near(const Image& a, const Image& b, int levels, double share) {
  if (a.size() != b.size()) return testing::AssertionFailure() << "the sizes differ";
  const Difference difference(a.view(), b.view());
  const std::optional<Pixel> first = difference.FirstAbove(levels);
  if (!first || (share < 1 && difference.ShareWithin(levels) >= share))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format(
             "{} pixels ({:.3f}%) are over {} levels apart, by up to {}; the first is {},{}",
             difference.CountAbove(levels), 100 - 100 * difference.ShareWithin(levels), levels,
             difference.Largest(), first->x, first->y);
}

testing::AssertionResult Same(const Image& a, const Image& b) { return Near(a, b, 0); }

std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

CarelessFloatMode::CarelessFloatMode() {
  std::fesetround(FE_UPWARD);
  std::fenv_t mode;
  std::fegetenv(&mode);
#if defined(__x86_64__)
  mode.__mxcsr |= 0x8040;
#elif defined(__aarch64__)
  mode.__fpcr |= 1U << 24;
#endif
  std::fesetenv(&mode);
}

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "softshade-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::Write(const fs::path& name, std::string_view text) const {
  WriteFile(path_ / name, text);
  return path_ / name;
}

fs::path TempFolder::Write(const fs::path& name, const Image& image) const {
  WriteImage(path_ / name, image.view());
  return path_ / name;
}

std::string TempFolder::Read(const fs::path& name) const {
  return ReadFile(path_ / name, size_t{1} << 30);
}

std::vector<std::string> TempFolder::Files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(path_)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(path_));
  }
  std::sort(names.begin(), names.end());
  return names;
}

Ran TempFolder::Run(const std::string& script) const {
  Process bash(
      {"bash", "-c",
       R"(cd "$1"; PATH=$2:$PATH; ROOT=$3; BUILD=$2; (set -e -o pipefail; eval "$4") 2>&1; printf '%3d' $?)",
       "test", path_, Build(), Root(), script},
      {.output = true});
  std::string text(size_t{8} << 20, '\0');
  text.resize(bash.Read(text.data(), text.size()));
  bash.Wait();
  return {std::stoi(text.substr(text.size() - 3)), text.substr(0, text.size() - 3)};
}

std::string TempFolder::Succeed(const std::string& script) const {
  const Ran ran = Run(script);
  EXPECT_EQ(ran.status, 0) << script << "\n" << ran.text;
  return ran.text;
}

}  // namespace softshade::test
