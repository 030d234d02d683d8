// From the IR to a `GroupCode`.
#include <algorithm>
#include <map>
#include <utility>

#include "runtime/ir/layout.h"
#include "runtime/lockstep/code.h"
#include "runtime/lockstep/liveness.h"
#include "runtime/lockstep/tables.h"
#include "runtime/passes/batch_functions.h"
#include "runtime/passes/varying.h"

namespace muster::lockstep {
namespace {

using ir::Op;

/// How a value is kept.
struct Held {
  enum class Form : uint8_t { Constant, Shared, Row };

  Form form = Form::Constant;
  /// Whether its row has words, or would need them.
  bool is_wide = false;
  int32_t in_register = 0;
};

Place new_rows(GroupCode& code, bool is_wide, int32_t count) {
  int32_t& rows = is_wide ? code.word_rows : code.byte_rows;
  return {is_wide, std::exchange(rows, rows + count)};
}

struct OpenIf {
  int32_t end;
  /// The place of the code that passes over it.
  int32_t skip;
};

class Translator {
 public:
  explicit Translator(GroupCode& code) : out_(code), program_(*code.program), tables_(code) {}

  void translate(const ir::Function& function) {
    function_ = &function;
    varying_ = ir::find_varying(function);
    const Liveness liveness(program_, function, varying_);
    liveness_ = &liveness;
    held_.assign(function.code.size(), {});
    out_.starts.push_back(here());
    translate_range(0, function.size());
    emit({.action = Action::Return});
  }

 private:
  int32_t here() const { return static_cast<int32_t>(out_.codes.size()); }
  int32_t new_register(int32_t initial = 0) { return ir::append(out_.registers, initial); }
  const Held& held(ir::Value value) const { return held_[value.index]; }
  int32_t shared(ir::Value value) const { return held(value).in_register; }

  int32_t emit(Code code) {
    code.depth = depth_;
    return ir::append(out_.codes, code);
  }

  Held constant(int32_t value) {
    const auto [known, is_new] = constant_registers_.try_emplace(value);
    if (is_new) known->second = new_register(value);
    return {Held::Form::Constant, !fits_a_byte(ir::Range::exactly(value)), known->second};
  }

  /// The register of `a + b`.
  int32_t shared_sum(const Held& a, int32_t b) {
    if (a.form == Held::Form::Constant)
      return constant(out_.registers[a.in_register] + b).in_register;
    const int32_t sum = new_register();
    emit({.action = Action::Offset, .result = sum, .a = a.in_register, .base = b});
    return sum;
  }

  /// A row that is free again after that instruction. Using the same few keeps them in the cache.
  Held new_row(bool is_wide, int32_t until) {
    std::vector<int32_t>& spare = spare_rows_.at(is_wide ? 1 : 0);
    if (spare.empty()) spare.push_back(constant(new_rows(out_, is_wide, 1).first_row).in_register);
    const Held row{Held::Form::Row, is_wide, spare.back()};
    spare.pop_back();
    rows_in_use_.emplace(until, row);
    return row;
  }

  void free_rows(int32_t at) {
    while (!rows_in_use_.empty() && rows_in_use_.begin()->first <= at) {
      const Held row = rows_in_use_.extract(rows_in_use_.begin()).mapped();
      spare_rows_.at(row.is_wide ? 1 : 0).push_back(row.in_register);
    }
  }

  /// The register of a row of that width that has the value, for the instruction in hand.
  int32_t row(const Held& value, bool is_wide) {
    if (value.form == Held::Form::Row && value.is_wide == is_wide) return value.in_register;
    if (value.form == Held::Form::Constant) {
      const auto [known, is_new] = constant_rows_.try_emplace({value.in_register, is_wide});
      if (is_new) {
        out_.constants.push_back({new_rows(out_, is_wide, 1), out_.registers[value.in_register]});
        known->second = constant(out_.constants.back().place.first_row).in_register;
      }
      return known->second;
    }
    const int32_t result = new_row(is_wide, at_).in_register;
    emit({.action = value.form == Held::Form::Row ? Action::Convert : Action::Spread,
          .is_wide = is_wide,
          .is_overhead = true,
          .result = result,
          .a = value.in_register});
    return result;
  }

