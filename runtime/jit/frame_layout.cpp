#include "runtime/jit/frame_layout.h"

#include "runtime/jit/uniformity.h"
#include "runtime/passes/batch_functions.h"

namespace muster::jit {
namespace {

/// Up to this many rows of bytes, visiting each is quicker than gathering words.
constexpr int64_t kMostVisitedRows = 64;

std::vector<bool> find_gathered(const ir::Program& program) {
  std::vector<bool> gathered(program.variables.size());
  for (const ir::Function* function : ir::batch_functions(program)) {
    const std::vector<bool> varying = find_varying(*function);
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

FrameLayout::FrameLayout(const ir::Program& program, bool uses_bytes) {
  const std::vector<bool> gathered = find_gathered(program);
  places.reserve(program.variables.size());
  for (const ir::Variable& variable : program.variables) {
    const auto bias =
        uses_bytes && !gathered[places.size()] ? bias_for(variable.range) : std::nullopt;
    std::vector<int32_t>& rows = bias ? initial_bytes : initial_words;
    places.push_back({static_cast<int32_t>(rows.size()), bias});
    for (const int32_t value : variable.initial)
      rows.push_back(bias ? std::max(value, *bias + kNoneByte) - *bias : value);
  }
  for (Place& place : places) place.first_row += place.bias ? first_byte_row() : row::kSlots;
}

}  // namespace muster::jit
