// softshade_hashes ref|TARGET: prints a hash of each golden, each transition, each kind of image
// file, and a shader that is fed awkward numbers. Any two builds on any two machines must print the
// same. `softshade_hashes targets` lists the targets.
#include <cmath>

#include "core/hash.h"
#include "core/parallel.h"
#include "golden/suite.h"
#include "simd/targets.h"
#include "support/random_shader.h"
#include "support/support.h"

namespace softshade::test {
namespace {

constexpr const char* kAwkward = R"(uniform float k; uniform sampler2D t; varying vec2 uv;
  void main() {
    float x = k * (uv.x - 0.5), y = k + uv.y;
    int row = int(gl_FragCoord.y) % 6;
    gl_FragColor = row == 0 ? texture(t, vec2(x, y)) : row == 1 ? texture(t, uv * x + y) :
                   row == 2 ? vec4(min(x, y), max(y, x), floor(x), round(x)) : row == 3 ? vec4(sin(x), exp(x), log(x), atan(x, y)) :
                   row == 4 ? vec4(x / y, sqrt(x), pow(x, y), dFdx(x)) : vec4(int(x), uint(y), floatBitsToInt(x * y) >> 8, x * 1e-3);
  })";

std::string HashOf(const Image& image) {
  return Hash({reinterpret_cast<const char*>(image.view().data), image.bytes()});
}

void PrintHashes(const EngineOptions& options) {
  std::vector<std::pair<std::string, std::function<Image(Engine&)>>> pictures;
  for (const softshade::Test& test : FindSuite(Root() / "golden/cases").tests) {
    for (const Picture& picture : test.pictures) {
      pictures.emplace_back(picture.name, [test, picture](Engine& engine) {
        return Scene(test.job(), engine).Render(picture.frame);
      });
    }
  }
  for (const char* const name : {"baseline.jpg", "progressive.jpg", "cmyk.jpg", "deep.png"}) {
    pictures.emplace_back(name, [name](Engine&) { return ReadImage(Data() / "images" / name); });
  }
  for (uint32_t seed = 0; seed < 12; ++seed) {
    pictures.emplace_back(fmt::format("random {}", seed),
                          [seed](Engine& engine) { return RenderRandom(seed, engine); });
  }
  for (const fs::path& file : SourcesIn(TransitionsFolder())) {
    const Job job{.layers = {{.source = file, .set = {{"progress", {0.37}}}}},
                  .size = Size{97, 55}};
    pictures.emplace_back(file.stem(), [job](Engine& engine) { return Render(job, engine); });
  }
  for (const double k : {double{NAN}, double{INFINITY}, -double{INFINITY}, 1e-40, -0.0, 3e38}) {
    const Job job{
        .layers = {{.samplers = {{"t", {true, true, Wrap::kRepeat}}}, .set = {{"k", {k}}}}},
        .size = Size{37, 12}};
    pictures.emplace_back(fmt::format("k={}", k), [job](Engine& engine) {
      return RenderText(kAwkward, job, engine, {}, Format::kFloat);
    });
  }
  std::vector<std::string> hashes(pictures.size());
  ParallelFor(static_cast<int>(pictures.size()), DefaultThreads(), [&](int i, int /*worker*/) {
    const CarelessFloatMode mode;
    hashes[static_cast<size_t>(i)] =
        HashOf(pictures[static_cast<size_t>(i)].second(*MakeEngine(options)));
  });
  for (size_t i = 0; i < pictures.size(); ++i) fmt::print("{} {}\n", hashes[i], pictures[i].first);
}

}  // namespace
}  // namespace softshade::test

int main(int argc, char** argv) try {
  using namespace softshade;
  if (argc != 2) throw Error("usage: softshade_hashes ref|TARGET|targets");
  const std::string word = argv[1];
  if (word == "targets") {
    for (const int64_t target : simd::Targets()) fmt::print("{}\n", simd::TargetName(target));
  } else {
    test::PrintHashes(word == "ref" ? EngineOptions{EngineKind::kRef, "", 1}
                                    : EngineOptions{EngineKind::kSimd, word, 1});
  }
  return 0;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
