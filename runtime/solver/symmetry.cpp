#include "runtime/solver/symmetry.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "runtime/solver/ground.h"

namespace muster::solver {
namespace {

using ir::Op;
using ir::Value;

bool is_access(Op op) { return op == Op::Load || op == Op::Store || op == Op::Draw; }

bool is_field_of(const ir::Program& program, const ir::Instruction& instruction, int32_t kind) {
  return is_access(instruction.op) && program.variables[instruction.subject].kind == kind;
}

std::vector<int32_t> starting_values(const ir::Program& program, int32_t entity,
                                     const std::set<int32_t>& variables,
                                     const std::set<int32_t>& columns) {
  std::vector<int32_t> signature;
  signature.reserve(variables.size() + columns.size());
  for (const int32_t variable : variables) {
    signature.push_back(program.variables[variable].initial[entity]);
  }
  for (const int32_t column : columns) {
    const auto& values = program.columns[column].values;
    signature.push_back(entity < std::ssize(values) ? values[entity] : 0);
  }
  return signature;
}

/// Whether code that has the entity as `self` keeps to that entity, up to `end`.
bool keeps_to_itself(const ir::Program& program, const ir::Function& function, int32_t kind,
                     Value self, int32_t end, std::set<int32_t>& variables,
                     std::set<int32_t>& columns) {
  for (int32_t at = self.index + 1; at < end; ++at) {
    const ir::Instruction& instruction = function.code[at];
    const bool is_own = is_field_of(program, instruction, kind);
    const bool indexes = is_own || instruction.op == Op::Lookup;
    const auto uses = std::ranges::count(instruction.operands, self);
    if (uses > (indexes && instruction.operands[0] == self ? 1 : 0)) return false;
    if (is_own && (uses == 0 || instruction.op == Op::Draw ||
                   program.variables[instruction.subject].width != 1)) {
      return false;
    }
    if (instruction.op == Op::Store && !is_own) return false;
    if ((instruction.op == Op::Set || instruction.op == Op::Fold) &&
        instruction.operands[0].index < self.index) {
      return false;
    }
    if (instruction.op == Op::Each && instruction.subject == kind) return false;
    if (uses > 0) (is_own ? variables : columns).insert(instruction.subject);
  }
  return true;
}

class SymmetryFinder {
 public:
  SymmetryFinder(const ir::Program& program, int32_t kind) : program_(&program), kind_(kind) {}

  /// Returns false if order matters.
  bool examine(const ir::Function& function) {
    function_ = &function;
    picked_.assign(function.code.size(), false);
    for (int32_t at = 0; at < function.size(); ++at) {
      const ir::Instruction& instruction = function.code[at];
      if (instruction.op == Op::Each && instruction.subject == kind_) {
        if (!examine_loop(at)) return false;
        continue;
      }
      if (!follow_pick(at)) return false;
      if (!is_field_of(*program_, instruction, kind_)) continue;
      variables_.insert(instruction.subject);
      const Value index = instruction.operands[0];
      if (program_->variables[instruction.subject].width != 1) return false;
      if (instruction.op == Op::Draw || picked_[index.index]) continue;
      if (function[index].op != Op::Constant) return false;
      singled_out_.insert(function[index].subject);
    }
    return true;
  }

  /// For each entity that can be swapped with an earlier one, the first such.
  std::map<int32_t, int32_t> equals() const {
    std::map<std::vector<int32_t>, int32_t> firsts;
    std::map<int32_t, int32_t> found;
    for (const auto& [entity, code] : code_) {
      if (singled_out_.contains(entity)) continue;
      std::vector<int32_t> signature = starting_values(*program_, entity, variables_, columns_);
      signature.insert(signature.end(), code.begin(), code.end());
      const auto [first, is_new] = firsts.try_emplace(std::move(signature), entity);
      if (!is_new) found[entity] = first->second;
    }
    return found;
  }

