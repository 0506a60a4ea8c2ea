#include <algorithm>
#include <cmath>

#include "cli/commands.h"
#include "cli/progress.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/job_text.h"
#include "golden/reports.h"

namespace softshade::cli {
namespace {

// From "2/4", the index 1 and the count 4.
std::pair<size_t, size_t> ParseShard(const std::string& text) {
  std::string list = text;
  std::replace(list.begin(), list.end(), '/', ',');
  const Numbers n = ParseNumbers(list, "--shard");
  if (n.size() != 2 || n[0] != std::floor(n[0]) || n[1] != std::floor(n[1]) || n[0] < 1 ||
      n[0] > n[1] || n[1] > 1e9) {
    Fail("--shard {}: write it as I/N, with I from 1 to N", text);
  }
  return {static_cast<size_t>(n[0]) - 1, static_cast<size_t>(n[1])};
}

void PrintSummary(const Flags& flags, const Suite& suite, const std::vector<Outcome>& outcomes,
                  double seconds) {
  for (const std::filesystem::path& stale : suite.stale)
    fmt::print("{:<8} {}\n", flags.test.prune ? "pruned" : "stale", stale.string());
  const auto count = [&](auto holds) {
    return std::count_if(outcomes.begin(), outcomes.end(), holds);
  };
  const auto updated =
      count([](const Outcome& outcome) { return outcome.status == Status::kUpdated; });
  fmt::print("{} passed, {} failed{} in {:.2f} s\n",
             count([](const Outcome& outcome) { return outcome.status == Status::kPassed; }),
             count([](const Outcome& outcome) { return outcome.IsFailure(); }),
             updated > 0 ? fmt::format(", {} updated", updated) : "", seconds);
  if (count([](const Outcome& outcome) { return outcome.can_accept && outcome.IsFailure(); }) > 0 &&
      !flags.test.update) {
    fmt::print("{} --update accepts the new pictures.\n",
               flags.test.report.empty() ? "--report DIR shows them, and"
                                         : "See " + flags.test.report + "/index.html.");
  }
  if (!suite.stale.empty() && !flags.test.prune) fmt::print("--prune removes the stale goldens.\n");
}

}  // namespace

int Test(const Flags& flags) {
  const Stopwatch watch;
  const auto [shard, shards] = ParseShard(flags.test.shard);
  Suite suite = FindSuite(flags.test.path);
  Select(suite, flags.test.filters, 0, 1);
  if (suite.tests.empty() && suite.broken.empty()) {
    Fail("{}: no cases{}", flags.test.path,
         flags.test.filters.empty() ? "; a case is a .toml file with a source"
                                    : " match the filter");
  }
  Select(suite, {}, shard, shards);
  auto total = static_cast<int>(suite.broken.size());
  for (const softshade::Test& test : suite.tests) total += static_cast<int>(test.pictures.size());

  Progress progress;
  int done = 0;
  const auto finished = [&](const Outcome& outcome) {
    if (outcome.status != Status::kPassed && !flags.json) {
      progress.Clear();
      fmt::print("{:<8} {}{}\n", NameOf(outcome.status), outcome.name,
                 outcome.IsFailure() ? ": " + outcome.message : "");
    }
    progress.Show(++done, total);
  };
  const std::vector<Outcome> outcomes = RunSuite(
      suite, {flags.engine.Options(), flags.test.update, !flags.test.report.empty(), finished});
  if (flags.test.prune) {
    for (const std::filesystem::path& stale : suite.stale) std::filesystem::remove(stale);
  }
  if (!flags.test.junit.empty()) WriteFile(flags.test.junit, JunitReport(suite, outcomes));
  if (const std::filesystem::path folder = flags.test.report; !folder.empty()) {
    WriteFile(folder / "index.html", HtmlReport(suite, outcomes));
    WriteFile(folder / "report.json", JsonReport(suite, outcomes));
  }
  if (flags.json) {
    fmt::print("{}", JsonReport(suite, outcomes));
  } else {
    PrintSummary(flags, suite, outcomes, watch.Seconds());
  }
  const auto any = [&](Status status) {
    return std::any_of(outcomes.begin(), outcomes.end(),
                       [&](const Outcome& outcome) { return outcome.status == status; });
  };
  return any(Status::kError)                             ? kBadInput
         : any(Status::kFailed) || any(Status::kMissing) ? kFound
                                                         : kFine;
}

}  // namespace softshade::cli
