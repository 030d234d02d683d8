#include "runtime/solver/machine.h"

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <tuple>
#include <utility>

#include "runtime/pools/loops.h"
#include "runtime/solver/sink_deals.h"
#include "runtime/solver/slice.h"

namespace muster::solver {

using ir::Op;
using Timing = ir::Measure::Timing;

namespace {

/// 64 MB, and as much again in the machine's key.
constexpr size_t kMostTableCells = size_t{1} << 24U;
constexpr uint64_t kStepsToFindCell = 20;
constexpr size_t kFewestInCrowd = 3;
constexpr int32_t kLongestWithoutCopy = 24;

}  // namespace

class Assembler {
 public:
  Assembler(Machine& machine, const ir::Program& program, const ir::SlotLayout& layout,
            const Question& question, Effort& effort)
      : machine_(&machine),
        program_(&program),
        layout_(&layout),
        question_(&question),
        effort_(&effort) {
    for (const auto* observer : {&question.measure, &question.given}) {
      if (*observer) observers_.push_back({&**observer, new_cell(ir::kNone)});
    }
    for (const ir::Function& part : question.parts) {
      can_fault_ |= std::ranges::count(part.code, Op::Check, &ir::Instruction::op) > 0;
    }
  }

  void assemble() {
    const auto& parts = question_->parts;
    add_part(0);
    // With no way back to the start of the turn, less is live in it.
    const bool is_one_turn = program_->turns == 1 && question_->wants_only_odds;
    const int32_t to_first_turn = is_one_turn
                                      ? emit({.action = Action::NextTurn, .target = here() + 1})
                                      : emit({.action = Action::JumpUnless, .a = constant(0)});
    const int32_t turn_start = here();
    std::vector<int32_t> to_finish;
    const auto leave_if_over = [&] {
      to_finish.push_back(emit({.action = Action::JumpIf, .a = slot_cell(program_->over, 0)}));
    };
    if (program_->over != ir::kNoId) leave_if_over();
    bool may_have_changed = true;
    for (size_t place = 1; place + 1 < parts.size(); ++place) {
      add_part(place);
      may_have_changed |= !parts[place].code.empty();
      if (!program_->steps[place - 1].assumed && std::exchange(may_have_changed, false)) {
        judge(Timing::FirstTurnWhen);
      }
      if (program_->over != ir::kNoId && !parts[place].code.empty()) leave_if_over();
    }
    int32_t to_next_turn = ir::kNoId;
    if (!is_one_turn) {
      to_finish.push_back(
          emit({.action = Action::JumpIf,
                .a = compute(Op::Equal, Machine::kTurn, constant(program_->turns))}));
      judge(Timing::EachTurn);
      to_next_turn = emit({.action = Action::JumpUnless, .a = constant(0)});
    }

    for (const int32_t jump : to_finish) land(jump);
    add_part(parts.size() - 1);
    for (const Timing timing : {Timing::FirstTurnWhen, Timing::EachTurn, Timing::AtEnd}) {
      judge(timing);
    }
    conclude();
    if (!is_one_turn) {
      // This comes last, so that every game has finished the turn before any starts the next.
      land(to_first_turn);
      land(to_next_turn);
      emit({.action = Action::NextTurn, .target = turn_start});
    }
    // A station among entities that can be swapped has to stay in its place.
    if (question_->symmetry.kind != ir::kNoId) return;
    for (const std::vector<int32_t>& bounds : std::views::reverse(deals_)) {
      effort_->spend(machine_->code.size() * kStepsToFindCell);
      sink_deal(machine_->code, bounds);
    }
  }

 private:
  using Action = Machine::Action;
  using Code = Machine::Code;

  struct Observing {
    const Question::Observer* observer;
    int32_t cell;
  };

  int32_t here() const { return static_cast<int32_t>(machine_->code.size()); }
  int32_t emit(Code code) { return ir::append(machine_->code, std::move(code)); }
  void land(int32_t jump) { machine_->code[jump].target = here(); }
  int32_t new_cell(int32_t initial = 0) { return ir::append(machine_->initial, initial); }
  void copy(int32_t into, int32_t from) {
    emit({.action = Action::Copy, .result = into, .a = from});
  }

  int32_t compute(Op op, int32_t a, int32_t b) {
    const int32_t result = new_cell();
    emit({.op = op, .result = result, .a = a, .b = b});
    return result;
  }

  int32_t constant(int32_t number) {
    const auto [entry, is_new] = constants_.try_emplace(number);
    if (is_new) constant_cells_.insert(entry->second = new_cell(number));
    return entry->second;
  }