  /// Emits the code that makes the row of the instruction in hand, and narrows that if it can.
  void yield_row(Code code, bool gives_words) {
    const bool narrows = gives_words && fits_a_byte(function_->code[at_].range);
    held_[at_] = new_row(gives_words, narrows ? at_ : liveness_->last_read(at_));
    code.result = held_[at_].in_register;
    code.source = &function_->code[at_];
    emit(code);
    if (narrows) yield_row({.action = Action::Convert, .a = code.result}, false);
  }

  void yield_row(const Code& code) { yield_row(code, code.is_wide); }

  void yield_copy(const Held& value) {
    yield_row({.action = Action::Copy, .is_wide = value.is_wide, .a = value.in_register});
  }

  void yield_constant(int32_t value) {
    const bool is_wide = !fits_a_byte(function_->code[at_].range);
    yield_copy({Held::Form::Row, is_wide, row(constant(value), is_wide)});
  }

  void yield_shared(int32_t in_register) {
    held_[at_] = {Held::Form::Shared, !fits_a_byte(function_->code[at_].range), in_register};
  }

  void translate_range(int32_t from, int32_t to) {
    // Conditions can be nested too deeply to recurse into, as loops cannot.
    std::vector<OpenIf> open_ifs;
    for (int32_t at = from; at < to; ++at) {
      if (!open_ifs.empty() && open_ifs.back().end == at) {
        close_if(open_ifs.back());
        open_ifs.pop_back();
        continue;
      }
      if (!liveness_->is_needed(at)) continue;
      const ir::Instruction& instruction = function_->code[at];
      const Op op = instruction.op;
      at_ = at;
      if (op == Op::If) {
        open_ifs.push_back(open_if(instruction));
      } else if (ir::opens_block(op)) {
        translate_loop(instruction);
        at = instruction.end;
      } else if (op == Op::Store ||
                 varying_[ir::sets_local(op) ? instruction.operands[0].index : at]) {
        translate_rows(instruction);
      } else {
        translate_shared(instruction);
      }
      free_rows(at);
    }
  }

  static Code shared_combination(Op op, int32_t a, int32_t b) {
    return {.action = Action::Combine, .a = a, .b = b, .base = static_cast<int32_t>(op)};
  }

  void translate_shared(const ir::Instruction& instruction) {
    std::array<int32_t, 3> operands{};
    std::ranges::transform(instruction.operands, operands.begin(),
                           [&](ir::Value operand) { return shared(operand); });
    const auto [a, b, c] = operands;
    Code code{.action = Action::Evaluate, .a = a, .b = b, .c = c, .source = &instruction};
    switch (instruction.op) {
      case Op::Constant: held_[at_] = constant(instruction.subject); return;
      case Op::Turn: yield_shared(GroupCode::kTurnRegister); return;
      case Op::Choose: yield_shared(b); return;
      case Op::Check:
        if (instruction.detail != ir::kProven)
          emit({.action = Action::CheckShared, .a = a, .source = &instruction});
        yield_shared(a);
        return;
      case Op::Set: emit({.action = Action::Assign, .result = a, .a = b}); return;
      case Op::Fold:
        emit({.action = Action::Combine, .result = a, .a = a, .b = b, .base = instruction.detail});
        return;
      case Op::Local: code.a = constant(instruction.subject).in_register; [[fallthrough]];
      case Op::Get: code.action = Action::Assign; break;
      case Op::Select:
      case Op::Lookup:
      case Op::Band:
      case Op::Total:
      case Op::Face: break;
      case Op::Not: code = shared_combination(Op::Equal, a, 0); break;
      default: code = shared_combination(instruction.op, a, b);
    }
    code.result = new_register();
    emit(code);
    yield_shared(code.result);
  }