 private:
  /// A drawn or chosen entity may be an index, or be tested for none. Any other use of it could
  /// tell entities apart.
  bool follow_pick(int32_t at) {
    const ir::Instruction& instruction = function_->code[at];
    const auto is_picked = [&](Value operand) { return picked_[operand.index]; };
    picked_[at] = instruction.op == Op::Draw && is_field_of(*program_, instruction, kind_);
    if (instruction.op == Op::Choose) {
      picked_[at] =
          program_->variables[program_->choices[instruction.subject].options].kind == kind_;
    }
    if (std::ranges::none_of(instruction.operands, is_picked)) return true;
    const ir::Range last = (*function_)[instruction.operands.back()].range;
    const bool only_first = std::ranges::count_if(instruction.operands, is_picked) == 1 &&
                            is_picked(instruction.operands[0]);
    switch (instruction.op) {
      case Op::Equal: return only_first && last.only_none();
      case Op::Maximum: return picked_[at] = only_first && last == ir::Range::exactly(0);
      case Op::Check:
        return picked_[at] =
                   instruction.range.contains(ir::Range::indices(program_->kinds[kind_].size()));
      case Op::Lookup: columns_.insert(instruction.subject); return true;
      default: return only_first && is_field_of(*program_, instruction, kind_);
    }
  }

  /// Takes all turns of the loop that starts at `at`, and leaves `at` on its last instruction.
  bool examine_loop(int32_t& at) {
    const auto& code = function_->code;
    const int32_t first = at;
    flags_.clear();
    loaded_.clear();
    std::map<Value, int32_t> folds;
    for (; at < function_->size() && are_turns_of_one_loop(code[first], code[at]);
         at = code[at].end + 1) {
      const int32_t entity = code[at].range.low;
      for (int32_t inner = at + 1; inner < code[at].end; ++inner) {
        const ir::Instruction& instruction = code[inner];
        const bool reaches_out =
            !instruction.operands.empty() && instruction.operands[0].index < first;
        if (reaches_out && (instruction.op == Op::Get || instruction.op == Op::Set)) return false;
        if (reaches_out && instruction.op == Op::Fold &&
            folds.try_emplace(instruction.operands[0], instruction.detail).first->second !=
                instruction.detail) {
          return false;
        }
        if (!follow_pick(inner) || picked_[inner] || !commutes(instruction, entity)) return false;
      }
      const std::vector<int32_t> signature =
          signature_of(*program_, *function_, at + 1, code[at].end, kind_, entity);
      code_[entity].insert(code_[entity].end(),
                           {code[first].detail, static_cast<int32_t>(signature.size())});
      code_[entity].insert(code_[entity].end(), signature.begin(), signature.end());
    }
    --at;
    return std::ranges::none_of(flags_,
                                [&](const auto& flag) { return loaded_.contains(flag.first); });
  }

  /// Beyond its own slots, a turn may only set a flag that the loop does not read, to one value.
  bool commutes(const ir::Instruction& instruction, int32_t entity) {
    if (instruction.op == Op::Each && instruction.subject == kind_) return false;
    if (!is_access(instruction.op)) return true;
    const ir::Range index = (*function_)[instruction.operands[0]].range;
    if (is_field_of(*program_, instruction, kind_)) {
      variables_.insert(instruction.subject);
      return instruction.op != Op::Draw && program_->variables[instruction.subject].width == 1 &&
             index == ir::Range::exactly(entity);
    }
    if (instruction.op != Op::Store) {
      loaded_.insert(instruction.subject);
      return true;
    }
    const ir::Range value = (*function_)[instruction.operands[1]].range;
    return value.is_single() &&
           flags_.try_emplace(instruction.subject, value.low).first->second == value.low;
  }