  int32_t slot_cell(int32_t variable, int32_t index) {
    const int32_t slot = layout_->first_slot[variable] + index;
    const auto [entry, is_new] = machine_->slot_cells.try_emplace(slot);
    if (!is_new) return entry->second;
    entry->second = new_cell(starting_value(variable, index));
    if (is_swappable(variable)) {
      auto& [entity_class, cells] = machine_->entity_cells_[index];
      entity_class = question_->symmetry.classes[index];
      cells[variable] = entry->second;
    }
    return entry->second;
  }

  /// Null unless the variable is a pile in which types have been merged.
  const std::vector<int32_t>* merged_types(int32_t variable) const {
    const auto merged = question_->merged_cards.find(program_->variables[variable].deck);
    return merged == question_->merged_cards.end() ? nullptr : &merged->second;
  }

  int32_t starting_value(int32_t variable, int32_t index) const {
    const std::vector<int32_t>& initial = program_->variables[variable].initial;
    const std::vector<int32_t>* types = merged_types(variable);
    if (types == nullptr) return initial[index];
    const int32_t own = index % program_->variables[variable].width;
    int32_t cards = 0;
    for (int32_t type = own; type < std::ssize(*types); ++type) {
      if ((*types)[type] == own) cards += initial[index - own + type];
    }
    return cards;
  }

  bool is_swappable(int32_t variable) const {
    return question_->symmetry.kind != ir::kNoId &&
           program_->variables[variable].kind == question_->symmetry.kind;
  }

  void add_part(size_t place) {
    add_function(question_->parts[place]);
    if (std::ranges::count(question_->noting_places, place) == 0) return;
    Code note{.action = Action::Note, .result = Machine::kHistory, .a = Machine::kHistory};
    for (const int32_t slot : question_->shared_slots) {
      const int32_t variable = variable_of(*layout_, slot);
      note.table.push_back(slot_cell(variable, slot - layout_->first_slot[variable]));
    }
    emit(note);
  }

  /// Without a `given`, a value is counted as soon as it is known, and need not be carried along.
  void judge(Timing timing) {
    const bool counts_at_once = !question_->given;
    for (const auto& [observer, cell] : observers_) {
      if (observer->timing != timing) continue;
      std::vector<int32_t> skips;
      if (timing == Timing::FirstTurnWhen) {
        skips.push_back(emit(
            {.action = Action::JumpUnless, .a = compute(Op::Equal, cell, constant(ir::kNone))}));
      }
      if (timing == Timing::EachTurn && !counts_at_once) {
        skips.push_back(emit({.action = Action::JumpUnless,
                              .a = compute(Op::Equal, Machine::kTurn, constant(question_->turn))}));
      }
      const int32_t value = add_function(observer->function);
      if (timing == Timing::FirstTurnWhen) {
        skips.push_back(emit({.action = Action::JumpUnless, .a = value}));
        copy(cell,
             counts_at_once || cell != observers_.front().cell ? constant(1) : Machine::kTurn);
      } else if (!counts_at_once) {
        copy(cell, value);
      }
      if (counts_at_once) {
        emit({.action = Action::Observe,
              .a = timing == Timing::FirstTurnWhen ? Machine::kTurn : value,
              .c = constant(timing == Timing::EachTurn ? 1 : 0)});
      }
      if (counts_at_once && timing == Timing::FirstTurnWhen && !can_fault_) {
        emit({.action = Action::Stop});
      }
      for (const int32_t skip : skips) land(skip);
    }
  }

  /// A measure of each turn also counts, for turn 0, the turn on which the game ended.
  void conclude() {
    std::optional<int32_t> skip;
    if (question_->measure) {
      int32_t value = observers_.front().cell;
      if (question_->given) {
        skip = emit({.action = Action::JumpUnless,
                     .a = compute(Op::Less, constant(0), observers_.back().cell)});
      } else if (question_->measure->timing == Timing::EachTurn) {
        value = Machine::kTurn;
      } else {
        skip = emit({.action = Action::JumpUnless,
                     .a = question_->measure->timing == Timing::AtEnd
                              ? constant(0)
                              : compute(Op::Equal, value, constant(ir::kNone))});
      }
      emit({.action = Action::Observe, .a = value, .c = constant(0)});
    }
    if (skip) land(*skip);
    emit({.action = Action::Stop});
  }

