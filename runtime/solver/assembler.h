#pragma once

#include <array>
#include <memory>

#include "runtime/solver/machine.h"

namespace muster::solver {

/// Writes the machine for a question.
class Assembler {
 public:
  Assembler(Machine& machine, const ir::Program& program, const ir::SlotLayout& layout,
            const Question& question, Effort& effort);
  void assemble();

 private:
  using Action = Machine::Action;
  using Timing = ir::Measure::Timing;
  using Code = Machine::Code;

  static constexpr uint64_t kStepsToFindCell = 20;

  struct Observing {
    const Question::Observer* observer;
    int32_t cell;
  };

  int32_t here() const { return static_cast<int32_t>(machine_->code.size()); }
  int32_t emit(Code code) { return ir::append(machine_->code, std::move(code)); }
  void land(int32_t jump) { machine_->code[jump].target = here(); }
  int32_t new_cell(int32_t initial = 0) { return ir::append(machine_->initial, initial); }
  void copy(int32_t into, int32_t from);
  int32_t compute(ir::Op op, int32_t a, int32_t b);
  int32_t constant(int32_t number);
  int32_t slot_cell(int32_t variable, int32_t index);

  /// Null unless the variable is a pile in which types have been merged.
  const std::vector<int32_t>* merged_types(int32_t variable) const;
  int32_t starting_value(int32_t variable, int32_t index) const;
  bool is_swappable(int32_t variable) const;
  void add_part(size_t place);

  /// Without a `given`, a value is counted as soon as it is known, and need not be carried along.
  void judge(Timing timing);

  /// A measure of each turn also counts, for turn 0, the turn on which the game ended.
  void conclude();

  // These do nothing unless the question is joint.
  void note_courses(size_t place);
  void note_change(size_t observer, size_t place);
  void judge_jointly(Timing timing);
  void conclude_jointly();

  /// Gives the cell of its result.
  int32_t add_function(const ir::Function& function);
  int32_t operand(const ir::Instruction& instruction, size_t number);
  void add_range(int32_t from, int32_t to);
  void add_repeat(int32_t at);

  /// Where order is of no account, a class is finished before the next is begun, which keeps the
  /// games that are halfway through far fewer. The large ones go first, while there are fewest.
  int32_t add_loop(int32_t first, int32_t to);
  bool rolls_once(int32_t turn) const;
  void close_crowd(int32_t crowd, int32_t entity_class);

  /// A `Not` whose one use is the `If` that follows it.
  bool only_turns_a_test(int32_t at) const;

  /// Whether what a load or a `Get` reads stays as it is for as long as the value is needed.
  bool needs_no_copy(int32_t at) const;
  void add_instruction(int32_t at);
  bool follows_from_turn(const Code& code) const;
  int32_t cell_for_each_turn(Code code);
  void resolve_slots(const ir::Instruction& instruction, Code& code);
  void resolve_choice(const ir::Instruction& instruction, Code& code);
  void resolve_roll(int32_t at, Code& code);

  Machine* machine_;
  const ir::Program* program_;
  const ir::SlotLayout* layout_;
  const Question* question_;
  Effort* effort_;
  std::vector<Observing> observers_;
  std::vector<Observing> joint_;
  /// The jumps of games that have nothing more to show.
  std::vector<int32_t> to_conclusion_;
  bool can_fault_ = false;
  std::map<int32_t, int32_t> constants_;
  std::set<int32_t> constant_cells_;
  /// By what they compute.
  std::map<std::array<int32_t, 6>, int32_t> of_each_turn_;
  std::set<int32_t> turn_cells_;
  /// For each deal, where its parts start and end.
  std::vector<std::vector<int32_t>> deals_;

  const ir::Function* function_ = nullptr;
  std::unique_ptr<IndexValues> index_values_;
  std::vector<int32_t> cells_;
  std::vector<std::vector<int32_t>> uses_;
  int32_t in_turn_of_ = ir::kNoId;
  int32_t loop_ = ir::kNoId;
  size_t table_cells_ = 0;
};

}  // namespace muster::solver
