#include <cmath>

#include "core/job_text.h"
#include "effects/spring.h"
#include "support/support.h"

namespace softshade::test {
namespace {

struct SpringTrace {
  const char* file;
  double fps;
  Numbers activations;
};

TEST(Trampoline, TheSpringFollowsGodotsTraces) {
  const SpringTrace traces[] = {{"trampoline-trace.csv", 60, {0}},
                                {"trampoline-trace-30fps.csv", 30, {0}},
                                {"trampoline-trace-reactivated.csv", 60, {0, 1.5}}};
  for (const auto& [file, fps, activations] : traces) {
    const std::string text = ReadText(Data() / "godot-truth" / file);
    const std::vector<std::string_view> lines = Split(text, '\n');
    ASSERT_GT(lines.size(), 90);
    double worst = 0;
    for (const std::string_view line : std::span(lines).subspan(1, lines.size() - 2)) {
      const Numbers row = ParseNumbers(line, file);
      const effects::Pose pose =
          effects::FindEffect("trampoline")
              ->drive({{{"activate", activations}}, {320, 180}, row[0] / fps, fps, true}, {});
      worst = std::max(worst, std::abs(pose.uniforms.at("force")[0] - row[2]));
      EXPECT_EQ(pose.finished, row[3] == 1) << file << ": " << line;
    }
    fmt::print("{}: the largest error is {:.2g}\n", file, worst);
    EXPECT_LE(worst, 1e-5);
  }
}

TEST(Trampoline, AmplitudeHoldsTheSpring) {
  effects::Spring spring({.height = 1, .dampening = 0, .amplitude = 0.2, .start_delay = 0});
  spring.Activate();
  spring.Step(0.02f);
  EXPECT_EQ(spring.force(), 1);
  for (int i = 0; i < 100; ++i) {
    spring.Step(0.02f);
    EXPECT_LE(std::abs(spring.force()), 0.2);
  }
}

TEST(Trampoline, TheMiddleOfAnOddRectStaysWhereItIs) {
  const Image screen = TestPicture({41, 31}, 1);
  const Image image =
      Render({.layers = {{.source = "trampoline", .samplers = {{"screen", {true, false}}}}}},
             Simd(), {{"screen", screen}});
  EXPECT_EQ(At(image, 20, 15), At(screen, 20, 15));
}

TEST(Magnifier, KeepsThePointUnderItsMiddle) {
  const Image screen = Noise({120, 80}, 1, /*opaque=*/true);
  const Job job{.layers = {{.source = "magnifier",
                            .set = {{"zoom", {0.5}}, {"velocity", {10, 0}}},
                            .rect = Rect{50, 10, 41, 41}}},
                .time = 2};
  const Image image = Render(job, Simd(), {{"screen", screen}});
  EXPECT_EQ(At(image, 90, 30), At(screen, 90, 30));
  EXPECT_EQ(At(image, 100, 26), At(screen, 95, 28));
  EXPECT_EQ(At(image, 71, 11), At(screen, 71, 11));  // A corner of the rect, outside the disc.
}

TEST(Push, MovesInAllNineDirections) {
  const Inputs inputs{{"from", Noise({40, 20}, 1)}, {"to", Noise({40, 20}, 2)}};
  for (int i = 0; i < 9; ++i) {
    const int dx = i % 3 - 1;
    const int dy = i / 3 - 1;
    const Image image =
        Render({.layers = {{.source = "push",
                            .set = {{"progress", {0.25}}, {"direction", {1.0 * dx, 1.0 * dy}}}}}},
               Simd(), inputs);
    for (int y = 0; y < 20; ++y) {
      for (int x = 0; x < 40; ++x) {
        const int u = x - 10 * dx;
        const int v = y - 5 * dy;
        const bool on_first = u >= 0 && u < 40 && v >= 0 && v < 20;
        ASSERT_EQ(At(image, x, y),
                  At(inputs.at(on_first ? "from" : "to"), (u + 40) % 40, (v + 20) % 20))
            << dx << "," << dy;
      }
    }
  }
}

TEST(Push, TheEaseOvershoots) {
  const auto progress = [](double time) {
    return effects::FindEffect("push")
        ->drive({{{"ease", {1}}}, {}, time, 60, true}, {})
        .uniforms.at("progress")[0];
  };
  EXPECT_NEAR(progress(0), 0, 1e-6);
  EXPECT_NEAR(progress(2), 1.0876975, 1e-6);
  EXPECT_NEAR(progress(6), progress(2), 1e-6);
}

}  // namespace
}  // namespace softshade::test
