#include "runtime/pools/trial.h"

#include <algorithm>
#include <array>

#include "runtime/ir/evaluate.h"
#include "runtime/pools/distinctions.h"

namespace muster::solver {
namespace {

using ir::Op;

constexpr int64_t kMostTrialSteps = 300'000;
/// A long function can have many pools, so each of its trials gets a share of these.
constexpr int64_t kTrialStepsInFunction = 30'000'000;

class Trial {
 public:
  Trial(const ir::Program& program, const ir::Function& function, const Noting& noting)
      : program_(&program),
        function_(&function),
        noting_(&noting),
        values_(noting.to - noting.from) {}

  std::optional<std::map<int32_t, mpq_class>> chances() {
    std::map<int32_t, mpq_class> found;
    while (true) {
      rolled_ = 0;
      noted_ = ir::kNone;
      if (!run(noting_->from, noting_->to)) return std::nullopt;
      mpz_class ways = 1;
      for (const Throw& thrown : script_) ways *= thrown.out_of;
      found[noted_] += mpq_class(1, ways);
      while (!script_.empty() && ++script_.back().number == script_.back().out_of) {
        script_.pop_back();
      }
      if (script_.empty()) return found;
    }
  }

 private:
  struct Throw {
    int32_t number;
    int32_t out_of;
  };

  /// Nothing, if it depends on the game.
  std::optional<int32_t> known(ir::Value value) const {
    if (value == noting_->given) return noting_->given_as;
    if ((*function_)[value].op == Op::Constant) return (*function_)[value].subject;
    return value.index < noting_->from ? std::nullopt : values_[value.index - noting_->from];
  }

  bool run(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      const ir::Instruction& instruction = function_->code[at];
      if (instruction.op == Op::End) continue;
      if (--steps_left_ < 0) return false;
      if (!ir::opens_block(instruction.op)) {
        if (!run_one(at)) return false;
        continue;
      }
      const auto times = instruction.op == Op::Each ? std::nullopt : known(instruction.operands[0]);
      if (!times) return false;
      // Conditions can be nested too deeply to recurse into.
      if (instruction.op == Op::If && *times == 1) continue;
      for (int32_t done = 0; done < *times; ++done) {
        values_[at - noting_->from] = done;
        if (!run(at + 1, instruction.end)) return false;
      }
      at = instruction.end;
    }
    return true;
  }

  bool run_one(int32_t at) {
    const ir::Instruction& instruction = function_->code[at];
    std::optional<int32_t>& value = values_[at - noting_->from];
    switch (instruction.op) {
      case Op::Local: value = instruction.subject; return true;
      case Op::Get: value = known(instruction.operands[0]); return true;
      case Op::Set:
      case Op::Fold: return set(instruction);
      case Op::Check:
        value = known(instruction.operands[0]);
        return value && instruction.range.contains(*value);
      case Op::Roll:
        if (rolled_ == script_.size()) {
          script_.push_back({0, program_->dice[instruction.subject].throws()});
        }
        value = script_[rolled_++].number;
        return true;
      case Op::Store:
        if (at != noting_->store || noted_ != ir::kNone) return false;
        noted_ = known(noting_->noted).value_or(ir::kNone);
        return noted_ != ir::kNone;
      default: value = computed(instruction); return !ir::has_effect(instruction.op);
    }
  }

  bool set(const ir::Instruction& instruction) {
    const ir::Value local = instruction.operands[0];
    if (local.index < noting_->from) return local == noting_->counter;
    std::optional<int32_t>& held = values_[local.index - noting_->from];
    const std::optional<int32_t> given = known(instruction.operands[1]);
    if (instruction.op == Op::Set || !given) {
      held = given;
    } else if (held) {
      held = ir::evaluate(static_cast<Op>(instruction.detail), *held, *given);
    }
    return true;
  }

  std::optional<int32_t> computed(const ir::Instruction& instruction) const {
    if (!ir::is_pure(instruction.op) || instruction.operands.empty()) return std::nullopt;
    std::array<ir::Range, 3> given;
    for (size_t number = 0; number < instruction.operands.size(); ++number) {
      const std::optional<int32_t> operand = known(instruction.operands[number]);
      if (!operand) return std::nullopt;
      given.at(number) = ir::Range::exactly(*operand);
    }
    return value_for(*program_, instruction, std::span(given).first(instruction.operands.size()));
  }

  const ir::Program* program_;
  const ir::Function* function_;
  const Noting* noting_;
  std::vector<std::optional<int32_t>> values_;
  /// The throws of the way in hand, which is counted on like an odometer.
  std::vector<Throw> script_;
  size_t rolled_ = 0;
  int32_t noted_ = ir::kNone;
  int64_t steps_left_ = std::min(kMostTrialSteps, kTrialStepsInFunction / function_->size());
};

}  // namespace

std::optional<std::map<int32_t, mpq_class>> try_every_way(const ir::Program& program,
                                                          const ir::Function& function,
                                                          const Noting& noting) {
  return Trial(program, function, noting).chances();
}

}  // namespace muster::solver
