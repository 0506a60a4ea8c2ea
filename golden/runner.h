#pragma once

#include <functional>

#include "golden/suite.h"

namespace softshade {

enum class Status : uint8_t { kError, kFailed, kMissing, kUpdated, kPassed };

std::string_view NameOf(Status status);

struct Outcome {
  std::string name;
  std::filesystem::path case_path;
  std::filesystem::path golden;
  Status status = Status::kPassed;
  std::string message;
  bool can_accept = false;  // --update would make it pass.
  double seconds = 0;
  // Of a picture that failed, as PNG files, if they were asked for.
  std::string expected;
  std::string actual;
  std::string heat_map;

  bool IsFailure() const { return status <= Status::kMissing; }
};

struct RunOptions {
  EngineOptions engine;
  bool update = false;
  bool keep_pictures = false;
  std::function<void(const Outcome&)> finished;  // Called for each picture, one at a time.
};

// Runs the tests in parallel. The outcomes are in the suite's order, after its broken cases.
std::vector<Outcome> RunSuite(const Suite& suite, const RunOptions& options);

// Why `actual` is not `expected`, or nothing if it is near enough. `mask`, unless empty, is black
// or transparent where the pictures may differ.
std::optional<std::string> Mismatch(const Image& expected, const Image& actual, Tolerance tolerance,
                                    const Image& mask = {}, Image* heat_map = nullptr);

}  // namespace softshade