  /// Gives the cell of its result.
  int32_t add_function(const ir::Function& function) {
    function_ = &function;
    index_values_ = std::make_unique<IndexValues>(*program_, function);
    cells_.assign(function.code.size(), Machine::kUnused);
    uses_.assign(function.code.size(), {});
    for (int32_t at = 0; at < function.size(); ++at) {
      for (const ir::Value operand : function.code[at].operands) uses_[operand.index].push_back(at);
    }
    add_range(0, function.size());
    return function.code.empty() || function.code.back().op != Op::Result
               ? Machine::kUnused
               : operand(function.code.back(), 0);
  }

  int32_t operand(const ir::Instruction& instruction, size_t number) {
    if (number >= instruction.operands.size()) return Machine::kUnused;
    const ir::Instruction& source = (*function_)[instruction.operands[number]];
    if (source.op == Op::Turn) return Machine::kTurn;
    return source.op == Op::Constant ? constant(source.subject)
                                     : cells_[instruction.operands[number].index];
  }

  void add_range(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      const ir::Instruction& instruction = function_->code[at];
      if (instruction.op == Op::Each) {
        at = add_loop(at, to);
      } else if (instruction.op == Op::If) {
        const bool is_negated = only_turns_a_test(instruction.operands[0].index);
        const int32_t skip = emit(
            {.action = is_negated ? Action::JumpIf : Action::JumpUnless,
             .a = operand(is_negated ? (*function_)[instruction.operands[0]] : instruction, 0)});
        add_range(at + 1, instruction.end);
        land(skip);
        at = instruction.end;
      } else if (instruction.op == Op::Repeat) {
        add_repeat(at);
        at = instruction.end;
      } else {
        add_instruction(at);
      }
    }
  }

  void add_repeat(int32_t at) {
    const ir::Instruction& repeat = function_->code[at];
    if (const auto folds = folds_of_like_rolls(*function_, at); folds && !folds->empty()) {
      std::map<int32_t, Op> sums;
      for (const auto& [local, fold] : *folds) sums[cells_[local.index]] = fold;
      const int32_t start = here();
      add_range(at + 1, repeat.end);
      Code sum = machine_->cut_term(start, sums, constant_cells_, *effort_);
      sum.a = operand(repeat, 0);
      sum.in_turn_of = in_turn_of_;
      sum.loop = loop_;
      emit(std::move(sum));
      return;
    }
    const int32_t counter = cells_[at] = new_cell();
    copy(counter, constant(0));
    const int32_t head = here();
    const int32_t leave =
        emit({.action = Action::JumpUnless, .a = compute(Op::Less, counter, operand(repeat, 0))});
    add_range(at + 1, repeat.end);
    emit({.op = Op::Add, .result = counter, .a = counter, .b = constant(1)});
    emit({.action = Action::JumpUnless, .a = constant(0), .target = head});
    land(leave);
  }

  /// Where order is of no account, a class is finished before the next is begun, which keeps the
  /// games that are halfway through far fewer. The large ones go first, while there are fewest.
  int32_t add_loop(int32_t first, int32_t to) {
    const auto& code = function_->code;
    std::vector<int32_t> turns;
    for (int32_t at = first;
         at < to && code[at].op == Op::Each && code[at].detail == code[first].detail;
         at = code[at].end + 1) {
      turns.push_back(at);
    }
    const int32_t last = code[turns.back()].end;
    if (code[first].subject == kPartOfDeal) {
      std::vector<int32_t>& bounds = deals_.emplace_back(1, here());
      for (const int32_t at : turns) {
        add_range(at + 1, code[at].end);
        bounds.push_back(here());
      }
      return last;
    }
    const bool swaps = code[first].subject == question_->symmetry.kind;
    if (swaps) {
      std::map<int32_t, int32_t> sizes;
      for (const int32_t at : turns) ++sizes[question_->symmetry.classes[code[at].range.low]];
      std::ranges::sort(turns, {}, [&](int32_t at) {
        const int32_t entity_class = question_->symmetry.classes[code[at].range.low];
        return std::tuple(-sizes[entity_class], entity_class, at);
      });
      std::map<int32_t, int32_t> order;
      for (const int32_t at : turns) order.emplace(code[at].range.low, order.size());
      loop_ = ir::append(machine_->loop_orders_, std::move(order));
    }
    const auto class_of = [&](int32_t at) {
      return swaps ? question_->symmetry.classes[code[at].range.low] : at;
    };
    for (auto next = turns.begin(); next != turns.end();) {
      const auto end = std::find_if(next, turns.end(),
                                    [&](int32_t at) { return class_of(at) != class_of(*next); });
      const std::span<const int32_t> alike(std::exchange(next, end), end);
      const bool is_crowd = swaps && question_->wants_only_odds && alike.size() >= kFewestInCrowd &&
                            rolls_once(alike.front());
      const int32_t crowd = is_crowd ? emit({.action = Action::Crowd}) : ir::kNoId;
      for (const int32_t at : alike) {
        if (swaps) in_turn_of_ = code[at].range.low;
        add_range(at + 1, code[at].end);
      }
      if (is_crowd) close_crowd(crowd, class_of(alike.front()));
    }
    if (swaps) in_turn_of_ = loop_ = ir::kNoId;
    return last;
  }

