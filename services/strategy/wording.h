// A table of decisions in words.
#pragma once

#include <string>

#include "runtime/strategy/decisions.h"
#include "services/rules/compiled_rules.h"

namespace muster {

class TableWording {
 public:
  TableWording(const CompiledRules& rules, const strategy::DecisionTable& table)
      : rules_(&rules), table_(&table) {}

  std::string of_reading(const strategy::Reading& reading) const;
  std::string of_value(const strategy::Sign& sign, int32_t value) const;
  /// Such as "score is 4 or less".
  std::string of_condition(const strategy::Condition& condition) const;
  /// All the conditions of a row, or "always" or "otherwise".
  std::string of_conditions(const strategy::Row& row) const;
  std::string of_answer(const strategy::Answer& answer) const;
  std::string of_option(int32_t option) const;
  /// What there is to say in place of its rows, or nothing.
  std::string in_a_word() const;

 private:
  std::string of_sign(const strategy::Sign& sign) const;
  std::string of_round(const strategy::Sign& sign, const strategy::Condition::Run& run) const;
  std::string of_run(const strategy::Sign& sign, const strategy::Condition::Run& run) const;
  std::string of_options(const std::vector<int32_t>& options) const;

  const CompiledRules* rules_;
  const strategy::DecisionTable* table_;
};

}  // namespace muster
