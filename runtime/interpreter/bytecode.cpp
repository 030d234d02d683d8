#include "runtime/interpreter/bytecode.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "runtime/lockstep/code.h"

namespace muster {
namespace {

using ir::Op;
using Action = Bytecode::Action;
using Code = Bytecode::Code;

/// Bands become a table of every result up to this size.
constexpr int64_t kMostTabulated = 1024;

/// The comparison that an `If` can make for itself, without the instructions that lead to it.
struct Comparison {
  Comparison(const ir::Function& function, ir::Value condition) : a(condition) {
    const bool is_negated = function[a].op == Op::Not;
    if (is_negated) a = function[a].operands[0];
    const ir::Instruction& test = function[a];
    skips = is_negated ? Action::JumpIfDifferent : Action::JumpIfEqual;
    if (test.op != Op::Equal && test.op != Op::Less) return;
    if (test.op == Op::Equal) skips = is_negated ? Action::JumpIfEqual : Action::JumpIfDifferent;
    if (test.op == Op::Less) skips = is_negated ? Action::JumpIfLess : Action::JumpIfAtLeast;
    a = test.operands[0];
    b = test.operands[1];
  }

  ir::Value a;
  /// With none, it is 0.
  ir::Value b;
  Action skips;
};

/// How often each value is read, with at least 1 for whatever has to run anyway.
std::vector<int32_t> count_uses(const ir::Function& function) {
  std::vector<int32_t> uses(function.code.size());
  for (int32_t at = function.size() - 1; at >= 0; --at) {
    const ir::Instruction& instruction = function.code[at];
    if (!ir::is_pure(instruction.op)) uses[at] = std::max(uses[at], 1);
    if (instruction.op == Op::If) {
      const Comparison comparison(function, instruction.operands[0]);
      ++uses[comparison.a.index];
      if (comparison.b) ++uses[comparison.b.index];
    } else if (uses[at] > 0) {
      for (const ir::Value operand : instruction.operands) ++uses[operand.index];
    }
  }
  return uses;
}

}  // namespace

class Translator {
 public:
  explicit Translator(Bytecode& bytecode)
      : out_(bytecode), program_(*bytecode.program_), code_(bytecode.code_) {}

  int32_t translate(const ir::Function& function) {
    function_ = &function;
    uses_ = count_uses(function);
    registers_.assign(function.code.size(), Bytecode::kZeroRegister);
    Bytecode::Entry& entry = out_.entries_[&function] = {here(), {}};
    translate_range(0, function.size());
    if (function.size() > 0 && function.code.back().op == Op::Result)
      entry.results = operands_of(function.code.back());
    code_.push_back({Action::Return});
    return entry.start;
  }

 private:
  int32_t here() const { return static_cast<int32_t>(code_.size()); }
  int32_t new_register(int32_t initial = 0) { return ir::append(out_.registers_, initial); }

  int32_t add_data(const std::vector<int32_t>& values) {
    const auto start = static_cast<int32_t>(out_.data_.size());
    out_.data_.insert(out_.data_.end(), values.begin(), values.end());
    return start;
  }

  /// A column or the totals of some dice, which many instructions can share.
  int32_t shared_data(const std::vector<int32_t>& values) {
    const auto [known, is_new] = shared_.try_emplace(&values);
    if (is_new) known->second = add_data(values);
    return known->second;
  }

  std::vector<int32_t> operands_of(const ir::Instruction& instruction) const {
    std::vector<int32_t> operands;
    operands.reserve(instruction.operands.size());
    for (const ir::Value operand : instruction.operands)
      operands.push_back(registers_[operand.index]);
    return operands;
  }

