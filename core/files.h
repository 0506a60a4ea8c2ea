#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace softshade {

// Reads a whole file, refusing one of more than `limit` bytes.
std::string ReadFile(const std::filesystem::path& path, size_t limit);

// Reads UTF-8 text, without its byte order mark and with "\n" line ends.
std::string ReadText(const std::filesystem::path& path);
std::string CleanText(std::string_view bytes, const std::string& name);

// These three do not throw, even for a name that is too long.
bool Exists(const std::filesystem::path& path);
bool IsFile(const std::filesystem::path& path);
std::filesystem::path RealPath(const std::filesystem::path& path);  // Empty if there can be none.

// The extension in lower case, with its dot.
std::string ExtensionOf(const std::filesystem::path& path);

// A file that takes its final name only once it is whole. Unless committed, it is removed.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  // Where to write meanwhile: a hidden name in the same folder, with the same extension.
  const std::filesystem::path& path() const { return temporary_; }
  void Write(std::string_view bytes) const;
  void Commit();

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

// Writes all of `bytes`, or leaves the file as it was.
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace softshade
