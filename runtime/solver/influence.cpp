#include "runtime/solver/influence.h"

#include <algorithm>
#include <array>

#include "runtime/passes/prepare.h"
#include "runtime/solver/slice.h"

namespace muster {

std::vector<std::vector<int32_t>> find_influenced(ir::Program program,
                                                  const std::vector<std::vector<bool>>& marked) {
  program.entries.clear();
  ir::remove_audience(program);
  std::vector<bool> is_marked;
  for (const std::vector<bool>& slots : marked)
    is_marked.insert(is_marked.end(), slots.begin(), slots.end());
  const bool has_marks = std::ranges::count(is_marked, true) > 0;
  std::vector<std::vector<int32_t>> influenced;
  influenced.reserve(program.measures.size());
  for (const ir::Measure& measure : program.measures)
    influenced.emplace_back(program.subject_count(measure), has_marks ? 1 : 0);
  if (!has_marks) return influenced;
  try {
    solver::Grounder grounder(program);
    std::vector<ir::Function> grounded;
    for (const ir::Function* function : program.sequence())
      grounded.push_back(grounder.ground(*function));
    solver::Slicer slicer(program, std::move(grounded));
    solver::Effort unlimited(0);
    for (size_t at = 0; at < influenced.size(); ++at) {
      for (int32_t subject = 0; subject < std::ssize(influenced[at]); ++subject) {
        const ir::Function measure =
            grounder.ground(program.measures[at].function, std::array{subject});
        const auto is_hidden = [&](int32_t slot) {
          return slot < std::ssize(is_marked) && is_marked[slot];
        };
        influenced[at][subject] =
            std::ranges::any_of(slicer.slice(unlimited, slicer.slots_read_by(measure)).slots,
                                is_hidden)
                ? 1
                : 0;
      }
    }
  } catch (const solver::TooManyStates&) {
    return influenced;
  }
  return influenced;
}

}  // namespace muster
