#include <fmt/format.h>

#include "golden/case_file.h"

namespace softshade {
namespace {

template <class Visit>
void ForEachChoice(const CaseFile& file, size_t variation, Visit visit) {
  for (size_t period = file.CountVariations(); const Sweep& sweep : file.sweeps) {
    period /= sweep.choices.size();
    visit(sweep, sweep.choices[variation / period % sweep.choices.size()]);
  }
}

}  // namespace

size_t CaseFile::CountVariations() const {
  size_t count = 1;
  for (const Sweep& sweep : sweeps) count *= sweep.choices.size();
  return count;
}

std::string CaseFile::LabelOf(size_t variation) const {
  std::string label;
  ForEachChoice(*this, variation, [&](const Sweep& sweep, const Numbers& choice) {
    label += fmt::format("{}{}={}", label.empty() ? "" : ",", sweep.name,
                         fmt::join(choice, sweep.is_parameter ? "_" : "x"));
  });
  return label;
}

Job CaseFile::JobOf(size_t variation) const {
  Job varied = job;
  ForEachChoice(*this, variation, [&](const Sweep& sweep, const Numbers& choice) {
    if (sweep.is_parameter) {
      varied.layers.back().set[sweep.name] = choice;
    } else if (sweep.name == "size") {
      varied.size = {static_cast<int>(choice[0]), static_cast<int>(choice[1])};
    } else {
      varied.time = choice[0];
    }
  });
  return varied;
}

}  // namespace softshade
