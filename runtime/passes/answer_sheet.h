#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runtime/ir/builder.h"
#include "runtime/passes/standing.h"

namespace muster::ir {

/// Whether an attended game can wait at the instruction, and it can give more than one value.
bool is_question(const Instruction& instruction);

/// Variables that hold a function's answers: one for each question, with a slot for each run of the
/// loops around it. A slot starts blank, which leaves its question to the dice or to the policy.
class AnswerSheet {
 public:
  /// What to put in a slot, for an answer.
  struct Mark {
    int32_t variable;
    int32_t slot;
    int32_t value;
  };

  /// For whatever answers may come, as far as `room` slots allow. Those that it takes are deducted.
  static AnswerSheet for_any(Program& program, const Function& function, int64_t& room);
  static AnswerSheet for_only(Program& program, const Function& function,
                              const std::vector<Answer>& answers);

  /// A copy of the function that the sheet was made for, which takes its answers from the sheet.
  Function answered(const Program& program, const Function& function) const;
  /// Nothing if the sheet has no room for it.
  std::optional<Mark> mark_for(const Answer& answer) const;

 private:
  struct Loop {
    int32_t opener;
    /// The runs that have slots of their own. If it can make more, they share one that stays blank.
    int32_t runs;
    bool is_cut = false;

    int32_t slots() const { return runs + (is_cut ? 1 : 0); }
    void cut_to(int64_t most);
  };

  struct Table {
    std::vector<Loop> loops;
    int32_t variable = kNoId;

    /// It stops counting at a number that is too large for any sheet.
    int64_t slots() const;
    Value slot(Builder& builder, std::span<const Value> copies) const;
  };

  static std::map<int32_t, Table> whole_tables(const Function& function);
  void add(Program& program, const Function& function, int32_t question, Table table);

  std::map<int32_t, Table> tables_;
};

}  // namespace muster::ir