  void translate_rows(const ir::Instruction& instruction) {
    const auto operand = [&](size_t number) { return held(instruction.operands[number]); };
    switch (instruction.op) {
      case Op::Add: combine(Action::Add, operand(0), operand(1)); return;
      case Op::Subtract: combine(Action::Subtract, operand(0), operand(1)); return;
      case Op::Multiply: combine(Action::Multiply, operand(0), operand(1)); return;
      case Op::Divide: combine(Action::Divide, operand(0), operand(1)); return;
      case Op::And:
      case Op::Minimum: combine(Action::Minimum, operand(0), operand(1)); return;
      case Op::Or:
      case Op::Maximum: combine(Action::Maximum, operand(0), operand(1)); return;
      case Op::Not: combine(Action::Subtract, constant(1), operand(0)); return;
      case Op::Equal: yield_row(on_both(Action::Equal, operand(0), operand(1)), false); return;
      case Op::Less: yield_row(on_both(Action::Less, operand(0), operand(1)), false); return;
      case Op::Select: blend(operand(0), operand(1), operand(2)); return;
      case Op::Lookup:
      case Op::Total:
      case Op::Face: look_up(instruction, operand(0)); return;
      case Op::Band: band(instruction); return;
      case Op::Load: load(instruction); return;
      case Op::Store: store(instruction, operand(1)); return;
      case Op::Local: yield_constant(instruction.subject); return;
      case Op::Get: read(operand(0)); return;
      case Op::Set: change(Action::Put, operand(0), operand(1)); return;
      case Op::Fold: change(fold_of(instruction), operand(0), operand(1)); return;
      case Op::Roll: roll(instruction); return;
      case Op::Draw: draw(instruction); return;
      case Op::Choose: held_[at_] = operand(1); return;
      case Op::Check: check(instruction, operand(0)); return;
      // No batch has the first two, and the rest are shared, open blocks or do nothing.
      case Op::Parameter:
      case Op::Hits:
      case Op::Nothing:
      case Op::Constant:
      case Op::Turn:
      case Op::Say:
      case Op::Result:
      case Op::If:
      case Op::Each:
      case Op::Repeat:
      case Op::End: break;
    }
    throw ir::InternalError("this operation has no code for rows");
  }

  Code on_both(Action action, const Held& a, const Held& b, bool needs_words = false) {
    const bool is_wide = needs_words || a.is_wide || b.is_wide;
    return {.action = action, .is_wide = is_wide, .a = row(a, is_wide), .b = row(b, is_wide)};
  }

  void combine(Action action, const Held& a, const Held& b) {
    yield_row(on_both(action, a, b, !fits_a_byte(function_->code[at_].range)));
  }

  void blend(const Held& condition, const Held& if_so, const Held& if_not) {
    Code code = on_both(Action::Blend, if_so, if_not);
    code.c = std::exchange(code.b, code.a);
    code.a = row(condition, false);
    yield_row(code);
  }

  void look_up(const ir::Instruction& instruction, const Held& index) {
    if (instruction.op == Op::Total) {
      const std::vector<int32_t>& totals = program_.dice[instruction.subject].totals();
      const auto is_uneven = [](int32_t total, int32_t next) { return next != total + 1; };
      if (std::ranges::adjacent_find(totals, is_uneven) == totals.end()) {
        combine(Action::Add, index, constant(totals.front()));
        return;
      }
    }
    const Tables::Table table = tables_.of(instruction);
    yield_row({.action = Action::Lookup,
               .is_wide = table.is_wide,
               .reads_wide = index.is_wide,
               .a = row(index, index.is_wide),
               .base = table.start});
  }

  void band(const ir::Instruction& instruction) {
    const ir::Instruction* total = total_under(program_, *function_, instruction);
    const Held& which = held(instruction.operands[0]);
    const ir::Value value = total == nullptr ? instruction.operands[1] : total->operands[0];
    const ir::Range values = total == nullptr
                                 ? (*function_)[value].range
                                 : ir::Range::indices(program_.dice[total->subject].throws());
    if (!can_tabulate(program_.bands[instruction.subject], values)) {
      yield_row(on_both(Action::Band, which, held(value), true));
      return;
    }
    const Tables::Table table = tables_.of_bands(instruction.subject, values,
                                                 total == nullptr ? ir::kNoId : total->subject);
    Code code = on_both(Action::LookupInRow, which, held(value));
    code.reads_wide = std::exchange(code.is_wide, table.is_wide);
    code.base = table.start - values.low;
    code.length = static_cast<int32_t>(values.width());
    yield_row(code);
  }

  /// With the variable's first row in `b`, and the games' own indices in `a`.
  Code by_own_index(Action action, const ir::Instruction& access) {
    const Place place = out_.variables[access.subject];
    const Held& index = held(access.operands[0]);
    const ir::Range indices = (*function_)[access.operands[0]].range;
    return {.action = action,
            .is_wide = place.is_wide,
            .reads_wide = index.is_wide,
            .a = index.in_register,
            .b = constant(place.first_row).in_register,
            .base = indices.low,
            .length = static_cast<int32_t>(indices.width())};
  }

