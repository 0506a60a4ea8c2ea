// The commands, each with its options as they were typed. Each returns its exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/job.h"
#include "video/writers.h"

namespace softshade::cli {

inline constexpr int kFine = 0;
inline constexpr int kFound = 1;  // A difference or a finding.
inline constexpr int kBadInput = 2;
inline constexpr int kMissing = 3;

struct EngineFlags {
  std::string engine = "auto";
  std::string target;
  std::optional<int> threads;

  EngineOptions Options() const;
};

struct JobFlags {
  std::string source;
  std::vector<std::string> inputs;
  std::vector<std::string> samplers;
  std::vector<std::string> values;
  std::optional<std::string> size, rect, color, modulate, time, fps, dialect, fit;
  std::optional<int> frames;

  // What a case file says, if the source is one, with the flags laid over it.
  Job ToJob() const;
  // A job for each shader in the source, if it is a folder, or else the one job.
  std::vector<Job> ToJobs() const;
  bool IsFolder() const;
};

struct OutputFlags {
  std::string name;
  std::optional<int> crf;
  std::string preset;
};

struct Flags {
  JobFlags job;
  EngineFlags engine;
  OutputFlags output;
  bool json = false;

  video::Destination Destination() const;
  EngineOptions EngineFor(const video::Destination& destination) const;

  struct {
    std::string range, save_case;
  } render;
  struct {
    std::string diff;
    int tolerance = 2;
    double outliers = 0.01;
  } check;
  struct {
    std::string against, save, baseline;
    double seconds = 0;
  } bench;
  struct {
    std::string path = ".", report, junit, shard = "1/1";
    std::vector<std::string> filters;
    bool update = false, prune = false;
  } test;
  std::string lint_map;
  struct {
    std::string pixel;
    size_t steps = 2000;
  } trace;
  std::string expression;
  std::string info_source;
  struct {
    bool ir = false;
    std::string prebuilt;
  } emit;
  struct {
    std::vector<std::string> clips;
    std::string duration = "1", hold = "2", easing = "linear";
  } join;
};

int Render(const Flags& flags);
int Check(const Flags& flags);
int Bench(const Flags& flags);
int Test(const Flags& flags);
int Lint(const Flags& flags);
int Trace(const Flags& flags);
int Eval(const Flags& flags);
int Emit(const Flags& flags);
int Join(const Flags& flags);
int Info(const Flags& flags);

// Parses the arguments and runs the command that they name.
int Run(int argc, const char* const* argv);

// One number, or a fraction such as 30000/1001.
double ParseNumber(const std::string& text, std::string_view what);

}  // namespace softshade::cli
