// Each maths function against double precision, through the whole front end. docs/pixels.md
// quotes these bounds.
#include <cmath>

#include "support/support.h"

namespace softshade::test {
namespace {

struct Bound {
  const char* expression;  // Of x, and of y from -8 to 8.
  double (*exact)(double x, double y);
  double low;
  double high;
  // The error may be `absolute` plus `relative` times the result.
  double absolute;
  double relative;
  bool by_ratio = false;  // x goes from `low` to `high` in equal ratios.
};

constexpr double kUlp = 0x1p-23;

// clang-format off
constexpr Bound kBounds[] = {
  {"sin(x)",   [](double x, double) { return std::sin(x); },   -10, 10,     2e-7, 0},
  {"sin(x)",   [](double x, double) { return std::sin(x); },   1e-30, 1,    0,    2 * kUlp, true},
  {"sin(x)",   [](double x, double) { return std::sin(x); },   -2e4, 2e4,   5e-7, 0},
  {"cos(x)",   [](double x, double) { return std::cos(x); },   -10, 10,     2e-7, 0},
  {"cos(x)",   [](double x, double) { return std::cos(x); },   -2e4, 2e4,   5e-7, 0},
  {"tan(x)",   [](double x, double) { return std::tan(x); },   -1.57, 1.57, 0,    4 * kUlp},
  {"asin(x)",  [](double x, double) { return std::asin(x); },  -1, 1,       0,    4 * kUlp},
  {"acos(x)",  [](double x, double) { return std::acos(x); },  -1, 1,       0,    4 * kUlp},
  {"atan(x)",  [](double x, double) { return std::atan(x); },  1e-20, 1e20, 0,    3 * kUlp, true},
  {"atan(y, x)", [](double x, double y) { return std::atan2(y, x); }, -8, 8, 0,   3 * kUlp},
  {"exp2(x)",  [](double x, double) { return std::exp2(x); },  -126, 127.99, 0,   2 * kUlp},
  {"exp(x)",   [](double x, double) { return std::exp(x); },   -10, 10,     0,    8 * kUlp},
  {"exp(x)",   [](double x, double) { return std::exp(x); },   -87, 88,     0,    40 * kUlp},
  {"log2(x)",  [](double x, double) { return std::log2(x); },  2e-38, 3e38, 0,    3 * kUlp, true},
  {"log2(x)",  [](double x, double) { return std::log2(x); },  0.5, 2,      0,    3 * kUlp},
  {"log(x)",   [](double x, double) { return std::log(x); },   2e-38, 3e38, 0,    3 * kUlp, true},
  {"pow(x, y)", [](double x, double y) { return std::pow(x, y); }, 0.1, 10, 0,    20 * kUlp},
  {"pow(x, floor(y))", [](double x, double y) { return std::pow(x, std::floor(y)); }, -10, -0.1, 0, 20 * kUlp},
  {"sqrt(x)",  [](double x, double) { return std::sqrt(x); },  1e-44, 3e38, 0,    0.5 * kUlp, true},
  {"inversesqrt(x)", [](double x, double) { return 1 / std::sqrt(x); }, 1e-38, 3e38, 0, kUlp, true},
  {"sinh(x)",  [](double x, double) { return std::sinh(x); },  -10, 10,     2e-7, 8 * kUlp},
  {"cosh(x)",  [](double x, double) { return std::cosh(x); },  -10, 10,     0,    8 * kUlp},
  {"tanh(x)",  [](double x, double) { return std::tanh(x); },  -100, 100,   2e-7, 0},
  {"asinh(x)", [](double x, double) { return std::asinh(x); }, -100, 100,   2e-7, 3 * kUlp},
  {"acosh(x)", [](double x, double) { return std::acosh(x); }, 1, 100,      2e-7, 3 * kUlp},
  {"atanh(x)", [](double x, double) { return std::atanh(x); }, -0.999, 0.999, 2e-7, 3 * kUlp},
};
// clang-format on

TEST(Maths, EachFunctionKeepsItsErrorBound) {
  constexpr Size kSize{1024, 512};
  for (const Bound& bound : kBounds) {
    const Image arguments(kSize, Format::kFloat);
    for (int row = 0; row < kSize.height; ++row) {
      for (int i = 0; i < kSize.width; ++i) {
        const double t = (row * kSize.width + i) / (kSize.width * kSize.height - 1.0);
        arguments.view().Plane(row, 0)[i] =
            static_cast<float>(bound.by_ratio ? bound.low * std::pow(bound.high / bound.low, t)
                                              : std::lerp(bound.low, bound.high, t));
        arguments.view().Plane(row, 1)[i] = static_cast<float>(i * 37 % kSize.width) / 64 - 7.995f;
      }
    }
    const std::string shader = fmt::format(
        "uniform sampler2D t; void main() {{ vec4 a = texelFetch(t, ivec2(gl_FragCoord), 0); float "
        "x = a.x, y = a.y; gl_FragColor = vec4({}); }}",
        bound.expression);
    const Image results = RenderText(shader, {}, Ref(), {{"t", arguments}}, Format::kFloat);
    double worst = 0;
    for (int row = 0; row < kSize.height; ++row) {
      for (int i = 0; i < kSize.width; ++i) {
        const double exact =
            bound.exact(arguments.view().Plane(row, 0)[i], arguments.view().Plane(row, 1)[i]);
        const double error = std::abs(results.view().Plane(row, 0)[i] - exact);
        const double share =
            error == 0 ? 0 : error / (bound.absolute + bound.relative * std::abs(exact));
        if (!(share <= worst) && !std::isnan(worst)) worst = share;
      }
    }
    fmt::print("{:<18} from {:<7g} to {:<7g} reaches {:.0f}% of its bound\n", bound.expression,
               bound.low, bound.high, 100 * worst);
    EXPECT_LE(worst, 1) << bound.expression;
  }
}

}  // namespace
}  // namespace softshade::test
