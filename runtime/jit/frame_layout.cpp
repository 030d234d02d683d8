#include "runtime/jit/frame_layout.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/jit/uniformity.h"
#include "runtime/passes/batch_functions.h"
#include "runtime/passes/varying.h"

namespace muster::jit {
namespace {

/// Up to this many rows of bytes, visiting each is quicker than gathering words.
constexpr int64_t kMostVisitedRows = 64;

std::vector<bool> find_gathered(const ir::Program& program) {
  std::vector<bool> gathered(program.variables.size());
  for (const ir::Function* function : ir::batch_functions(program)) {
    const std::vector<bool> varying = ir::find_varying(*function);
    for (const ir::Instruction& access : function->code) {
      if (access.op != ir::Op::Load && access.op != ir::Op::Store && access.op != ir::Op::Draw)
        continue;
      const ir::Value own = split_index(*function, varying, access.operands[0]).own;
      if (own && (access.op == ir::Op::Draw || (*function)[own].range.width() > kMostVisitedRows))
        gathered[access.subject] = true;
    }
  }
  return gathered;
}

}  // namespace

FrameLayout::FrameLayout(const ir::Program& program, bool uses_bytes, planes::Use use)
    : plan(program, ir::batch_functions(program), use) {
  const auto with_rows = [&](Place place, const ir::Variable& variable) {
    std::vector<int32_t>& rows = place.has_bytes() ? initial_bytes : initial_words;
    place.first_row = static_cast<int32_t>(rows.size());
    std::ranges::copy(place.rows_for(variable.initial), std::back_inserter(rows));
    return place;
  };
  const std::vector<bool> gathered = find_gathered(program);
  places.reserve(program.variables.size());
  for (int32_t id = 0; id < std::ssize(program.variables); ++id) {
    const ir::Variable& variable = program.variables[id];
    Place place{.packing = plan.packing(id)};
    if (uses_bytes && !gathered[id] && !place.packing) place.bias = bias_for(variable.range);
    places.push_back(with_rows(std::move(place), variable));
  }
  for (const ir::Measure& measure : program.measures) {
    if (measure.variable == ir::kNoId) continue;
    const Place& place = places[measure.variable];
    const ir::Variable& variable = program.variables[measure.variable];
    results.push_back(place.packing ? with_rows({.bias = bias_for(variable.range)}, variable)
                                    : place);
  }
  for (std::vector<Place>* list : {&places, &results}) {
    for (Place& place : *list)
      place.first_row += place.has_bytes() ? first_byte_row() : row::kSlots;
  }
}

}  // namespace muster::jit
