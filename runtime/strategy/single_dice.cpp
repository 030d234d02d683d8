#include "runtime/strategy/single_dice.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace muster::strategy {
namespace {

using ir::Op;

/// A smaller handful is quicker at one go.
constexpr int32_t kFewestThrowsToSplit = 100;

/// With each face as often as it has to be to keep its chance.
std::vector<int32_t> faces_of_die(const ir::Dice& dice, int32_t die) {
  std::map<int32_t, int32_t> counts;
  for (int32_t number = 0; number < dice.throws(); ++number) ++counts[dice.face(number, die)];
  int32_t common = 0;
  for (const auto& [face, count] : counts) common = std::gcd(common, count);
  std::vector<int32_t> faces;
  for (const auto& [face, count] : counts) faces.insert(faces.end(), count / common, face);
  return faces;
}

class Splitter {
 public:
  Splitter(const ir::Program& program, const SingleDice& singles, const ir::Function& function)
      : program_(&program),
        singles_(&singles),
        code_(function.code),
        uses_(code_.size()),
        is_gone_(code_.size()) {
    for (int32_t at = 0; at < function.size(); ++at) {
      for (const ir::Value operand : code_[at].operands) uses_[operand.index].push_back(at);
    }
    for (int32_t at = 0; at < function.size(); ++at) {
      if (code_[at].op == Op::Roll && singles.contains(code_[at].subject)) plan(at);
    }
  }

  std::vector<ir::Instruction> split() const {
    std::vector<ir::Instruction> code;
    std::vector<int32_t> moved(code_.size());
    for (int32_t at = 0; at < std::ssize(code_); ++at) {
      for (auto [next, end] = dice_before_.equal_range(at); next != end; ++next) {
        const int32_t total = append_die(code, next->second);
        for (const int32_t face : next->second.faces) moved[face] = total;
      }
      if (is_gone_[at]) continue;
      moved[at] = ir::append(code, code_[at]);
      for (ir::Value& operand : code.back().operands) operand.index = moved[operand.index];
    }
    for (ir::Instruction& instruction : code) {
      if (ir::opens_block(instruction.op)) instruction.end = moved[instruction.end];
    }
    return code;
  }

 private:
  struct Die {
    int32_t roll = 0;
    /// The instructions that give its face.
    std::vector<int32_t> faces;
    int32_t first_use = ir::kNumberLimit;
  };

  int32_t append_die(std::vector<ir::Instruction>& code, const Die& die) const {
    const ir::Instruction& face = code_[die.faces.front()];
    ir::Instruction roll = code_[die.roll];
    const int32_t dice = roll.subject = singles_->at(roll.subject)[face.detail];
    roll.range = ir::Range::indices(program_->dice[dice].throws());
    const ir::Value thrown{ir::append(code, std::move(roll))};
    return ir::append(
        code, {.op = Op::Total, .operands = {thrown}, .subject = dice, .range = face.range});
  }

  /// The statement in the roll's own block that holds the use. The turns of a loop count as one.
  int32_t statement_with(int32_t roll, int32_t use) const {
    int32_t statement = roll;
    for (int32_t at = roll; at <= use;
         at = 1 + (ir::opens_block(code_[at].op) ? code_[at].end : at)) {
      const bool goes_on = code_[at].op == Op::Each && code_[statement].op == Op::Each &&
                           code_[at].detail == code_[statement].detail;
      if (!goes_on) statement = at;
    }
    return statement;
  }

  void plan(int32_t roll) {
    std::map<int32_t, Die> dice;
    for (const int32_t face : uses_[roll]) {
      if (code_[face].op != Op::Face || uses_[face].empty()) return;
      Die& die = dice.try_emplace(code_[face].detail, roll).first->second;
      die.faces.push_back(face);
      die.first_use = std::min(die.first_use, uses_[face].front());
    }
    const auto choice =
        std::ranges::find(code_.subspan(roll), Op::Choose, &ir::Instruction::op) - code_.begin();
    if (std::ranges::any_of(dice, [&](const auto& each) { return each.second.first_use > choice; }))
      return;
    is_gone_[roll] = true;
    for (const int32_t face : uses_[roll]) is_gone_[face] = true;
    for (const auto& [number, die] : dice)
      dice_before_.emplace(statement_with(roll, die.first_use), die);
  }

  const ir::Program* program_;
  const SingleDice* singles_;
  std::span<const ir::Instruction> code_;
  std::vector<std::vector<int32_t>> uses_;
  std::vector<bool> is_gone_;
  std::multimap<int32_t, Die> dice_before_;
};

}  // namespace

SingleDice add_single_dice(ir::Program& program) {
  SingleDice singles;
  const auto handfuls = static_cast<int32_t>(program.dice.size());
  for (int32_t id = 0; id < handfuls; ++id) {
    if (program.dice[id].count() < 2 || program.dice[id].throws() < kFewestThrowsToSplit) continue;
    for (int32_t die = 0; die < program.dice[id].count(); ++die) {
      singles[id].push_back(
          ir::append(program.dice, ir::Dice("die", {faces_of_die(program.dice[id], die)})));
    }
  }
  return singles;
}

void roll_one_by_one(const ir::Program& program, const SingleDice& singles,
                     ir::Function& function) {
  if (!singles.empty()) function.code = Splitter(program, singles, function).split();
}

}  // namespace muster::strategy
