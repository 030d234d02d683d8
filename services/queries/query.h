#pragma once

#include <string>
#include <vector>

#include "runtime/batch/row_evaluator.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// A query made ready for certain columns. Any number of threads can use it at once.
class Query {
 public:
  struct Column {
    std::string name;
    CellType type = CellType::Float64;
  };

  /// These throw `Mistake`, with no position.
  static const Outline::Query& find(const CompiledRules& rules, const std::string& name);
  /// The form that makes the most use of the columns and lacks none. Others can be among them.
  static const Outline::Form& form_for(const Outline::Query& query,
                                       const std::vector<std::string>& columns);
  Query(SharedRules rules, const std::string& name, const std::vector<Column>& inputs,
        const std::vector<CellType>& outputs);

  const Outline::Query& outline() const { return *query_; }
  const std::vector<Outline::Named>& inputs() const { return inputs_; }
  RowEvaluator& evaluator() const { return *evaluator_; }
  const CompiledRules& rules() const { return *rules_; }

  /// The cell for a value that is spelt as in a roster. Throws `Mistake`.
  double encode(size_t input, std::string_view text) const;
  Diagnostic explain(const RowBatch& batch, const BadRow& row) const;

 private:
  SharedRules rules_;
  const Outline::Query* query_;
  std::vector<Outline::Named> inputs_;
  std::unique_ptr<RowEvaluator> evaluator_;
};

}  // namespace muster
