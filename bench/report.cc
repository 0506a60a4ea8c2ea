// softshade_report DOCS ROWS...: turns the rows of softshade_measure, one file for each driver,
// into the table in DOCS/speed.md and the chart in DOCS/images/speed.svg.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "core/error.h"
#include "core/files.h"
#include "core/job_text.h"

namespace softshade {
namespace {

struct Row {
  std::string name;
  double ours_ms = 0;
  double peer_ms = 0;

  double ratio() const { return peer_ms / ours_ms; }
};
using Groups = std::map<std::string, std::vector<Row>>;

struct Line {
  const char* group;
  const char* work;
  const char* peer;
  const char* goal;
};

constexpr Line kLines[] = {
    {"trampoline", "Trampoline", "llvmpipe", "5x"},
    {"trampoline-linear", "Trampoline, linear sampler", "llvmpipe", "7x"},
    {"magnifier", "Magnifier", "llvmpipe", "20x"},
    {"push", "Push", "llvmpipe", "40x"},
    {"push-memcpy", "Push", "`memcpy`", "0.67x"},
    {"generated-push", "The published push shader, transliterated", "hand-written", "0.8x"},
    {"generated-godot", "The two published Godot shaders, transliterated", "hand-written", "0.8x"},
    {"transitions", "125 GL Transitions, at progress 0.2, 0.5 and 0.8", "llvmpipe",
     "10x, none under 1.5x"},
    {"resized", "4 transitions from 720p inputs", "llvmpipe", ""},
    {"godot", "8 blended Godot nodes", "llvmpipe", "5x"},
    {"shadertoy", "40 single-pass Shadertoy shaders, 720p", "llvmpipe", "2x, none under 1x"},
    {"multipass", "12 multi-pass Shadertoy shaders, 720p", "llvmpipe", "2x"},
    {"small", "The three effects at 64x64", "llvmpipe", ""},
    {"mips", "Gaussian mip chain", "`glGenerateMipmap`", "4x"},
    {"ref", "`ref` on the 125 transitions, 320x180", "llvmpipe", "0.2x"},
    {"threads", "Two threads, compute-bound", "one thread", "1.85x"},
    {"8k", "A sixteenth of an 8K frame, compute-bound", "1080p", "0.77x"},
    {"png", "Encoding a photograph as PNG", "plain stb", "5x"}};

// Each row is taken from the run whose driver drew it faster.
Groups ReadRows(const std::vector<std::string>& files) {
  std::map<std::tuple<std::string, std::string, int>, Row> best;
  for (const std::string& file : files) {
    const std::string text = ReadText(file);
    std::map<std::pair<std::string, std::string>, int> seen;
    for (const std::string_view line : Split(text, '\n')) {
      if (line.empty()) continue;
      const auto json = nlohmann::json::parse(line);
      const Row row{json.at("name"), json.at("ours_ms"), json.at("peer_ms")};
      const std::string group = json.at("group");
      Row& kept = best.try_emplace({group, row.name, seen[{group, row.name}]++}, row).first->second;
      if (row.peer_ms < kept.peer_ms) kept = row;
    }
  }
  Groups groups;
  for (const auto& [key, row] : best) groups[std::get<0>(key)].push_back(row);
  for (auto& [group, rows] : groups)
    std::sort(rows.begin(), rows.end(),
              [](const Row& a, const Row& b) { return a.ratio() < b.ratio(); });
  return groups;
}

double GeometricMean(const std::vector<Row>& rows, double Row::*time) {
  double sum = 0;
  for (const Row& row : rows) sum += std::log(row.*time);
  return std::exp(sum / static_cast<double>(rows.size()));
}

std::string Table(const Groups& groups) {
  std::string table =
      "| Work | Peer | Ours, ms | Peer, ms | Speed | Worst | Goal "
      "|\n|---|---|---:|---:|---:|---|---|\n";
  for (const Line& line : kLines) {
    if (!groups.contains(line.group)) continue;
    const std::vector<Row>& rows = groups.at(line.group);
    const double ours = GeometricMean(rows, &Row::ours_ms);
    const double peer = GeometricMean(rows, &Row::peer_ms);
    const std::string worst =
        rows.size() > 1 ? fmt::format("{:.3g}x, {}", rows[0].ratio(), rows[0].name) : "";
    table += fmt::format("| {} | {} | {:.3g} | {:.3g} | **{:.3g}x** | {} | {} |\n", line.work,
                         line.peer, ours, peer, peer / ours, worst, line.goal);
  }
  return table;
}

// A dot for each shader, slowest first, on a logarithmic scale.
std::string Chart(const Groups& groups) {
  pugi::xml_document document;
  const auto add = [](pugi::xml_node parent, const char* tag,
                      const std::vector<std::pair<const char*, std::string>>& attributes,
                      const std::string& text = "") {
    pugi::xml_node node = parent.append_child(tag);
    for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
    if (!text.empty()) node.text() = text.c_str();
    return node;
  };
  const auto number = [](double x) { return fmt::format("{:.1f}", x); };
  const auto height = [](double ratio) { return 200 - 24 * std::log2(ratio); };
  const pugi::xml_node svg = add(document, "svg",
                                 {{"xmlns", "http://www.w3.org/2000/svg"},
                                  {"viewBox", "0 0 760 330"},
                                  {"font-family", "sans-serif"},
                                  {"font-size", "12"}});
  add(svg, "rect", {{"width", "760"}, {"height", "330"}, {"fill", "white"}});
  for (const double ratio : {0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0}) {
    add(svg, "path",
        {{"d", fmt::format("M44 {}H750", number(height(ratio)))},
         {"stroke", ratio == 1 ? "#333" : "#ddd"}});
    add(svg, "text", {{"x", "38"}, {"y", number(height(ratio) + 4)}, {"text-anchor", "end"}},
        fmt::format("{}x", ratio));
  }
  add(svg, "text", {{"x", "44"}, {"y", "320"}},
      "Speed against llvmpipe of each shader, from the slowest to the fastest");
  constexpr std::array<std::array<const char*, 3>, 3> kSeries{
      {{"transitions", "GL Transitions", "#2563b0"},
       {"shadertoy", "Shadertoy", "#d9660b"},
       {"multipass", "Shadertoy, multi-pass", "#27884a"}}};
  for (double x = 56; const auto& [group, label, colour] : kSeries) {
    if (!groups.contains(group)) continue;
    add(svg, "text", {{"x", number(x)}, {"y", "18"}, {"fill", colour}}, label);
    x += 110;
    const std::vector<Row>& rows = groups.at(group);
    for (double i = 0.5; const Row& row : rows) {
      const double left = 50 + 695 * i++ / static_cast<double>(rows.size());
      add(add(svg, "circle",
              {{"cx", number(left)},
               {"cy", number(height(row.ratio()))},
               {"r", "2.5"},
               {"fill", colour}}),
          "title", {}, fmt::format("{} {:.1f}x", row.name, row.ratio()));
    }
  }
  std::ostringstream out;
  document.save(out, "", pugi::format_raw);
  return out.str();
}

}  // namespace
}  // namespace softshade

int main(int argc, char** argv) try {
  using namespace softshade;
  if (argc < 3) throw Error("usage: softshade_report DOCS ROWS...");
  const std::filesystem::path docs = argv[1];
  const Groups groups = ReadRows({argv + 2, argv + argc});
  std::string page = ReadText(docs / "speed.md");
  const size_t start = page.find("| Work | Peer |");
  WriteFile(docs / "speed.md",
            page.replace(start, page.find("\n\n", start) + 1 - start, Table(groups)));
  WriteFile(docs / "images/speed.svg", Chart(groups));
  fmt::print("{}", Table(groups));
  return 0;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