  bool rolls_once(int32_t turn) const {
    int32_t rolls = 0;
    for (int32_t at = turn + 1; at < function_->code[turn].end; ++at) {
      const Op op = function_->code[at].op;
      if (op == Op::Repeat || (ir::is_chance(op) && op != Op::Roll)) return false;
      rolls += op == Op::Roll ? 1 : 0;
    }
    return rolls == 1;
  }

  void close_crowd(int32_t crowd, int32_t entity_class) {
    int32_t entities = 0;
    for (Code& each : std::span(machine_->code).subspan(crowd)) {
      if (each.action != Action::Roll) continue;
      each.target = entities++;
      machine_->code[crowd].source = each.source;
    }
    land(crowd);
    machine_->crowds_[crowd] = {entity_class, entities};
  }

  /// A `Not` whose one use is the `If` that follows it.
  bool only_turns_a_test(int32_t at) const {
    return function_->code[at].op == Op::Not && uses_[at] == std::vector{at + 1} &&
           function_->code[at + 1].op == Op::If;
  }

  /// Whether what a load or a `Get` reads stays as it is for as long as the value is needed.
  bool needs_no_copy(int32_t at) const {
    const ir::Instruction& read = function_->code[at];
    int32_t last = uses_[at].empty() ? at : uses_[at].back();
    // A test that is turned round is read one place later.
    if (only_turns_a_test(last)) ++last;
    for (int32_t next = at + 1; next <= last; ++next) {
      const ir::Instruction& later = function_->code[next];
      if (later.op == Op::Repeat) last = std::max(last, later.end);
      const bool overwrites =
          read.op == Op::Get ? ir::sets_local(later.op) && later.operands[0] == read.operands[0]
                             : later.op == Op::Store && later.subject == read.subject;
      if (overwrites || later.op == Op::Each || last - at > kLongestWithoutCopy) return false;
    }
    return true;
  }

  void add_instruction(int32_t at) {
    const ir::Instruction& instruction = function_->code[at];
    const Op op = instruction.op;
    if (op == Op::Constant || op == Op::Turn || op == Op::Result || only_turns_a_test(at)) return;
    // An entity's number is left out, so that machines for different entities can be equal.
    const bool names_slot = (op == Op::Load || op == Op::Store) &&
                            (*function_)[instruction.operands[0]].op == Op::Constant;
    Code code{.op = op,
              .a = names_slot ? Machine::kUnused : operand(instruction, 0),
              .b = operand(instruction, 1),
              .c = operand(instruction, 2),
              .source = &instruction};
    if (ir::is_pure(op) && question_->wants_only_odds && follows_from_turn(code)) {
      cells_[at] = cell_for_each_turn(std::move(code));
      return;
    }
    if (ir::yields_value(op)) code.result = cells_[at] = new_cell();
    if ((op == Op::Draw && is_swappable(instruction.subject)) ||
        ((op == Op::Maximum || op == Op::Check) && machine_->pinning_cells_.contains(code.a))) {
      machine_->pinning_cells_.insert(code.result);
    }

    if (op == Op::Local || op == Op::Get) {
      code = {.action = Action::Copy,
              .result = code.result,
              .a = op == Op::Local ? constant(instruction.subject) : code.a};
    }
    if (op == Op::Set) code = {.action = Action::Copy, .result = code.a, .a = code.b};
    if (op == Op::Fold) {
      code = {
          .op = static_cast<Op>(instruction.detail), .result = code.a, .a = code.a, .b = code.b};
    }
    if (op == Op::Load || op == Op::Store || op == Op::Draw) resolve_slots(instruction, code);
    if ((op == Op::Load || op == Op::Get) && code.action == Action::Copy && needs_no_copy(at)) {
      cells_[at] = code.a;
      return;
    }
    if (op == Op::Roll) resolve_roll(at, code);
    if (op == Op::Hits) code.action = Action::Hits;
    if (op == Op::Choose) resolve_choice(instruction, code);
    if (code.is_station()) {
      code.in_turn_of = in_turn_of_;
      code.loop = loop_;
    }
    emit(std::move(code));
  }

