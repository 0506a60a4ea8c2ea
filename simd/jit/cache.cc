#include "simd/jit/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/notice.h"

namespace softshade::simd {
namespace fs = std::filesystem;
namespace {

constexpr const char* kChecksum = "checksum";
constexpr size_t kLargestProduct = size_t{1} << 30;

// We load code from the folder, so it must be ours alone.
std::string WhyUnfit(const fs::path& folder) {
  if (folder.empty()) return "there is no home folder";
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0 || access(folder.c_str(), W_OK | X_OK) != 0)
    return std::strerror(errno);
  if (!S_ISDIR(status.st_mode)) return "it is not a folder";
  if (status.st_uid != geteuid()) return "it belongs to another user";
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return "other users can write to it";
  return "";
}

std::string Checksum(const std::string& key, const fs::path& product) {
  return key + Hash(ReadFile(product, kLargestProduct));
}

// Only what we named is ever removed, whatever else the user keeps in the folder.
bool IsKey(const std::string& name) {
  return name.size() == 33 && (name[0] == 'k' || name[0] == 'h') &&
         name.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

}  // namespace

fs::path Cache::DefaultFolder() {
  for (const auto& [variable, below] : {std::pair{"SOFTSHADE_CACHE_DIR", ""},
                                        {"XDG_CACHE_HOME", "softshade"},
                                        {"HOME", ".cache/softshade"}}) {
    const char* const value = std::getenv(variable);
    if (value != nullptr && *value != '\0')
      return fs::absolute(*below == '\0' ? fs::path(value) : fs::path(value) / below);
  }
  return {};
}

Cache::Cache(fs::path folder, uintmax_t limit) : folder_(std::move(folder)), limit_(limit) {
  if (!folder_.has_filename()) folder_ = folder_.parent_path();
  const std::string why = WhyUnfit(folder_);
  if (why.empty()) return;
  NoticeOnce(
      fmt::format("cannot use the kernel cache {}: {}. Kernels will not be kept; set "
                  "SOFTSHADE_CACHE_DIR to a folder of your own",
                  folder_.string(), why));
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "softshade-XXXXXX";
  if (error || mkdtemp(pattern.data()) == nullptr)
    Fail<MissingError>("cannot make a temporary folder for kernels; check TMPDIR");
  folder_ = pattern;
  is_temporary_ = true;
}

Cache::~Cache() {
  std::error_code ignored;
  if (is_temporary_) fs::remove_all(folder_, ignored);
}

// Keys share a bounded number of lock files. A kernel's builder also holds a header, so the two
// kinds, which differ in their first letter, never share.
std::shared_ptr<void> Cache::Lock(const std::string& key, int how) const {
  const fs::path path = folder_ / (key.substr(0, 3) + ".lock");
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (file < 0)
    Fail<MissingError>("{}: cannot write: {}; free some space or set SOFTSHADE_CACHE_DIR",
                       path.string(), std::strerror(errno));
  std::shared_ptr<int> lock(new int(file), [](const int* held) {
    close(*held);
    delete held;
  });
  return TEMP_FAILURE_RETRY(flock(file, how)) == 0 ? lock : nullptr;
}

bool Cache::Has(const std::string& key) const {
  return access((folder_ / key / kChecksum).c_str(), R_OK) == 0;
}

bool Cache::IsSound(const std::string& key, const std::string& product) const {
  try {
    return ReadFile(folder_ / key / kChecksum, 256) == Checksum(key, folder_ / key / product);
  } catch (const Error&) {
    return false;
  }
}

std::optional<Cache::Held> Cache::Find(const std::string& key, const std::string& product) const {
  if (!Has(key)) return std::nullopt;
  Held held{folder_ / key / product, Lock(key, LOCK_SH)};
  if (!IsSound(key, product)) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(folder_ / key, fs::file_time_type::clock::now(), ignored);
  return held;
}

Cache::Held Cache::FindOrBuild(const std::string& key, const std::string& product,
                               const Build& build) const {
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (std::optional<Held> held = Find(key, product)) return *held;
    const std::shared_ptr<void> lock = Lock(key, LOCK_EX);
    if (IsSound(key, product)) continue;  // Another process built it while we waited.
    const fs::path entry = folder_ / key;
    std::error_code error;
    fs::remove_all(entry, error);
    if (mkdir(entry.c_str(), S_IRWXU) != 0)
      Fail<MissingError>("{}: cannot write: {}; free some space or set SOFTSHADE_CACHE_DIR",
                         entry.string(), std::strerror(errno));
    try {
      build(entry / product);
      WriteFile(entry / kChecksum, Checksum(key, entry / product));
    } catch (const MissingError&) {  // It already says what to do.
      fs::remove_all(entry, error);
      throw;
    } catch (const Error& failure) {
      fs::remove_all(entry, error);
      Fail<MissingError>("{}\nIf the disk is full, free some space or set SOFTSHADE_CACHE_DIR",
                         failure.what());
    }
    Evict();
  }
  Fail<MissingError>(
      "the kernel cache {} does not keep what is written to it; set SOFTSHADE_CACHE_DIR",
      folder_.string());
}

uintmax_t Cache::Count(const std::string& key) const {
  std::ofstream tally(folder_ / (key + ".count"), std::ios::app);
  tally << '.' << std::flush;
  return tally ? static_cast<uintmax_t>(tally.tellp()) : 0;
}

// Removes the entries that were used longest ago, unless they are in use now.
void Cache::Evict() const {
  struct Entry {
    fs::file_time_type used;
    uintmax_t bytes;
    std::string key;
  };
  std::vector<Entry> entries;
  uintmax_t total = 0;
  std::error_code error;  // Other processes change the folder while we look.
  for (const fs::directory_entry& folder : fs::directory_iterator(folder_, error)) {
    Entry entry{folder.last_write_time(error), 0, folder.path().filename()};
    if (!IsKey(entry.key)) continue;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, error)) {
      const uintmax_t bytes = file.file_size(error);
      entry.bytes += error ? 0 : bytes;
    }
    total += entry.bytes;
    entries.push_back(std::move(entry));
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.used < b.used; });
  for (const Entry& entry : entries) {
    if (total <= limit_) break;
    if (const std::shared_ptr<void> lock = Lock(entry.key, LOCK_EX | LOCK_NB)) {
      fs::remove_all(folder_ / entry.key, error);
      total -= entry.bytes;
    }
  }
}

}  // namespace softshade::simd
