#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "core/fail.h"
#include "core/limits.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

struct Closer {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

}  // namespace

std::string ReadFile(const fs::path& path, size_t limit) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) Fail("{}: cannot read: {}", path.string(), std::strerror(errno));
  std::error_code is_unknown;  // As a pipe's is.
  const uintmax_t size = fs::file_size(path, is_unknown);
  std::string bytes;
  if (size <= limit) bytes.reserve(size);
  char block[1 << 16];
  while (const size_t count = std::fread(block, 1, sizeof block, file.get())) {
    if (bytes.size() + count > limit || (!is_unknown && size > limit)) {
      Fail("{}: larger than the limit of {} MiB", path.string(), limit >> 20);
    }
    bytes.append(block, count);
  }
  if (std::ferror(file.get()) != 0)
    Fail("{}: cannot read: {}", path.string(), std::strerror(errno));
  return bytes;
}

std::string ReadText(const fs::path& path) {
  return CleanText(ReadFile(path, limits::kSourceBytes), path.string());
}

std::string CleanText(std::string_view bytes, const std::string& name) {
  if (bytes.find('\0') != std::string::npos) {
    Fail("{}: not UTF-8 text (if it is UTF-16, save it as UTF-8)", name);
  }
  std::string text;
  for (size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (!bytes.substr(i + 1).starts_with('\n')) {
      text += '\n';
    }
  }
  return text;
}

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path RealPath(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

std::string ExtensionOf(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return extension;
}

PendingFile::PendingFile(const fs::path& destination) : destination_(destination) {
  std::error_code error;
  const fs::file_status status = fs::status(destination, error);
  // A rename would replace a device or a pipe instead of writing to it.
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    Fail("{}: cannot write: not an ordinary file", destination.string());
  }
  const fs::path folder = destination.parent_path();
  if (!folder.empty()) fs::create_directories(folder, error);
  std::random_device random;
  temporary_ = folder / fmt::format(".softshade-{:08x}{:08x}{}", random(), random(),
                                    destination.extension().string());
  if (!File(std::fopen(temporary_.c_str(), "wbxe"))) {
    Fail("{}: cannot write: {}", destination.string(), std::strerror(errno));
  }
  if (fs::exists(status))
    fs::permissions(temporary_, status.permissions() | fs::perms::owner_write);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void PendingFile::Write(std::string_view bytes) const {
  File file(std::fopen(temporary_.c_str(), "wbe"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fclose(file.release()) != 0) {
    Fail("{}: cannot write: {}", destination_.string(), std::strerror(errno));
  }
}

void PendingFile::Commit() {
  std::error_code error;
  fs::rename(temporary_, destination_, error);
  if (error) Fail("{}: cannot write: {}", destination_.string(), error.message());
  temporary_.clear();
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  PendingFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace softshade