  bool follows_from_turn(const Code& code) const {
    return std::ranges::all_of(std::array{code.a, code.b, code.c}, [&](int32_t cell) {
      return cell <= Machine::kTurn || constant_cells_.contains(cell) || turn_cells_.contains(cell);
    });
  }

  int32_t cell_for_each_turn(Code code) {
    const auto [entry, is_new] =
        of_each_turn_.try_emplace({static_cast<int32_t>(code.op), code.source->subject,
                                   code.source->detail, code.a, code.b, code.c});
    if (is_new) {
      turn_cells_.insert(code.result = entry->second = new_cell());
      machine_->for_each_turn.push_back(std::move(code));
    }
    return entry->second;
  }

  void resolve_slots(const ir::Instruction& instruction, Code& code) {
    const int32_t first = layout_->first_slot[instruction.subject];
    const std::vector<int32_t> slots = slots_touched(*layout_, *index_values_, instruction);
    if (slots.size() == 1 && instruction.op != Op::Draw) {
      const int32_t cell = slot_cell(instruction.subject, slots.front() - first);
      code = instruction.op == Op::Load
                 ? Code{.action = Action::Copy, .result = code.result, .a = cell}
                 : Code{.action = Action::Copy, .result = cell, .a = code.b};
      return;
    }
    code.action = instruction.op == Op::Load ? Action::Load : Action::Store;
    if (instruction.op == Op::Draw) code.action = Action::Draw;
    code.table.resize(std::ranges::max(slots) - first + 1, Machine::kUnused);
    effort_->spend(code.table.size() + (slots.size() * kStepsToFindCell));
    table_cells_ += code.table.size();
    if (table_cells_ > kMostTableCells) throw TooManyStates();
    const std::vector<int32_t>* types = merged_types(instruction.subject);
    const int32_t no_cards = instruction.op == Op::Store ? Machine::kUnused : constant(0);
    for (const int32_t slot : slots) {
      const int32_t type = (slot - first) % program_->variables[instruction.subject].width;
      code.table[slot - first] = types == nullptr || (*types)[type] == type
                                     ? slot_cell(instruction.subject, slot - first)
                                     : no_cards;
    }
  }

  void resolve_choice(const ir::Instruction& instruction, Code& code) {
    code.action = Action::Choose;
    const int32_t options = program_->choices[instruction.subject].options;
    if (options == ir::kNoId) return;
    for (int32_t option = 0; option < program_->variables[options].size(); ++option) {
      code.table.push_back(slot_cell(options, option));
    }
    if (is_swappable(options)) machine_->pinning_cells_.insert(code.result);
  }

  void resolve_roll(int32_t at, Code& code) {
    code.action = Action::Roll;
    const auto is_total = [&](int32_t use) { return function_->code[use].op == Op::Total; };
    code.c = constant(std::ranges::all_of(uses_[at], is_total) ? 0 : 1);
    if (uses_[at].size() != 1 || !is_total(uses_[at].front()) ||
        uses_[uses_[at].front()].size() != 1) {
      return;
    }
    const ir::Instruction& use = function_->code[uses_[uses_[at].front()].front()];
    if (use.op != Op::Band ||
        (use.operands[0].index > at && (*function_)[use.operands[0]].op != Op::Constant)) {
      return;
    }
    code.band = &use;
    code.a = operand(use, 0);
  }

  Machine* machine_;
  const ir::Program* program_;
  const ir::SlotLayout* layout_;
  const Question* question_;
  Effort* effort_;
  std::vector<Observing> observers_;
  bool can_fault_ = false;
  std::map<int32_t, int32_t> constants_;
  std::set<int32_t> constant_cells_;
  /// By what they compute.
  std::map<std::array<int32_t, 6>, int32_t> of_each_turn_;
  std::set<int32_t> turn_cells_;
  /// For each deal, where its parts start and end.
  std::vector<std::vector<int32_t>> deals_;
  std::map<int32_t, int32_t> slot_cells_;

  const ir::Function* function_ = nullptr;
  std::unique_ptr<IndexValues> index_values_;
  std::vector<int32_t> cells_;
  std::vector<std::vector<int32_t>> uses_;
  int32_t in_turn_of_ = ir::kNoId;
  int32_t loop_ = ir::kNoId;
  size_t table_cells_ = 0;
};

Machine::Machine(const ir::Program& program, const ir::SlotLayout& layout, const Question& question,
                 Effort& effort) {
  Assembler(*this, program, layout, question, effort).assemble();
  // It is the marks of a pick that are nearly always as they began.
  settles_cells_ = question.wants_only_odds && !entity_cells_.empty() &&
                   std::ranges::count(code, Action::Draw, &Code::action) > 0;
}

}  // namespace muster::solver