  bool has_own_index(const ir::Instruction& access) const {
    return held(access.operands[0]).form == Held::Form::Row;
  }

  Held slot_of(const ir::Instruction& access) {
    const Place place = out_.variables[access.subject];
    return {Held::Form::Row, place.is_wide, shared_sum(held(access.operands[0]), place.first_row)};
  }

  void read(const Held& source) {
    if (liveness_->outlives_its_source(at_)) {
      yield_copy(source);
    } else {
      held_[at_] = source;
    }
  }

  void load(const ir::Instruction& instruction) {
    if (has_own_index(instruction)) {
      yield_row(by_own_index(Action::Gather, instruction));
    } else {
      read(slot_of(instruction));
    }
  }

  void store(const ir::Instruction& instruction, const Held& value) {
    if (!has_own_index(instruction)) {
      change(Action::Put, slot_of(instruction), value);
      return;
    }
    Code code = by_own_index(Action::Scatter, instruction);
    code.c = row(value, code.is_wide);
    emit(code);
  }

  static Action fold_of(const ir::Instruction& fold) {
    const auto op = static_cast<Op>(fold.detail);
    if (op == Op::Add) return Action::FoldSum;
    return op == Op::Minimum ? Action::FoldMinimum : Action::FoldMaximum;
  }

  void change(Action action, const Held& changed, const Held& value) {
    emit({.action = action,
          .is_wide = changed.is_wide,
          .result = changed.in_register,
          .a = row(value, changed.is_wide)});
  }

  void roll(const ir::Instruction& instruction) {
    if (program_.dice[instruction.subject].throws() == 1) {
      yield_constant(0);
      return;
    }
    out_.uses_stream.at(static_cast<size_t>(instruction.stream)) = true;
    yield_row({.action = Action::Roll, .is_wide = !fits_a_byte(instruction.range)});
  }

  void draw(const ir::Instruction& instruction) {
    out_.uses_stream.at(static_cast<size_t>(instruction.stream)) = true;
    const int32_t heaviest = std::max(program_.variables[instruction.subject].range.high, 1);
    const bool has_wide_weights = out_.variables[instruction.subject].is_wide;
    if (has_own_index(instruction)) {
      yield_row(by_own_index(Action::DrawFromOwn, instruction), true);
      return;
    }
    yield_row({.action = Action::Draw,
               .is_wide = has_wide_weights || !fits_a_byte({0, heaviest * instruction.detail}),
               .reads_wide = has_wide_weights,
               .b = slot_of(instruction).in_register});
  }

  void check(const ir::Instruction& instruction, const Held& value) {
    if (instruction.detail != ir::kProven) {
      emit({.action = value.form == Held::Form::Row ? Action::Check : Action::CheckShared,
            .is_wide = value.is_wide,
            .a = value.in_register,
            .source = &instruction});
    }
    if (value.form == Held::Form::Row && value.is_wide && fits_a_byte(instruction.range)) {
      yield_row({.action = Action::Convert, .a = value.in_register}, false);
    } else {
      held_[at_] = value;
    }
  }

  OpenIf open_if(const ir::Instruction& opener) {
    return {opener.end, varying_[opener.end] ? select(test_of(opener))
                                             : emit({.action = Action::JumpIfZero,
                                                     .a = shared(opener.operands[0])})};
  }

  void close_if(const OpenIf& block) {
    if (varying_[block.end]) --depth_;
    out_.codes[block.skip].target = here();
    free_rows(block.end);
  }

  void translate_loop(const ir::Instruction& opener) {
    const bool selects = varying_[opener.end];
    if (opener.op == Op::Each) {
      if (selects) {
        each_of_every_owner(opener);
      } else {
        each(opener, opener.operands.empty() ? 0 : shared(opener.operands[0]));
      }
    } else {
      repeat(opener, selects);
    }
  }

  void translate_body(const ir::Instruction& opener) {
    free_rows(at_);
    translate_range(at_ + 1, opener.end);
  }

