// Godot's text format, as in .tres, .import and project.godot files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/job.h"

namespace softshade {

struct GodotValue {
  std::string type;  // A constructor's name, such as Vector2 or ExtResource. Empty for a literal.
  std::string text;  // The first string in it, or else its first word or number.
  Numbers numbers;   // All the numbers and booleans in it, in order.
  int line = 0;      // Where it starts.
  bool has_reference = false;  // It is, or holds, an ExtResource or a SubResource.
};

struct GodotSection {
  std::string name;  // Empty for what comes before the first header.
  std::map<std::string, GodotValue> attributes;
  std::map<std::string, GodotValue> values;

  // A missing one is empty.
  const GodotValue& Attribute(const std::string& key) const;
  const GodotValue& Value(const std::string& key) const;
};

// Errors start with `name` and the line.
std::vector<GodotSection> ParseGodotResource(const std::string& name, std::string_view text);

// The first section of that name, or an empty one.
const GodotSection& SectionNamed(const std::vector<GodotSection>& sections, std::string_view name);

}  // namespace softshade
