#include "golden/toml_fields.h"

#include <cfloat>
#include <cmath>

#include "core/job_text.h"
#include "core/limits.h"

namespace softshade {

bool Field::Bool() const {
  if (!IsBool()) Refuse("expected true or false");
  return node_->value_or(false);
}

std::string Field::String() const {
  if (!node_->is_string()) Refuse("expected a string in quotes");
  std::string text = node_->value_or(std::string());
  if (text.empty() || text.find('\0') != std::string::npos)
    Refuse("the string is empty or holds a null");
  return text;
}

std::filesystem::path Field::Path() const {
  return (file_->parent_path() / String()).lexically_normal();
}

double Field::Number(double low, double high) const {
  if (!node_->is_number()) Refuse("expected a number");
  const double number = node_->is_integer() ? static_cast<double>(node_->as_integer()->get())
                                            : node_->as_floating_point()->get();
  if (!std::isfinite(number)) Refuse(fmt::format("{} is not a finite number", number));
  if (number < low || number > high)
    Refuse(fmt::format("{} is not between {} and {}", number, low, high));
  return number;
}

int Field::Whole(int low, int high) const {
  const double number = Number(low, high);
  if (number != std::floor(number)) Refuse("expected a whole number");
  return static_cast<int>(number);
}

Numbers Field::List() const {
  if (node_->is_string()) return ParseNumbers(String(), Where());
  if (IsBool()) return {Bool() ? 1.0 : 0.0};
  if (!node_->is_array()) return {Number(-double{FLT_MAX}, FLT_MAX)};
  Numbers all;
  for (const Field& element : Elements()) {
    const Numbers more = element.List();
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

Size Field::ImageSize() const {
  if (node_->is_string()) return ParseSize(String(), Where());
  const std::vector<Field> sides = Elements();
  if (sides.size() != 2) Refuse("expected \"640x360\" or [640, 360]");
  return {sides[0].Whole(1, limits::kImageSide), sides[1].Whole(1, limits::kImageSide)};
}

std::vector<Field> Field::Entries() const {
  if (!IsTable()) Refuse("expected a table");
  std::vector<Field> entries;
  for (const auto& [key, node] : *node_->as_table())
    entries.emplace_back(*file_, std::string(key.str()), node);
  return entries;
}

std::vector<Field> Field::Elements() const {
  if (!node_->is_array() || node_->as_array()->empty())
    Refuse("expected an array with something in it");
  std::vector<Field> elements;
  for (const toml::node& node : *node_->as_array()) elements.emplace_back(*file_, key_, node);
  return elements;
}

}  // namespace softshade
