#include "simd/jit/cache.h"

#include <unistd.h>

#include "core/process.h"
#include "support/support.h"

namespace softshade::test {
namespace {

class KernelCache : public testing::Test {
 protected:
  KernelCache() {
    folder.Write(
        "a.frag",
        "uniform float k; void mainImage(out vec4 c, vec2 p) { c = vec4(sin(p.x * p.y + k)); }");
    // A compiler that counts its runs.
    fs::permissions(
        folder.Write("cxx", "#!/bin/sh\necho >> \"$(dirname \"$0\")/runs\"\nexec c++ \"$@\"\n"),
        fs::perms::owner_all);
    folder.Succeed("touch runs; softshade render a.frag --size 64x64 --engine ref -o ref.png");
  }

  Ran Run(const std::string& script) const {
    return folder.Run(
        "export SOFTSHADE_CACHE_DIR=$PWD/cache SOFTSHADE_CXX=$PWD/cxx\n"
        "draw() { softshade render a.frag --size 64x64 --engine simd -o \"out$1.png\" && cmp "
        "\"out$1.png\" ref.png; }\n" +
        script);
  }
  size_t Compiles() const { return folder.Read("runs").size(); }

  TempFolder folder;
};

TEST_F(KernelCache, CompilesOnceAndIsPrivate) {
  EXPECT_EQ(Run("draw; softshade render a.frag --set k=2 --size 9x9 --engine simd -o b.png; stat "
                "-c %a cache")
                .text,
            "700\n");
  EXPECT_EQ(Compiles(), 1);
}

TEST_F(KernelCache, HeadersArePrecompiledOnceThatPays) {
  const Ran ran = Run(R"(for i in 1 2 3 4; do rm -rf cache/k*/; draw; done
    printf junk | dd of=$(echo cache/*/*.gch) bs=1 seek=5000 conv=notrunc status=none
    for i in 5 6; do rm -r cache/k*/; draw; done)");
  EXPECT_EQ(ran.status, 0) << ran.text;
  EXPECT_EQ(Compiles(), 6 + 2);
}

TEST_F(KernelCache, SixteenProcessesShareOneColdCache) {
  const Ran ran =
      Run("for i in $(seq 16); do draw $i & jobs+=($!); done; for job in ${jobs[@]}; do wait $job; "
          "done");
  EXPECT_EQ(ran.status, 0) << ran.text;
  EXPECT_EQ(Compiles(), 1);
}

TEST_F(KernelCache, DamageIsBuiltAgain) {
  const Ran ran =
      Run("draw; for file in cache/*/kernel.so; do printf junk | dd of=$file bs=1 "
          "seek=5000 conv=notrunc status=none; done; draw\n"
          ": > cache/k*/kernel.so; draw");
  EXPECT_EQ(ran.status, 0) << ran.text;
  EXPECT_EQ(Compiles(), 3);
}

TEST_F(KernelCache, SurvivesAKillInMidCompile) {
  const Ran ran =
      Run("softshade render a.frag --engine simd -o b.png & until [ -s runs ]; do sleep 0.01; "
          "done; kill -9 $!; wait $! || true; draw");
  EXPECT_EQ(ran.status, 0) << ran.text;
}

TEST_F(KernelCache, AFolderThatOthersControlIsNotUsed) {
  const Ran ran = Run(geteuid() == 0 ? "mkdir cache; chown 12345 cache; draw; ls cache"
                                     : "mkdir -m 777 cache; draw; ls cache");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.text, testing::EndsWith("set SOFTSHADE_CACHE_DIR to a folder of your own\n"));
  EXPECT_THAT(Run("SOFTSHADE_CACHE_DIR=/proc/no/room draw").text,
              HasSubstr("cannot use the kernel cache"));
}

TEST_F(KernelCache, AFullDiskLeavesNoKernel) {
  const Ran full = Run("ulimit -f 8; draw");
  EXPECT_EQ(full.status, 3);
  EXPECT_THAT(full.text, HasSubstr("SOFTSHADE_CACHE_DIR"));
  EXPECT_EQ(Run("draw").status, 0);
}

TEST_F(KernelCache, AReadOnlyFolderIsLeftAlone) {
  // Root may write anywhere, unless it gives that up.
  const Ran ran = Run(fmt::format(
      "mkdir -m 500 cache; {} softshade render a.frag --size 64x64 --engine simd -o b.png; "
      "cmp b.png ref.png; ls cache",
      geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override" : ""));
  EXPECT_EQ(ran.status, 0) << ran.text;
  EXPECT_THAT(ran.text, testing::EndsWith("set SOFTSHADE_CACHE_DIR to a folder of your own\n"));
}

TEST_F(KernelCache, AKernelUnderAnothersNameIsNotLoaded) {
  const Ran ran = Run(R"(draw; mine=$(echo cache/k*/); sed s/sin/cos/ a.frag > b.frag
    softshade render b.frag --engine simd -o b.png
    for other in cache/k*/; do [ $other = $mine ] || cp $other/{kernel.so,checksum} $mine; done
    draw)");
  EXPECT_EQ(ran.status, 0) << ran.text;
}

TEST_F(KernelCache, AutoInterpretsASmallJobAndCompilesALargeOne) {
  Run("softshade render a.frag --size 64x64 -o b.png");
  EXPECT_EQ(Compiles(), 0);
  Run("softshade render a.frag --size 4096x4096 --frames 1000000 --range 0-0 -o - > /dev/null");
  EXPECT_EQ(Compiles(), 1);
}

TEST_F(KernelCache, WithNoCompilerAutoSaysSoOnceAndSimdFails) {
  const Ran ran =
      Run("SOFTSHADE_CXX=/nowhere softshade render a.frag --size 4096x4096 --frames 1000000 "
          "--range 0-1 -o - > /dev/null");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.text, testing::MatchesRegex(
                            "softshade: note: interpreting[^\n]*no C\\+\\+ compiler[^\n]*\n"));
  EXPECT_EQ(Run("SOFTSHADE_CXX=/nowhere draw").status, 3);
}

TEST_F(KernelCache, ACompilerThatPassesItsTimeLimitStopsSimdButNotAuto) {
  folder.Write("cxx", "#!/bin/sh\nsleep 1000\n");
  fs::permissions(folder / "cxx", fs::perms::owner_all);
  const Ran stopped = Run("SOFTSHADE_CXX_TIMEOUT=0.1 draw");
  EXPECT_EQ(stopped.status, 3);
  EXPECT_THAT(
      stopped.text,
      testing::EndsWith("0.1 s; allow it more with SOFTSHADE_CXX_TIMEOUT, or use --engine ref\n"));
  const Ran ran = Run(R"(export SOFTSHADE_CXX_TIMEOUT=0.1
    big() { softshade render a.frag --size 2048x2048 --frames 1000000 --range 0-0 -o - "$@"; }
    cmp <(big) <(big --engine ref))");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.text, testing::MatchesRegex("softshade: note: interpreting[^\n]*limit[^\n]*\n"));
  EXPECT_EQ(Run("SOFTSHADE_CXX_TIMEOUT=soon draw").status, 2);
}

TEST(Process, OneThatPassesItsTimeLimitIsStoppedWithItsChildren) {
  const TempFolder folder;
  {
    Process compiler(
        {"sh", "-c", R"(exec 9>"$0"; flock 9; echo; sleep 1000 & wait)", folder / "held"},
        {.output = true});
    char ready = 0;
    ASSERT_EQ(compiler.Read(&ready, 1), 1);
    EXPECT_EQ(compiler.Wait(0.0), std::nullopt);
  }
  folder.Succeed("flock --wait 60 held true");
}

TEST(Cache, EvictsWhatWasUsedLongestAgo) {
  const TempFolder folder;
  const simd::Cache cache(folder / "cache", 2500);
  folder.Write("cache/mine/keep.txt", std::string(9000, 'x'));
  const auto key = [](char digit) { return "k" + std::string(32, digit); };
  for (int age = 9; const char digit : {'1', '2', '3'}) {
    cache.FindOrBuild(key(digit), "product",
                      [](const fs::path& product) { WriteFile(product, std::string(1000, 'x')); });
    fs::last_write_time(folder / "cache" / key(digit),
                        fs::file_time_type::clock::now() - std::chrono::seconds(age--));
  }
  EXPECT_FALSE(cache.Has(key('1')));
  EXPECT_TRUE(cache.Has(key('2')) && cache.Has(key('3')));
  EXPECT_TRUE(fs::exists(folder / "cache/mine/keep.txt"));
}

}  // namespace
}  // namespace softshade::test
