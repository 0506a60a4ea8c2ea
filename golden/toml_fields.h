#pragma once

#include <toml++/toml.h>

#include <filesystem>

#include "core/fail.h"
#include "core/job.h"

namespace softshade {

// A value in a case file, read as the type that its key needs. Errors have the file and line.
class Field {
 public:
  Field(const std::filesystem::path& file, std::string key, const toml::node& node)
      : file_(&file), key_(std::move(key)), node_(&node) {}

  const std::string& key() const { return key_; }
  int line() const { return static_cast<int>(node_->source().begin.line); }
  // "file:line: key", to start a message with.
  std::string Where() const { return fmt::format("{}:{}: {}", file_->string(), line(), key_); }
  [[noreturn]] void Refuse(std::string_view why) const { Fail("{}: {}", Where(), why); }

  bool IsBool() const { return node_->is_boolean(); }
  bool IsTable() const { return node_->is_table(); }
  bool Bool() const;
  std::string String() const;
  std::filesystem::path Path() const;  // From the case file's folder.
  double Number(double low = -1e38, double high = 1e38) const;
  int Whole(int low, int high) const;
  // A number, a boolean, an array of them, or a string as on the command line.
  Numbers List() const;
  Size ImageSize() const;
  std::vector<Field> Entries() const;   // Of a table.
  std::vector<Field> Elements() const;  // Of an array.

 private:
  const std::filesystem::path* file_;
  std::string key_;
  const toml::node* node_;
};

}  // namespace softshade
