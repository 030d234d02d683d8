#include "services/queries/query.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compiler/source/text.h"
#include "runtime/rows/row_program.h"

namespace muster {
namespace {

ColumnShape shape_of(const CompiledRules& rules, const Type& declared, CellType cells) {
  const Type type = rules.glossary().narrowed(declared);
  ColumnShape shape{cells, rules.glossary().format_of(type).scale, type.range,
                    type.is_quantity() ? static_cast<int32_t>(type.words.size()) : 0};
  shape.numbers.optional = type.range.may_be_none();
  if (type.base == Type::Base::Entity)
    shape.numbers.high = rules.program().kinds[type.subject].size() - 1;
  return shape;
}

std::vector<std::string> names_in(const Outline::Form& form, bool only_required) {
  std::vector<std::string> names;
  for (const Outline::Input& input : form.inputs) {
    if (!only_required || !input.usual) names.push_back(input.name);
  }
  return names;
}

/// Such as "speed and turn", or "unit, or else speed and flyer".
std::string inputs_of(const Outline::Query& query) {
  std::vector<std::string> forms;
  forms.reserve(query.forms.size());
  for (const Outline::Form& form : query.forms) {
    forms.push_back(form.inputs.empty() ? "no columns" : listed(names_in(form, false), "and"));
  }
  return fmt::format("{}", fmt::join(forms, ", or else "));
}

}  // namespace

const Outline::Query& Query::find(const CompiledRules& rules, const std::string& name) {
  const std::vector<Outline::Query>& queries = rules.outline().queries;
  const auto found = std::ranges::find(queries, name, &Outline::Query::name);
  if (found != queries.end()) return *found;
  std::vector<std::string> known;
  std::ranges::transform(queries, std::back_inserter(known), &Outline::Query::name);
  std::string hint = suggestion(name, known);
  if (hint.empty()) {
    hint = known.empty() ? " A query is a table, a requirement, or a definition of one value."
                         : fmt::format(" It can be {}.", listed(known));
  }
  throw Mistake(Code::BadInput, {}, "These rules have no query '{}'.{}", name, hint);
}

const Outline::Form& Query::form_for(const Outline::Query& query,
                                     const std::vector<std::string>& columns) {
  const auto is_given = [&](const std::string& name) {
    return std::ranges::count(columns, name) > 0;
  };
  const auto merit = [&](const Outline::Form& form) {
    return std::pair(std::ranges::all_of(names_in(form, true), is_given),
                     std::ranges::count_if(names_in(form, false), is_given));
  };
  const Outline::Form& best = *std::ranges::max_element(query.forms, {}, merit);
  std::vector<std::string> missing = names_in(best, true);
  std::erase_if(missing, is_given);
  if (missing.empty()) return best;
  const auto near = closest(missing.front(), columns);
  throw Mistake(Code::BadInput, {}, "There is no column '{}'{}. The query {} takes {}.",
                missing.front(), near ? fmt::format(", only '{}'", *near) : "", query.name,
                inputs_of(query));
}

Query::Query(SharedRules rules, const std::string& name, const std::vector<Column>& inputs,
             const std::vector<CellType>& outputs)
    : rules_(std::move(rules)), query_(&find(*rules_, name)) {
  std::vector<std::string> names;
  std::ranges::transform(inputs, std::back_inserter(names), &Column::name);
  const Outline::Form& form = form_for(*query_, names);

  RowShape shape;
  for (const Column& column : inputs) {
    const auto input = std::ranges::find(form.inputs, column.name, &Outline::Input::name);
    if (input == form.inputs.end()) {
      throw Mistake(Code::BadInput, {}, "The query {} has no use for '{}'. It takes {}.", name,
                    column.name, inputs_of(*query_));
    }
    if (std::ranges::count(names, column.name) > 1) {
      throw Mistake(Code::BadInput, {}, "There are two columns '{}'.", column.name);
    }
    inputs_.push_back({input->name, input->type});
    shape.inputs.push_back(shape_of(*rules_, input->type, column.type));
  }
  if (outputs.size() != query_->results.size()) {
    throw Mistake(Code::BadInput, {}, "The query {} gives {} columns, not {}.", name,
                  query_->results.size(), outputs.size());
  }
  for (const Outline::Named& result : query_->results) {
    shape.outputs.push_back(shape_of(*rules_, result.type, outputs[shape.outputs.size()]));
    if (!shape.outputs.back().holds_every_value()) {
      throw Mistake(Code::BadInput, {},
                    "'{}' is {}{}, which a column of this type cannot always hold.", result.name,
                    rules_->glossary().describe(result.type),
                    result.type.range.optional ? " or none" : "");
    }
  }

  std::vector<ir::RowInput> sources;
  for (const Outline::Input& input : form.inputs) {
    const auto column = static_cast<int32_t>(std::ranges::find(names, input.name) - names.begin());
    sources.push_back(column == std::ssize(names)
                          ? ir::RowInput{input.op, input.subject, ir::kNoId,
                                         ir::Range::exactly(input.usual.value_or(0))}
                          : ir::RowInput{input.op, input.subject, column,
                                         rules_->glossary().narrowed(input.type).storage()});
  }
  evaluator_ = std::make_unique<RowEvaluator>(
      ir::program_for_rows(rules_->program(), form.entry, sources), shape, rules_->accelerators());
}

double Query::encode(size_t input, std::string_view text) const {
  const Outline::Named& column = inputs_[input];
  return as_cell(rules_->glossary().read(text, column.type, "'" + column.name + "'"),
                 evaluator_->shape().inputs[input].scale);
}

Diagnostic Query::explain(const RowBatch& batch, const BadRow& row) const {
  if (!row.input) return {.span = row.fault.span, .message = row.fault.message};
  const Outline::Named& column = inputs_[*row.input];
  const double cell =
      evaluator_->shape().inputs[*row.input].cell(batch.inputs[*row.input], row.index);
  return Mistake(Code::BadInput, {}, "'{}' has to be {}, not {}.", column.name,
                 rules_->glossary().describe(column.type),
                 std::isnan(cell) ? "none" : fmt::format("{}", cell))
      .diagnostic;
}

}  // namespace muster
