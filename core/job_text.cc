#include "core/job_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "core/fail.h"

namespace softshade {
namespace {

// In the order of their enums.
constexpr std::array kDialects{"godot3", "godot4", "shadertoy", "transition", "glsl"};
constexpr std::array kEasings{"linear", "step", "in", "out", "in-out", "out-back"};
constexpr std::array kEngines{"auto", "ref", "simd", "gl"};
constexpr std::array kFits{"cover", "contain", "stretch"};
constexpr std::array kWraps{"clamp", "repeat", "mirror"};

template <class Enum, size_t kCount>
Enum ParseName(std::string_view text, const std::array<const char*, kCount>& names,
               std::string_view what) {
  const auto found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) Fail("{}: '{}' is not one of {}", what, text, fmt::join(names, ", "));
  return static_cast<Enum>(found - names.begin());
}

template <class Number>
bool ParseWhole(std::string_view text, Number& number) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string_view part = text.substr(start, end - start);
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.push_back(part);
    start = end + 1;
  }
  return parts;
}

Numbers ParseNumbers(std::string_view text, std::string_view what) {
  Numbers numbers;
  for (const std::string_view part : Split(text, ',')) {
    double number = part == "true" ? 1 : 0;
    if (part != "true" && part != "false" &&
        !(ParseWhole(part, number) && std::abs(number) <= double{FLT_MAX})) {
      Fail("{}: '{}' is not a finite number", what, part);
    }
    numbers.push_back(number);
  }
  return numbers;
}

Size ParseSize(std::string_view text, std::string_view what) {
  const auto parts = Split(text, text.find('X') == std::string_view::npos ? 'x' : 'X');
  Size size;
  if (parts.size() != 2 || !ParseWhole(parts[0], size.width) ||
      !ParseWhole(parts[1], size.height)) {
    Fail("{}: bad size '{}'; write it as 640x360", what, text);
  }
  CheckSize(size);
  return size;
}

SamplerChoice ParseSampler(std::string_view text, std::string_view what) {
  SamplerChoice choice;
  for (const std::string_view word : Split(text, ',')) {
    const auto* const wrap = std::find(kWraps.begin(), kWraps.end(), word);
    if (wrap != kWraps.end() && !choice.wrap) {
      choice.wrap = static_cast<Wrap>(wrap - kWraps.begin());
    } else if ((word == "nearest" || word == "linear" || word == "mipmap") && !choice.linear) {
      choice.linear = word != "nearest";
      choice.mipmaps = word == "mipmap";
    } else {
      Fail("{}: bad sampler '{}'; write nearest|linear|mipmap[,clamp|repeat|mirror]", what, text);
    }
  }
  return choice;
}

Dialect ParseDialect(std::string_view text, std::string_view what) {
  return ParseName<Dialect>(text, kDialects, what);
}

Easing ParseEasing(std::string_view text, std::string_view what) {
  return ParseName<Easing>(text, kEasings, what);
}

Fit ParseFit(std::string_view text, std::string_view what) {
  return ParseName<Fit>(text, kFits, what);
}

EngineKind ParseEngine(std::string_view text, std::string_view what) {
  return ParseName<EngineKind>(text, kEngines, what);
}

Rect RectOf(const Numbers& numbers, std::string_view what) {
  if (numbers.size() != 4 || !(numbers[2] > 0) || !(numbers[3] > 0)) {
    Fail("{}: a rect is X,Y,W,H with W and H above 0, not {}", what, fmt::join(numbers, ","));
  }
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Color ColorOf(const Numbers& numbers, std::string_view what) {
  if (numbers.size() != 3 && numbers.size() != 4) {
    Fail("{}: a colour is R,G,B or R,G,B,A with 1 for full, not {}", what, fmt::join(numbers, ","));
  }
  Color color{1, 1, 1, 1};
  for (size_t c = 0; c < numbers.size(); ++c) color[c] = static_cast<float>(numbers[c]);
  return color;
}

std::string_view NameOf(Dialect dialect) { return kDialects[static_cast<size_t>(dialect)]; }

std::string_view NameOf(Easing easing) { return kEasings[static_cast<size_t>(easing)]; }

std::string_view NameOf(Fit fit) { return kFits[static_cast<size_t>(fit)]; }

std::string NameOf(const SamplerChoice& sampler) {
  std::vector<std::string_view> words;
  if (sampler.mipmaps.value_or(false)) {
    words.emplace_back("mipmap");
  } else if (sampler.linear) {
    words.emplace_back(*sampler.linear ? "linear" : "nearest");
  }
  if (sampler.wrap) words.emplace_back(kWraps[static_cast<size_t>(*sampler.wrap)]);
  return fmt::format("{}", fmt::join(words, ","));
}

}  // namespace softshade