  void translate_range(int32_t from, int32_t to) {
    // Conditions can be nested too deeply to recurse into, as loops cannot.
    struct OpenIf {
      int32_t end;
      int32_t jump;
    };
    std::vector<OpenIf> open_ifs;
    for (int32_t at = from; at < to; ++at) {
      const ir::Instruction& instruction = function_->code[at];
      if (!open_ifs.empty() && open_ifs.back().end == at) {
        code_[open_ifs.back().jump].c = here();
        open_ifs.pop_back();
        continue;
      }
      if (uses_[at] == 0 || instruction.op == Op::Result) continue;
      std::vector<int32_t> operands = operands_of(instruction);
      operands.resize(3);
      if (instruction.op == Op::Turn) {
        registers_[at] = Bytecode::kTurnRegister;
      } else if (instruction.op == Op::Check && instruction.detail == ir::kProven) {
        registers_[at] = operands[0];
      } else if (instruction.op == Op::Constant) {
        registers_[at] = new_register(instruction.subject);
      } else if (instruction.op == Op::If) {
        open_ifs.push_back({instruction.end, jump_past(at)});
      } else {
        if (ir::yields_value(instruction.op)) registers_[at] = new_register();
        const Code code{Action::Copy, registers_[at], operands[0], operands[1], operands[2], 0,
                        &instruction};
        if (ir::opens_block(instruction.op)) {
          translate_loop(at, code);
        } else {
          code_.push_back(resolved(code));
        }
      }
      if (ir::opens_block(instruction.op) && instruction.op != Op::If) at = instruction.end;
    }
  }

  /// Gives the place of the jump over an `If`, which lacks its target.
  int32_t jump_past(int32_t at) {
    const Comparison test(*function_, function_->code[at].operands[0]);
    Code jump{test.skips, 0, registers_[test.a.index],
              test.b ? registers_[test.b.index] : Bytecode::kZeroRegister};
    const bool follows_its_load = !code_.empty() && code_.back().source == &(*function_)[test.a] &&
                                  code_.back().action == Action::Load && uses_[test.a.index] == 1;
    if (follows_its_load &&
        (test.skips == Action::JumpIfEqual || test.skips == Action::JumpIfDifferent)) {
      jump.action =
          test.skips == Action::JumpIfEqual ? Action::JumpIfSlotEqual : Action::JumpIfSlotDifferent;
      jump.a = code_.back().a;
      jump.base = code_.back().base;
      code_.pop_back();
    }
    return ir::append(code_, jump);
  }

  void translate_loop(int32_t at, Code opener) {
    const ir::Instruction& loop = function_->code[at];
    opener.action = loop.op == Op::Each ? Action::StartEach : Action::StartRepeat;
    if (loop.op == Op::Each) {
      ir::Membership membership(program_, *function_, loop);
      const int32_t members = add_data(membership.members);
      for (int32_t& start : membership.starts) start += members;
      opener.base = add_data(membership.starts);
      opener.b = new_register();
      new_register();
    }
    const int32_t place = ir::append(code_, opener);
    translate_range(at + 1, loop.end);
    code_[place].c = here();

    Code closer = opener;
    closer.action = loop.op == Op::Each ? Action::NextMember : Action::NextTime;
    closer.c = place + 1;
    // Most loops pass over most of their members, after one look at a field of each.
    if (const Code& first = code_[std::min(place + 1, here() - 1)];
        loop.op == Op::Each && first.action == Action::JumpIfSlotDifferent &&
        first.a == opener.result && first.b != opener.result && first.c == here()) {
      closer = {Action::NextMatch, opener.result, first.b, opener.b, place + 2, first.base};
    }
    code_.push_back(closer);
  }

