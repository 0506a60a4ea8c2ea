#include "golden/suite.h"

#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <fstream>

#include "core/fail.h"
#include "core/files.h"
#include "core/image_file.h"
#include "core/limits.h"

namespace softshade {
namespace fs = std::filesystem;
namespace {

using namespace std::string_view_literals;
// A PNG text chunk, with its length and checksum. It follows the header.
constexpr std::string_view kMark = "\0\0\0\x18tEXtComment\0softshade golden\x08\x47\x48\x4e"sv;
constexpr size_t kHeaderBytes = 33;

bool IsMarked(const fs::path& path) {
  std::string start(kHeaderBytes + kMark.size(), '\0');
  std::ifstream(path, std::ios::binary)
      .read(start.data(), static_cast<std::streamsize>(start.size()));
  return start.ends_with(kMark);
}

// Hidden folders are passed over, and links to folders are not followed.
std::vector<fs::path> FilesUnder(const fs::path& folder) {
  std::vector<fs::path> files;
  for (auto entry =
           fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (IsFile(*entry)) {
      files.push_back(entry->path().lexically_normal());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Test> TestsOf(const std::shared_ptr<const CaseFile>& file, const std::string& name) {
  if (file->CountVariations() * static_cast<size_t>(file->job.frames) > limits::kPicturesInCase) {
    Fail("{}: past the limit of {} pictures in a case", file->path.string(),
         limits::kPicturesInCase);
  }
  if (!file->golden.empty() && ExtensionOf(file->golden) != ".png" &&
      ExtensionOf(file->golden) != ".exr") {
    Fail("{}: a golden must be a .png or an .exr", file->path.string());
  }
  std::vector<Test> tests;
  for (size_t variation = 0; variation < file->CountVariations(); ++variation) {
    Test& test = tests.emplace_back(Test{file, variation, {}});
    for (int frame = 0; frame < file->job.frames; ++frame) {
      std::string label = file->sweeps.empty() ? "" : "@" + file->LabelOf(variation);
      if (file->job.frames > 1)
        label += fmt::format("{}frame={}", label.empty() ? "@" : ",", frame);
      if (label.size() > NAME_MAX)
        Fail("{}: the swept values are too long to be part of a file name", file->path.string());
      fs::path golden = file->golden;
      if (!golden.empty())
        golden.replace_filename(golden.stem().string() + label + golden.extension().string());
      test.pictures.push_back({name + label, frame, golden});
    }
  }
  return tests;
}

void AddCase(const fs::path& path, bool must_be_case, Suite& suite) {
  const std::string name = path.lexically_proximate(suite.root).replace_extension().string();
  try {
    std::optional<CaseFile> parsed =
        must_be_case ? ReadCase(path) : ParseCase(path, ReadText(path));
    if (!parsed) return;
    const auto file = std::make_shared<const CaseFile>(std::move(*parsed));
    for (const Layer& layer : file->job.layers) {
      for (const auto& [input, image] : layer.inputs) suite.inputs.insert(RealPath(image));
    }
    if (!file->mask.empty()) suite.inputs.insert(RealPath(file->mask));
    for (Test& test : TestsOf(file, name)) suite.tests.push_back(std::move(test));
  } catch (const Error& error) {
    suite.broken.push_back({name, path, error.what()});
  }
}

void FindStale(const std::vector<fs::path>& files, Suite& suite) {
  std::set<fs::path> wanted = suite.inputs;
  for (const Test& test : suite.tests) {
    for (const Picture& picture : test.pictures) wanted.insert(RealPath(picture.golden));
  }
  for (const fs::path& file : files) {
    if (ExtensionOf(file) == ".png" && !wanted.contains(RealPath(file)) && IsMarked(file))
      suite.stale.push_back(file);
  }
}

}  // namespace

Suite FindSuite(const fs::path& path) {
  if (!Exists(path)) Fail("{}: no such file or folder", path.string());
  Suite suite;
  if (!fs::is_directory(path)) {
    suite.root = path.has_parent_path() ? path.parent_path().lexically_normal() : ".";
    AddCase(path.lexically_normal(), /*must_be_case=*/true, suite);
    return suite;
  }
  suite.root = path.lexically_normal();
  const std::vector<fs::path> files = FilesUnder(path);
  for (const fs::path& file : files) {
    if (ExtensionOf(file) == ".toml") AddCase(file, /*must_be_case=*/false, suite);
  }
  // A case that cannot be read may own any golden.
  if (suite.broken.empty()) FindStale(files, suite);
  return suite;
}

void Select(Suite& suite, const std::vector<std::string>& filters, size_t shard, size_t shards) {
  const auto is_left_out = [&](const auto& item) {
    return !filters.empty() &&
           std::none_of(filters.begin(), filters.end(), [&](const std::string& filter) {
             // "=name" is that very picture, whatever characters it has.
             if (filter.starts_with('=')) return item.name == filter.substr(1);
             return item.name.find(filter) != std::string::npos ||
                    fnmatch(filter.c_str(), item.name.c_str(), 0) == 0;
           });
  };
  for (Test& test : suite.tests) std::erase_if(test.pictures, is_left_out);
  size_t index = 0;
  std::erase_if(suite.tests, [&](const Test& test) {
    return test.pictures.empty() || index++ % shards != shard;
  });
  std::erase_if(suite.broken,
                [&](const BrokenCase& broken) { return is_left_out(broken) || shard != 0; });
}

void WriteGolden(const Suite& suite, const fs::path& path, const ImageView& image) {
  const fs::path real = RealPath(path);
  const fs::path inside = RealPath(path.has_parent_path() ? path.parent_path() : ".")
                              .lexically_relative(RealPath(suite.root));
  if (real.empty()) Fail("{}: cannot write a file of this name", path.string());
  if (inside.empty() || *inside.begin() == "..")
    Fail("{}: will not write a golden outside the suite, {}", path.string(), suite.root.string());
  if (suite.inputs.contains(real))
    Fail("{}: will not write a golden over a case's input; rename the case or set golden",
         path.string());
  if (FormatOfFile(path) == Format::kFloat) return WriteImage(path, image);
  WriteFile(path, EncodePng(image).insert(kHeaderBytes, kMark));
}

}  // namespace softshade
