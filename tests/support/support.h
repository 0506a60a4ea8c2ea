#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "core/difference.h"
#include "core/error.h"
#include "core/files.h"
#include "core/float_mode.h"
#include "inspect/stand_ins.h"
#include "render/engines.h"

namespace softshade::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

fs::path Root();
fs::path Build();
fs::path Data();
// The published shaders, which are not ours to commit. They may be absent.
fs::path Originals();

// Whether scripts/sweep runs the tests under a sanitiser.
bool IsSanitised();
bool HasGl();
bool HasProgram(const std::string& name);

#define SKIP_UNLESS(condition, what) \
  if (!(condition)) GTEST_SKIP() << "needs " << (what)
#define SKIP_WITHOUT_GL() SKIP_UNLESS(HasGl(), "OpenGL")
#define SKIP_WITHOUT_ORIGINALS() SKIP_UNLESS(fs::exists(Originals()), "../shared/originals")
#define SKIP_WITHOUT_TRANSITIONS() \
  SKIP_UNLESS(fs::exists(TransitionsFolder()), "the GL Transitions")
#define SKIP_WITHOUT_FFMPEG() SKIP_UNLESS(HasProgram("ffmpeg"), "ffmpeg")

// One engine of each kind for the whole test, so that kernels are loaded once.
Engine& Ref();
Engine& Simd();
Engine& Gl();

// Random bytes, in which any wrong texel shows.
Image Noise(Size size, uint32_t seed, bool opaque = false);
Image Flat(Size size, const Color& colour);

using Inputs = std::map<std::string, Image>;

// Required inputs that are not given get stand-ins.
Image Render(const Job& job, Engine& engine = Ref(), const Inputs& inputs = {},
             Format format = Format::kRgba8);
// The same for a shader's text, which errors call test.glsl.
Image RenderText(const std::string& text, Job job = {}, Engine& engine = Ref(),
                 const Inputs& inputs = {}, Format format = Format::kRgba8);

using Levels = std::array<int, 4>;
Levels At(const Image& image, int x, int y);

testing::AssertionResult Same(const Image& a, const Image& b);
// At least `share` of the pixels are within `levels`.
testing::AssertionResult Near(const Image& a, const Image& b, int levels, double share = 1);

// The message of the Error that `action` throws, or "no error".
std::string ErrorOf(const std::function<void()>& action);

// Rounds upwards and flushes denormals while it lives, as some game engines leave a thread.
class CarelessFloatMode {
 public:
  CarelessFloatMode();

 private:
  DefaultFloatMode restores_;
};

struct Ran {
  int status = 0;
  std::string text;  // Standard output and standard error.
};

// Starts a script in which no file can pass 1 KiB. With a TMPDIR, TSan would write one of its own.
inline const std::string kFullDisk = "ulimit -f 1; export TMPDIR=/nowhere; ";

class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  fs::path operator/(const fs::path& name) const { return path_ / name; }
  fs::path Write(const fs::path& name, std::string_view text) const;
  fs::path Write(const fs::path& name, const Image& image) const;
  std::string Read(const fs::path& name) const;
  // Hidden ones too.
  std::vector<std::string> Files() const;

  // Runs a bash script here, with `softshade` on the path.
  Ran Run(const std::string& script) const;
  // Its text, if it succeeds.
  std::string Succeed(const std::string& script) const;

 private:
  fs::path path_;
};

}  // namespace softshade::test
