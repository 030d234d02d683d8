#include "services/strategy/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/ir/describe.h"
#include "runtime/strategy/slot_names.h"

namespace muster {
namespace {

using strategy::Answer;
using strategy::Condition;
using strategy::Sign;

/// With more options than this, it may be shorter to name those that will not do.
constexpr size_t kMostPlainlyListed = 3;

/// Unlike `listed`, it leaves nothing out.
std::string any_of_these(const std::vector<std::string>& items,
                         std::string_view conjunction = "or") {
  if (items.size() == 1) return items.front();
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), conjunction,
                     items.back());
}

std::string ordinal(int32_t number) {
  const int32_t last = number % 100 / 10 == 1 ? 0 : number % 10;
  return fmt::format("{}{}", number, std::array{"th", "st", "nd", "rd"}.at(last > 3 ? 0 : last));
}

}  // namespace

std::string TableWording::of_sign(const Sign& sign) const {
  if (sign.sort == Sign::Sort::Round && sign.counted > 0) {
    return sign.counted == 1 ? "time round the outer loop"
                             : fmt::format("time round the loop {} further out", sign.counted);
  }
  if (sign.sort == Sign::Sort::Clue || sign.span.file < 0) return sign.name;
  return fmt::format("{} at line {}", sign.name, rules_->sources().locate(sign.span).line);
}

std::string TableWording::of_reading(const strategy::Reading& reading) const {
  std::string first = of_sign(table_->signs[reading.sign]);
  if (!reading.other) return first;
  return fmt::format("{} {} {}", first, reading.subtracts ? '-' : '+',
                     of_sign(table_->signs[*reading.other]));
}

std::string TableWording::of_value(const Sign& sign, int32_t value) const {
  if (value == strategy::kUnseen) return "not known";
  if (sign.sort != Sign::Sort::Line) return ir::describe(rules_->program(), sign.format, value);
  const Span span = table_->lines[value];
  const Sources::Location place = rules_->sources().locate(span);
  const auto same_line = std::ranges::count_if(table_->lines, [&](Span other) {
    return rules_->sources().locate(other).line == place.line;
  });
  return same_line > 1 ? rules_->sources().position(span) : std::to_string(place.line);
}

std::string TableWording::of_round(const Sign& sign, const Condition::Run& run) const {
  const int32_t from = run.from.value_or(1);
  if (!run.to) return fmt::format("from the {} {}", ordinal(from), of_sign(sign));
  if (from == *run.to) return fmt::format("the {} {}", ordinal(from), of_sign(sign));
  return fmt::format("the {} to the {} {}", ordinal(from), ordinal(*run.to), of_sign(sign));
}

std::string TableWording::of_run(const Sign& sign, const Condition::Run& run) const {
  const bool is_moment =
      sign.sort == Sign::Sort::Turn || sign.format.style == ir::Format::Style::Time;
  const std::string from = run.from ? of_value(sign, *run.from) : "";
  const std::string to = run.to ? of_value(sign, *run.to) : "";
  if (!run.from) return to + (is_moment ? " or earlier" : " or less");
  if (!run.to) return from + (is_moment ? " or later" : " or more");
  return from == to ? from : from + " to " + to;
}

std::string TableWording::of_condition(const Condition& condition) const {
  const Sign& sign = table_->signs[condition.reading.sign];
  if (sign.sort == Sign::Sort::Round && condition.run) return of_round(sign, *condition.run);
  std::vector<std::string> values;
  if (condition.run) values.push_back(of_run(sign, *condition.run));
  for (const int32_t value : condition.values) values.push_back(of_value(sign, value));
  const std::string_view denial = values.size() > 1 ? "neither " : "not ";
  return fmt::format("{} is {}{}", of_reading(condition.reading),
                     condition.is_negated ? denial : "",
                     any_of_these(values, condition.is_negated ? "nor" : "or"));
}

std::string TableWording::of_conditions(const strategy::Row& row) const {
  std::vector<std::string> parts;
  parts.reserve(row.conditions.size());
  for (const Condition& condition : row.conditions) parts.push_back(of_condition(condition));
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, ", and "));
  if (table_->rows.size() == 1) return "always";
  return &row == &table_->rows.back() ? "otherwise" : "if open";
}

std::string TableWording::of_option(int32_t option) const {
  return option == ir::kNone ? "none" : ir::describe(rules_->program(), table_->format, option);
}

std::string TableWording::of_options(const std::vector<int32_t>& options) const {
  std::vector<std::string> wanted;
  std::vector<std::string> others;
  for (const int32_t option : table_->options)
    (std::ranges::count(options, option) > 0 ? wanted : others).push_back(of_option(option));
  if (wanted.size() <= kMostPlainlyListed) return any_of_these(wanted);
  const bool is_run = table_->format.style == ir::Format::Style::Number &&
                      options.back() != ir::kNone &&
                      options.back() - options.front() + 1 == std::ssize(options);
  if (is_run) return fmt::format("any from {} to {}", wanted.front(), wanted.back());
  if (others == std::vector<std::string>{"none"}) return "any, but do not decline";
  return others.size() < wanted.size() && !others.empty() ? "any but " + any_of_these(others)
                                                          : any_of_these(wanted);
}

std::string TableWording::of_answer(const Answer& answer) const {
  if (answer.sort == Answer::Sort::Any) return "any";
  if (answer.sort == Answer::Sort::Among) return of_options(answer.options);
  const std::string_view end = answer.sort == Answer::Sort::Highest ? "highest" : "lowest";
  if (answer.variable == ir::kNoId) return fmt::format("the {}", end);
  const ir::Program& program = rules_->program();
  const std::string field = strategy::field_name(program, answer.variable);
  if (answer.sort != Answer::Sort::Having) return fmt::format("one with the {} {}", end, field);
  return fmt::format(
      "one whose {} is {}", field,
      ir::describe(program, strategy::format_of_variable(program, answer.variable), answer.value));
}

std::string TableWording::in_a_word() const {
  using State = strategy::DecisionTable::State;
  if (table_->state == State::NeverArises) return "does not come up";
  if (table_->state == State::TooLong)
    return "depends on too much for a table, so ask from a saved game when it comes up";
  const bool is_free =
      table_->rows.size() == 1 && table_->rows.front().answer.sort == Answer::Sort::Any;
  return is_free ? "makes no difference" : "";
}

}  // namespace muster