  Code test_of(const ir::Instruction& opener) {
    const Test test(*function_, opener.operands[0]);
    Code code = on_both(test.is_less ? Action::SelectLess : Action::SelectEqual, held(test.a),
                        test.b ? held(test.b) : constant(0));
    code.base = test.is_negated ? 1 : 0;
    return code;
  }

  /// Goes one level deeper, and gives the place of the code, which lacks its target.
  int32_t select(const Code& test) {
    const int32_t place = emit(test);
    out_.deepest = std::max(out_.deepest, ++depth_);
    return place;
  }

  int32_t select_for_loop(Action action, const Held& counter, const Held& own) {
    Code test = on_both(action, counter, own);
    test.is_overhead = true;
    return select(test);
  }

  /// A loop is entered at its last code.
  template <class Body>
  void loop(Code closer, const Body& body) {
    const int32_t entry = emit({.action = Action::Jump});
    body();
    closer.target = entry + 1;
    const int32_t end = emit(closer);
    out_.codes[entry].target = end;
  }

  /// A register that is one short of the first number.
  int32_t new_counter() {
    const int32_t counter = new_register();
    emit({.action = Action::Assign, .result = counter, .a = constant(-1).in_register});
    return counter;
  }

  void repeat(const ir::Instruction& opener, bool selects) {
    const ir::Value count = opener.operands[0];
    const Code closer{
        .action = Action::NextTime,
        .result = new_counter(),
        .a = selects ? constant((*function_)[count].range.high).in_register : shared(count)};
    yield_shared(closer.result);
    if (!selects) {
      loop(closer, [&] { translate_body(opener); });
      return;
    }
    int32_t skip = 0;
    loop(closer, [&] {
      skip = select_for_loop(Action::SelectLess, held_[at_], held(count));
      translate_body(opener);
      --depth_;
    });
    // Once no game has another time to go, none will.
    out_.codes[skip].target = here();
  }

  void each(const ir::Instruction& opener, int32_t owner_register) {
    ir::Membership membership(program_, *function_, opener);
    const int32_t first = tables_.add_words(membership.members);
    for (int32_t& start : membership.starts) start += first;
    const Code closer{.action = Action::NextMember,
                      .result = new_register(),
                      .a = new_register(),
                      .b = new_register()};
    emit({.action = Action::StartEach,
          .result = closer.a,
          .a = owner_register,
          .b = closer.b,
          .base = tables_.add_words(membership.starts)});
    yield_shared(closer.result);
    loop(closer, [&] { translate_body(opener); });
  }

  /// Where the games have different owners, it takes the games of one owner at a time.
  void each_of_every_owner(const ir::Instruction& opener) {
    const Held owners = held(opener.operands[0]);
    const Code closer{.action = Action::NextOwner,
                      .is_wide = owners.is_wide,
                      .is_overhead = true,
                      .result = new_counter(),
                      .a = row(owners, owners.is_wide)};
    loop(closer, [&] {
      const Held owner{Held::Form::Shared, owners.is_wide, closer.result};
      const int32_t skip = select_for_loop(Action::SelectEqual, owner, owners);
      each(opener, closer.result);
      --depth_;
      out_.codes[skip].target = here();
    });
  }

  GroupCode& out_;
  const ir::Program& program_;
  Tables tables_;
  std::map<int32_t, int32_t> constant_registers_;
  std::map<std::pair<int32_t, bool>, int32_t> constant_rows_;
  /// Those of bytes, and those of words.
  std::array<std::vector<int32_t>, 2> spare_rows_;
  /// By the last instruction that needs them.
  std::multimap<int32_t, Held> rows_in_use_;

  const ir::Function* function_ = nullptr;
  std::vector<bool> varying_;
  const Liveness* liveness_ = nullptr;
  /// For each of the function's values.
  std::vector<Held> held_;
  int32_t at_ = 0;
  int32_t depth_ = 0;
};

}  // namespace

GroupCode::GroupCode(const ir::Program& prepared) : program(&prepared) {
  for (const ir::Variable& variable : prepared.variables)
    variables.push_back(new_rows(*this, !fits_a_byte(variable.range), variable.size()));
  Translator translator(*this);
  for (const ir::Function* function : ir::batch_functions(prepared))
    translator.translate(*function);
}

}  // namespace muster::lockstep
