// What a question needs to remember of a game's course. A measure keeps no state and cannot read
// another, so these are variables that the steps fill in. The solver then slices them like any
// other.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/lower/model/model.h"
#include "runtime/ir/builder.h"

namespace muster {

struct Record {
  enum class Sort : uint8_t {
    /// The value at the end of the first phase after which the condition holds, or else none.
    FirstPhase,
    /// The same for the ends of turns. The finish is part of the last turn.
    FirstTurn,
    /// The number of turns at whose end it holds. This has no value.
    CountOfTurns,
  };

  Sort sort = Sort::FirstPhase;
  /// It has a slot for each entity of the kind, or with `ir::kNoId` only one.
  int32_t kind = ir::kNoId;
  /// These take the slot. They may read the records that were made before this one.
  ir::Function condition;
  ir::Function value;
  int32_t variable = ir::kNoId;
  /// Only if it can fault: the variable that `kCheckedValues` describes.
  int32_t checked = ir::kNoId;
};

class Records {
 public:
  explicit Records(Model& model) : model_(&model) {}

  /// Gives its variable. Throws `Mistake`.
  int32_t add(Record record, Span span);
  /// Adds the code that fills them in to the program's steps.
  void weave() const;

 private:
  void fill(ir::Builder& builder, const Record& record) const;
  void weave_into(ir::Function& function, bool is_finish, bool is_last_step) const;

  Model* model_;
  std::vector<Record> records_;
};

}  // namespace muster
