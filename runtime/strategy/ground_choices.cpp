#include "runtime/strategy/ground_choices.h"

#include <algorithm>
#include <optional>

#include "runtime/solver/ground.h"

namespace muster::strategy {
namespace {

using ir::Op;

/// Edits in place, since a grounded function cannot go through a builder again. What it leaves
/// unused is never sliced in.
class ChoiceEditor {
 public:
  ChoiceEditor(const OpenGame& game, ir::Function& function)
      : game_(&game), code_(function.code), uses_(code_.size()) {
    int32_t block = -1;
    for (int32_t at = 0; at < function.size(); ++at) {
      if (code_[at].op == Op::End) block = blocks_[block];
      blocks_.push_back(block);
      if (ir::opens_block(code_[at].op)) block = at;
      for (const ir::Value operand : code_[at].operands) uses_[operand.index].push_back(at);
    }
  }

  void edit() {
    // The entities or words that have been offered since each variable's last choice.
    std::map<int32_t, ir::Range> marked;
    int32_t last_choice = 0;
    for (int32_t at = 0; at < std::ssize(code_); ++at) {
      const ir::Instruction& instruction = code_[at];
      if (instruction.op == Op::Store && operand(at, 1).range.high > 0) {
        ir::Range& all =
            marked.try_emplace(instruction.subject, operand(at, 0).range).first->second;
        all = all.joined(operand(at, 0).range);
      }
      if (instruction.op != Op::Choose) continue;
      const auto offered = marked.extract(game_->program.choices[instruction.subject].options);
      const int32_t answer = settle(at);
      if (!offered) continue;
      narrow(answer, offered.mapped());
      skip_never_offered(offered.key(), offered.mapped(), std::exchange(last_choice, at), at);
    }
  }

 private:
  const ir::Instruction& operand(int32_t at, size_t number) const {
    return code_[code_[at].operands[number].index];
  }

  std::optional<int32_t> only_use(int32_t value, Op op) const {
    const std::vector<int32_t>& uses = uses_[value];
    return uses.size() == 1 && code_[uses[0]].op == op ? std::optional(uses[0]) : std::nullopt;
  }

  void replace(int32_t old_value, int32_t new_value) {
    for (const int32_t use : std::exchange(uses_[old_value], {})) {
      std::ranges::replace(code_[use].operands, ir::Value{old_value}, ir::Value{new_value});
      uses_[new_value].push_back(use);
    }
  }

  /// The `Get` of the local that carries an answer out of the test for having any options.
  std::optional<int32_t> carried_out(int32_t choice) const {
    const auto set = only_use(choice, Op::Set);
    if (!set || blocks_[*set] != blocks_[choice]) return std::nullopt;
    const std::vector<int32_t>& uses = uses_[code_[*set].operands[0].index];
    const bool is_plain = uses.size() == 2 && uses[0] == *set && code_[uses[1]].op == Op::Get;
    return is_plain ? std::optional(uses[1]) : std::nullopt;
  }

  /// The `Select` that gives none in its place when that test fails.
  std::optional<int32_t> or_none(int32_t choice, int32_t get) const {
    const int32_t guard = blocks_[choice];
    const auto select = only_use(get, Op::Select);
    if (!select || guard < 0 || code_[guard].op != Op::If || blocks_[guard] != blocks_[get] ||
        code_[*select].operands[0] != code_[guard].operands[0] ||
        !operand(*select, 2).range.only_none()) {
      return std::nullopt;
    }
    const int32_t options = game_->program.choices[code_[choice].subject].options;
    const auto is_the_authors = [&](const ir::Instruction& inner) {
      return (inner.op == Op::Store && inner.subject == options) ||
             (inner.op == Op::Check && inner.stream != ir::Stream::Policies);
    };
    return std::any_of(code_.begin() + guard, code_.begin() + choice, is_the_authors) ? std::nullopt
                                                                                      : select;
  }

  /// Gives the value that the rules go on with.
  int32_t settle(int32_t choice) {
    const ir::Range side = operand(choice, 0).range;
    const Role role =
        side.is_single() ? game_->sites.at(code_[choice].subject).role_of(side.low) : Role::Led;
    const auto get = carried_out(choice);
    const auto select = get ? or_none(choice, *get) : std::nullopt;
    const bool is_unguarded = get && blocks_[*get] == blocks_[choice];
    int32_t answer = is_unguarded ? *get : select.value_or(choice);
    if (role == Role::Closed) {
      const int32_t policy = code_[choice].operands[1].index;
      replace(choice, policy);
      code_[choice] = {};
    } else if (role == Role::Free && answer != choice) {
      // With no options the search answers none by itself, so the test can go.
      if (select) remove_block(blocks_[choice]);
      code_[choice].range = code_[answer].range;
      replace(std::exchange(answer, choice), choice);
    }
    return answer;
  }

  void remove_block(int32_t opener) {
    const int32_t end = code_[opener].end;
    std::replace(blocks_.begin() + opener, blocks_.begin() + end, opener, int32_t{blocks_[opener]});
    code_[opener] = code_[end] = {};
  }

  bool is_tested_for_none(int32_t at, int32_t answer) const {
    for (int32_t block = blocks_[at]; block >= 0; block = blocks_[block]) {
      if (code_[block].op != Op::If || operand(block, 0).op != Op::Not) continue;
      const int32_t test = operand(block, 0).operands[0].index;
      if (code_[test].op == Op::Equal && code_[test].operands[0].index == answer &&
          operand(test, 1).range.only_none()) {
        return true;
      }
    }
    return false;
  }

  /// Otherwise one side's pick would seem able to touch the other side's entities.
  void narrow(int32_t answer, ir::Range offered) {
    const auto cut = [&](ir::Range& range) {
      if (range.contains(offered)) range = {offered.low, offered.high, range.optional};
    };
    cut(code_[answer].range);
    for (const int32_t use : uses_[answer]) {
      if (code_[use].op == Op::Maximum && operand(use, 1).range == ir::Range::exactly(0) &&
          is_tested_for_none(use, answer)) {
        cut(code_[use].range);
      }
    }
  }

  /// A policy goes through every entity of a kind, and would seem to tell them all apart.
  void skip_never_offered(int32_t options, ir::Range offered, int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      const bool is_never_set = code_[at].op == Op::Load && code_[at].subject == options &&
                                !offered.overlaps(operand(at, 0).range);
      const auto test = is_never_set ? only_use(at, Op::If) : std::nullopt;
      if (test)
        std::fill(code_.begin() + *test, code_.begin() + code_[*test].end + 1, ir::Instruction{});
    }
  }

  const OpenGame* game_;
  std::span<ir::Instruction> code_;
  std::vector<std::vector<int32_t>> uses_;
  /// For each instruction, the opener of its block, or -1.
  std::vector<int32_t> blocks_;
};

}  // namespace

std::vector<ir::Function> ground_with_choices(const OpenGame& game) {
  solver::Grounder grounder(game.program);
  std::vector<ir::Function> functions;
  for (const ir::Function* function : game.program.sequence()) {
    functions.push_back(grounder.ground(*function));
    ChoiceEditor(game, functions.back()).edit();
  }
  return functions;
}

}  // namespace muster::strategy
