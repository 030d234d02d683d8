#include "runtime/ir/program.h"

#include <algorithm>

namespace muster::ir {

std::vector<const Function*> Program::sequence() const {
  std::vector<const Function*> functions{&setup};
  for (const Step& step : steps) functions.push_back(&step.function);
  functions.push_back(&finish);
  return functions;
}

std::vector<Function*> Program::all_functions() {
  std::vector<Function*> functions{&setup, &finish};
  for (Step& step : steps) functions.push_back(&step.function);
  for (Measure& measure : measures) functions.push_back(&measure.function);
  for (Entry& entry : entries) functions.push_back(&entry.function);
  return functions;
}

int32_t Program::subject_count(const Measure& measure) const {
  return measure.kind == kNoId ? 1 : kinds[measure.kind].size();
}

const Entry* Program::find_entry(Entry::Role role) const {
  const auto found = std::ranges::find(entries, role, &Entry::role);
  return found == entries.end() ? nullptr : &*found;
}

int32_t Program::intern(const Format& format) {
  const auto known = std::ranges::find(formats, format);
  return known == formats.end() ? append(formats, format)
                                : static_cast<int32_t>(known - formats.begin());
}

}  // namespace muster::ir
