// Finds the cases under a path, and the pictures that they ask for.
#pragma once

#include <set>

#include "golden/case_file.h"

namespace softshade {

// One frame of one variation of a case: the unit that passes or fails.
struct Picture {
  std::string name;  // "blur/soft@radius=2"
  int frame = 0;
  std::filesystem::path golden;
};

// The frames of one job, which run in order on one thread.
struct Test {
  std::shared_ptr<const CaseFile> file;
  size_t variation = 0;
  std::vector<Picture> pictures;

  Job job() const { return file->JobOf(variation); }
};

struct BrokenCase {
  std::string name;
  std::filesystem::path path;
  std::string message;
};

struct Suite {
  std::filesystem::path root;  // Nothing outside it is written or removed.
  std::vector<Test> tests;
  std::vector<BrokenCase> broken;
  // Real paths of the inputs and masks, which are never written.
  std::set<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> stale;  // Goldens that no case asks for.
};

// `path` is a folder or one case file.
Suite FindSuite(const std::filesystem::path& path);

// Keeps the pictures whose names contain, or match as a glob, any of `filters`; and of their
// tests, number `shard` of every `shards`.
void Select(Suite& suite, const std::vector<std::string>& filters, size_t shard, size_t shards);

// Writes a golden, marked as one so that it can be found when its case is gone. Refuses a path
// that is outside the suite or is an input.
void WriteGolden(const Suite& suite, const std::filesystem::path& path, const ImageView& image);

}  // namespace softshade
