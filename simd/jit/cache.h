// The per-user store of compiled kernels and precompiled headers.
//
// An entry is a folder named by its key. Its product counts only if it matches the checksum beside
// it, which is written last: so whatever a killed process or a bad disk leaves is built again.
// File locks, which die with their process, keep readers and builders apart.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace softshade::simd {

class Cache {
 public:
  static constexpr uintmax_t kDefaultBytes = uintmax_t{512} << 20;

  // A product, which nobody rebuilds or evicts while this lives.
  struct Held {
    std::filesystem::path path;
    std::shared_ptr<void> lock;
  };
  // Must write `product`, and may write other files beside it.
  using Build = std::function<void(const std::filesystem::path& product)>;

  // $SOFTSHADE_CACHE_DIR, or softshade/ under $XDG_CACHE_HOME or ~/.cache.
  static std::filesystem::path DefaultFolder();

  // If others could write to `folder`, or we cannot, this says so and uses a temporary one.
  explicit Cache(std::filesystem::path folder, uintmax_t limit = kDefaultBytes);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  // A quick look, which does not check the entry.
  bool Has(const std::string& key) const;
  std::optional<Held> Find(const std::string& key, const std::string& product) const;
  Held FindOrBuild(const std::string& key, const std::string& product, const Build& build) const;
  // Counts one more call for this key, by any process, and gives the total.
  uintmax_t Count(const std::string& key) const;

 private:
  std::shared_ptr<void> Lock(const std::string& key, int how) const;
  bool IsSound(const std::string& key, const std::string& product) const;
  void Evict() const;

  std::filesystem::path folder_;
  uintmax_t limit_;
  bool is_temporary_ = false;
};

}  // namespace softshade::simd