  const ir::Program* program_;
  int32_t kind_;
  const ir::Function* function_ = nullptr;
  std::vector<bool> picked_;
  /// Only for the entities that a loop visits, which can be few of a large kind.
  std::map<int32_t, std::vector<int32_t>> code_;
  std::set<int32_t> variables_;
  std::set<int32_t> columns_;
  std::set<int32_t> singled_out_;
  /// Of the loop in hand, by variable.
  std::map<int32_t, int32_t> flags_;
  std::set<int32_t> loaded_;
};

}  // namespace

std::optional<std::vector<int32_t>> first_equals(const ir::Program& program, int32_t kind) {
  std::set<int32_t> variables;
  std::set<int32_t> columns;
  std::vector<const ir::Function*> functions = program.sequence();
  for (const ir::Measure& measure : program.measures) {
    const auto self = std::ranges::find(measure.function.code, Op::Parameter, &ir::Instruction::op);
    if (measure.kind != kind) {
      functions.push_back(&measure.function);
      continue;
    }
    const auto index = static_cast<int32_t>(self - measure.function.code.begin());
    const ir::Function before{"", {measure.function.code.begin(), self}};
    if (std::ranges::any_of(before.code,
                            [&](const auto& each) {
                              return is_field_of(program, each, kind) || each.op == Op::Each ||
                                     each.op == Op::Local;
                            }) ||
        !keeps_to_itself(program, measure.function, kind, {index}, measure.function.size(),
                         variables, columns)) {
      return std::nullopt;
    }
  }
  for (const ir::Function* function : functions) {
    for (int32_t at = 0; at < function->size(); ++at) {
      const ir::Instruction& instruction = function->code[at];
      if (is_field_of(program, instruction, kind)) return std::nullopt;
      if (instruction.op != Op::Each || instruction.subject != kind) continue;
      if (!keeps_to_itself(program, *function, kind, {at}, instruction.end, variables, columns)) {
        return std::nullopt;
      }
      if (!instruction.operands.empty()) columns.insert(instruction.detail);
      at = instruction.end;
    }
  }
  std::map<std::vector<int32_t>, int32_t> firsts;
  std::vector<int32_t> equals(program.kinds[kind].size());
  for (int32_t entity = 0; entity < std::ssize(equals); ++entity) {
    equals[entity] =
        firsts.try_emplace(starting_values(program, entity, variables, columns), entity)
            .first->second;
  }
  return equals;
}

std::vector<int32_t> signature_of(const ir::Program& program, const ir::Function& function,
                                  int32_t from, int32_t to, int32_t kind, int32_t entity) {
  enum Operand : uint8_t { kSelf, kConstant, kInside, kOutside };
  std::vector<int32_t> signature;
  // Constants are left out of the numbering, since an entity's own number may double as one.
  std::map<int32_t, int32_t> numbers;
  for (int32_t at = from; at < to; ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (instruction.op == Op::Constant) continue;
    numbers.emplace(at, numbers.size());
    const bool is_turn = instruction.op == Op::Each;
    signature.insert(signature.end(),
                     {static_cast<int32_t>(instruction.op), is_turn ? 0 : instruction.subject,
                      is_turn ? 0 : instruction.detail});
    if (instruction.op == Op::Check) {
      signature.insert(signature.end(), {instruction.range.low, instruction.range.high,
                                         instruction.range.optional ? 1 : 0});
    }
    for (const Value& operand : instruction.operands) {
      const ir::Instruction& source = function[operand];
      const bool is_index =
          &operand == instruction.operands.data() && is_field_of(program, instruction, kind);
      if (source.op == Op::Constant) {
        const bool is_self = is_index && source.subject == entity;
        signature.insert(signature.end(),
                         {is_self ? kSelf : kConstant, is_self ? 0 : source.subject});
      } else {
        signature.insert(signature.end(),
                         {operand.index < from ? kOutside : kInside,
                          operand.index < from ? operand.index : numbers[operand.index]});
      }
    }
  }
  return signature;
}

Symmetry find_symmetry(const ir::Program& program, std::span<const ir::Function* const> functions) {
  std::map<int32_t, std::set<int32_t>> visited;
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& instruction : function->code) {
      if (instruction.op != Op::Each || instruction.subject == kPartOfDeal) continue;
      visited[instruction.subject].insert(instruction.range.low);
    }
  }
  Symmetry best;
  size_t most_gained = 0;
  for (const auto& [kind, entities] : visited) {
    SymmetryFinder finder(program, kind);
    if (entities.size() < 2 || !std::ranges::all_of(functions, [&](const ir::Function* function) {
          return finder.examine(*function);
        })) {
      continue;
    }
    const std::map<int32_t, int32_t> equals = finder.equals();
    if (equals.size() <= most_gained) continue;
    most_gained = equals.size();
    best = {kind, std::vector<int32_t>(program.kinds[kind].size())};
    std::iota(best.classes.begin(), best.classes.end(), 0);
    for (const auto& [entity, first] : equals) best.classes[entity] = first;
  }
  return best;
}

}  // namespace muster::solver