  Code resolved(Code code) {
    const ir::Instruction& instruction = *code.source;
    const auto as = [&](Action action, int32_t base = 0) {
      code.action = action;
      code.base = base;
      return code;
    };
    const auto first_slot = [&] { return out_.layout_.first_slot[instruction.subject]; };
    switch (instruction.op) {
      case Op::Parameter: return as(Action::Parameter, instruction.subject);
      case Op::Add: return as(Action::Add);
      case Op::Subtract: return as(Action::Subtract);
      case Op::Equal: return as(Action::Equal);
      case Op::Less: return as(Action::Less);
      case Op::Not: return as(Action::Not);
      case Op::Select: return as(Action::Select);
      case Op::Lookup:
        return as(Action::Lookup, shared_data(program_.columns[instruction.subject].values));
      case Op::Total:
        return as(Action::Lookup, shared_data(program_.dice[instruction.subject].totals()));
      case Op::Band: return tabulated(as(Action::Band));
      case Op::Face: return as(Action::Face);
      case Op::Load: return as(Action::Load, first_slot());
      case Op::Store: return as(Action::Store, first_slot());
      case Op::Local: return {Action::Copy, code.result, new_register(instruction.subject)};
      case Op::Get: return code;
      case Op::Set: return {Action::Copy, code.a, code.b};
      case Op::Fold:
        code.result = code.a;
        return as(static_cast<Op>(instruction.detail) == Op::Add ? Action::Add : Action::Evaluate,
                  instruction.detail);
      case Op::Roll:
        code.b = program_.dice[instruction.subject].throws();
        code.c = static_cast<int32_t>(program_.dice[instruction.subject].words_per_throw());
        return as(Action::Roll);
      case Op::Draw: return as(Action::Draw, first_slot());
      case Op::Hits: throw ir::InternalError("only the solver counts hits");
      case Op::Choose: return as(Action::Choose);
      case Op::Check: return as(Action::Check);
      case Op::Say:
        code.c = static_cast<int32_t>(instruction.operands.size());
        return as(Action::Say, add_data(operands_of(instruction)));
      case Op::Multiply:
      case Op::Divide:
      case Op::Minimum:
      case Op::Maximum:
      case Op::And:
      case Op::Or: return as(Action::Evaluate, static_cast<int32_t>(instruction.op));
      // These become registers and jumps, or nothing at all.
      case Op::Nothing:
      case Op::Constant:
      case Op::Turn:
      case Op::Result:
      case Op::If:
      case Op::Each:
      case Op::Repeat:
      case Op::End: break;
    }
    throw ir::InternalError("this operation has no code of its own");
  }

  Code tabulated(Code band) {
    const ir::Bands& bands = program_.bands[band.source->subject];
    const ir::Range values = (*function_)[band.source->operands[1]].range;
    if (values.may_be_none() || values.width() * std::ssize(bands.rows) > kMostTabulated)
      return band;
    std::vector<int32_t> table;
    for (int32_t row = 0; row < std::ssize(bands.rows); ++row) {
      for (int64_t value = values.low; value <= values.high; ++value)
        table.push_back(bands.result(row, value));
    }
    return {Action::LookupInRow,
            band.result,
            band.a,
            band.b,
            static_cast<int32_t>(values.width()),
            add_data(table) - values.low};
  }

  Bytecode& out_;
  const ir::Program& program_;
  std::vector<Code>& code_;
  std::map<const std::vector<int32_t>*, int32_t> shared_;
  const ir::Function* function_ = nullptr;
  std::vector<int32_t> uses_;
  /// For each of the function's values.
  std::vector<int32_t> registers_;
};

struct Bytecode::ForGroups {
  std::mutex making;
  std::optional<lockstep::GroupCode> code;
};

const lockstep::GroupCode& Bytecode::for_groups() const {
  const std::scoped_lock lock(for_groups_->making);
  return for_groups_->code ? *for_groups_->code : for_groups_->code.emplace(*program_);
}

Bytecode::Bytecode(const ir::Program& program)
    : program_(&program),
      layout_(program),
      registers_{0, 0},
      for_groups_(std::make_shared<ForGroups>()) {
  Translator translator(*this);
  for (const ir::Function* function : program.sequence())
    sequence_.push_back(translator.translate(*function));
  for (const ir::Measure& measure : program.measures) translator.translate(measure.function);
  for (const ir::Entry& callable : program.entries) translator.translate(callable.function);
}

}  // namespace muster
