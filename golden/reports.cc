#include "golden/reports.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

namespace softshade {
namespace embedded {
extern const std::string_view kReportPage;
}  // namespace embedded

namespace {

using Json = nlohmann::ordered_json;

std::string ShellWord(const std::string& text) {
  if (text.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=@,+") ==
      std::string::npos)
    return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

// File names and shaders need not be valid UTF-8.
std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// XML has no way to write most control characters.
std::string XmlText(const std::string& text) {
  auto clean = Json::parse(Dump(text, -1)).get<std::string>();
  std::replace_if(
      clean.begin(), clean.end(), [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; },
      '?');
  return clean;
}

int64_t Count(const std::vector<Outcome>& outcomes, Status status) {
  return std::count_if(outcomes.begin(), outcomes.end(),
                       [&](const Outcome& outcome) { return outcome.status == status; });
}

Json Summary(const Suite& suite, const std::vector<Outcome>& outcomes, bool with_pictures) {
  Json report;
  for (const Status status :
       {Status::kPassed, Status::kFailed, Status::kMissing, Status::kError, Status::kUpdated}) {
    report[std::string(NameOf(status))] = Count(outcomes, status);
  }
  report["stale"] = std::vector<std::string>(suite.stale.begin(), suite.stale.end());
  Json& cases = report["cases"] = Json::array();
  for (const Outcome& outcome : outcomes) {
    Json& entry = cases.emplace_back(Json{{"name", outcome.name},
                                          {"status", NameOf(outcome.status)},
                                          {"case", outcome.case_path.string()},
                                          {"golden", outcome.golden.string()},
                                          {"message", outcome.message},
                                          {"seconds", outcome.seconds}});
    if (outcome.can_accept && outcome.IsFailure()) entry["accept"] = AcceptCommand(suite, outcome);
    for (const auto& [key, png] : {std::pair{"expected", &outcome.expected},
                                   {"actual", &outcome.actual},
                                   {"heat", &outcome.heat_map}}) {
      if (with_pictures && !png->empty()) entry[key] = absl::Base64Escape(*png);
    }
  }
  return report;
}

}  // namespace

std::string AcceptCommand(const Suite& suite, const Outcome& outcome) {
  const std::string root = suite.root.string();
  return fmt::format("softshade test {} --update --filter {}",
                     ShellWord(root.starts_with('-') ? "./" + root : root),
                     ShellWord("=" + outcome.name));
}

std::string JunitReport(const Suite& suite, const std::vector<Outcome>& outcomes) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites").append_child("testsuite");
  root.append_attribute("name") = "softshade";
  root.append_attribute("tests") = outcomes.size();
  root.append_attribute("failures") =
      Count(outcomes, Status::kFailed) + Count(outcomes, Status::kMissing);
  root.append_attribute("errors") = Count(outcomes, Status::kError);
  for (const Outcome& outcome : outcomes) {
    pugi::xml_node test = root.append_child("testcase");
    test.append_attribute("name") = XmlText(outcome.name).c_str();
    test.append_attribute("classname") = "softshade";
    test.append_attribute("file") = XmlText(outcome.case_path.string()).c_str();
    test.append_attribute("time") = fmt::format("{:.4f}", outcome.seconds).c_str();
    if (!outcome.IsFailure()) continue;
    pugi::xml_node failure =
        test.append_child(outcome.status == Status::kError ? "error" : "failure");
    failure.append_attribute("message") = XmlText(outcome.message).c_str();
    if (outcome.can_accept)
      failure.text() = XmlText("To accept it: " + AcceptCommand(suite, outcome)).c_str();
  }
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

std::string JsonReport(const Suite& suite, const std::vector<Outcome>& outcomes) {
  return Dump(Summary(suite, outcomes, false), 2) + "\n";
}

// The page builds itself from JSON, and puts text only into text nodes.
std::string HtmlReport(const Suite& suite, const std::vector<Outcome>& outcomes) {
  std::string data;
  for (const char c : Dump(Summary(suite, outcomes, true), -1)) {
    if (c == '<') {
      data += "\\u003c";  // So that nothing in it can close the script.
    } else {
      data += c;
    }
  }
  constexpr std::string_view kPlace = "REPORT_DATA";
  std::string page(embedded::kReportPage);
  return page.replace(page.find(kPlace), kPlace.size(), data);
}

}  // namespace softshade
