#include "services/queries/row_answers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "compiler/check/slips.h"
#include "compiler/source/decimals.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/formats/layout.h"
#include "services/queries/row_writer.h"
#include "services/results/results_json.h"
#include "services/results/write.h"

namespace muster {
namespace {

/// A name that nothing else in the row has.
std::string free_name(std::string name, const std::vector<std::string>& taken) {
  while (std::ranges::count(taken, name) > 0) name += "_result";
  return name;
}

/// Headings match in any case and with any signs, as a roster's do, unless another matches exactly.
std::vector<std::string> as_inputs(const Outline::Query& query, std::vector<std::string> names) {
  std::vector<std::string> keys;
  keys.reserve(names.size());
  for (const std::string& name : names) keys.push_back(spelling_key(heading_key(name)));
  std::set<std::string> inputs;
  for (const Outline::Form& form : query.forms) {
    for (const Outline::Input& input : form.inputs) inputs.insert(input.name);
  }
  for (const std::string& input : inputs) {
    if (std::ranges::count(names, input) > 0) continue;
    const std::string key = spelling_key(heading_key(input));
    for (size_t at = 0; at < names.size(); ++at) {
      if (keys[at] == key && !inputs.contains(names[at])) names[at] = input;
    }
  }
  return names;
}

/// Whether any of the names is an input's, or is so near one that it is no title.
bool names_an_input(const Outline::Query& query, const std::vector<std::string>& names) {
  const std::vector<std::string> spelt = as_inputs(query, names);
  return std::ranges::any_of(query.forms, [&](const Outline::Form& form) {
    return std::ranges::all_of(
               form.inputs, [](const Outline::Input& input) { return input.usual.has_value(); }) ||
           std::ranges::any_of(form.inputs, [&](const Outline::Input& input) {
             return std::ranges::count(spelt, input.name) > 0 || closest(input.name, spelt);
           });
  });
}

std::vector<std::string> column_names(const InputRow& first) {
  if (!first.problem.empty()) throw Mistake(Code::BadInput, {}, "{}", first.problem);
  std::vector<std::string> names;
  names.reserve(first.cells.size());
  for (const std::string& cell : first.cells) names.push_back(plain_cell(cell));
  for (const auto& [key, value] : first.object.items()) names.push_back(key);
  return names;
}

}  // namespace

class RowAnswers::Evaluation {
 public:
  /// The names are those of the CSV's header, or the keys of the first object.
  Evaluation(const RowRequest& request, const SharedRules& rules, const RowSplitter& splitter,
             std::vector<std::string> names)
      : request_(&request),
        splitter_(&splitter),
        names_(std::move(names)),
        inputs_named_(as_inputs(Query::find(*rules, request.query), names_)),
        form_(&Query::form_for(Query::find(*rules, request.query), inputs_named_)),
        writer_(request.format == OutputFormat::AsText ? splitter.form() : RowsForm{}),
        query_(open_query(rules)),
        writes_json_(request.format == OutputFormat::AsText
                         ? splitter.form().is_json
                         : request.format == OutputFormat::AsJson),
        next_row_(request.first.number) {
    for (const Outline::Input& input : form_->inputs) {
      places_.push_back(std::ranges::find(inputs_named_, input.name) - inputs_named_.begin());
      if (std::ranges::count(inputs_named_, input.name) > 1)
        throw Mistake(Code::BadInput, {}, "There are two columns '{}'.", input.name);
      const auto near = closest(input.name, inputs_named_);
      if (places_.back() == names_.size() && near &&
          std::ranges::count(form_->inputs, *near, &Outline::Input::name) == 0) {
        throw Mistake(
            Code::BadInput, {},
            "The column '{}' looks like a slip for '{}', and would be passed over. Rename it.",
            *near, input.name);
      }
    }
    for (const Outline::Named& result : query_.outline().results) {
      titles_.push_back(free_name(result.name, names_));
      formats_.push_back(rules->glossary().format_of(result.type));
    }
    titles_.push_back(free_name(std::string(kProblemColumn), names_));
  }

  std::string header() const {
    if (writes_json_) return "";
    std::vector<std::string> all = names_;
    all.insert(all.end(), titles_.begin(), titles_.end());
    return writer_.header(all);
  }

  Block answer(std::span<InputRow> rows) {
    std::vector<std::vector<double>> inputs(places_.size(), std::vector<double>(rows.size()));
    std::vector<std::vector<double>> outputs(formats_.size(), std::vector<double>(rows.size()));
    for (size_t row = 0; row < rows.size(); ++row) read_row(rows[row], inputs, row);
    std::vector<const void*> from;
    std::vector<void*> to;
    std::ranges::transform(inputs, std::back_inserter(from),
                           [](auto& cells) { return cells.data(); });
    std::ranges::transform(outputs, std::back_inserter(to),
                           [](auto& cells) { return cells.data(); });

    RowBatch batch{from, to, rows.size(), {request_->first.seed, next_row_}, request_->engine};
    batch.on_bad_row = [&](const BadRow& bad) {
      std::string& problem = rows[bad.index].problem;
      if (problem.empty()) problem = query_.explain(batch, bad).message;
    };
    query_.evaluator().run(batch);

    Block block;
    std::vector<int32_t> results(outputs.size());
    for (size_t row = 0; row < rows.size(); ++row, ++next_row_) {
      InputRow& given = rows[row];
      for (size_t at = 0; at < results.size(); ++at) {
        const double cell = outputs[at][row];
        const bool has_none = !given.problem.empty() || std::isnan(cell);
        results[at] = has_none ? ir::kNone
                               : static_cast<int32_t>(std::lround(
                                     cell < ir::kFirstWord ? cell * formats_[at].scale : cell));
      }

      if (!given.problem.empty()) block.problems.push_back({given.line, next_row_, given.problem});
      if (query_.outline().sort == Outline::Query::Sort::Requirement && results.front() == 0) {
        given.problem =
            listed(query_.evaluator().explain(batch, row, {ir::Message::Channel::Refused}), "and");
      }
      block.text += writes_json_ ? as_json(given, results) : as_cells(given, results);
    }
    return block;
  }

 private:
  Query open_query(const SharedRules& rules) const {
    std::vector<Query::Column> columns;
    columns.reserve(form_->inputs.size());
    for (const Outline::Input& input : form_->inputs) columns.push_back({input.name});
    return {rules, request_->query, columns,
            std::vector(Query::find(*rules, request_->query).results.size(), CellType::Float64)};
  }

  void read_row(InputRow& row, std::vector<std::vector<double>>& inputs, size_t index) const {
    if (!splitter_->form().is_json && row.problem.empty() && row.cells.size() != names_.size()) {
      row.problem = fmt::format("It has {} cell{}, but the header has {}.", row.cells.size(),
                                row.cells.size() == 1 ? "" : "s", names_.size());
    }
    for (size_t input = 0; input < inputs.size() && row.problem.empty(); ++input) {
      try {
        inputs[input][index] = read_cell(input, text_of(row, input));
      } catch (const Mistake& mistake) {
        row.problem = mistake.what();
      }
    }
  }

  /// Nothing if the row leaves the input out.
  std::optional<std::string> text_of(const InputRow& row, size_t input) const {
    if (!splitter_->form().is_json) {
      const bool has_any =
          places_[input] < names_.size() && !trimmed(row.cells[places_[input]]).empty();
      return has_any ? std::optional(std::string(trimmed(row.cells[places_[input]])))
                     : std::nullopt;
    }
    const auto found = row.object.find(places_[input] < names_.size() ? names_[places_[input]]
                                                                      : form_->inputs[input].name);
    if (found == row.object.end()) return std::nullopt;
    return found->is_null() ? "none" : as_words(*found);
  }

  static std::string as_words(const Json& value) {
    if (value.is_boolean()) return value == true ? "yes" : "no";
    return value.is_string() ? value.get<std::string>() : json_line(value);
  }

  double read_cell(size_t number, std::optional<std::string> text) const {
    const Outline::Input& input = form_->inputs[number];
    if (!text && input.usual)
      return as_cell(*input.usual, query_.evaluator().shape().inputs[number].scale);
    if (!text) return query_.encode(number, "");
    if (input.type.base == Type::Base::Number || input.type.base == Type::Base::Distance) {
      std::string digits = *text;
      const bool has_decimal_commas = splitter_->form().has_decimal_commas();
      if (has_decimal_commas) std::ranges::replace(digits, ',', '.');
      // Where commas part decimals, a point parts thousands. The rosters' reader refuses both.
      const bool is_doubtful =
          has_decimal_commas &&
          may_part_thousands(std::string_view(digits).substr(digits.starts_with('-') ? 1 : 0));
      const auto plain = is_doubtful ? std::nullopt : read_decimal(digits);
      if (plain && *plain <= ir::kNumberLimit) return *plain;
    }
    if (input.type.base == Type::Base::Duration && read_decimal(*text)) *text += " minutes";
    return query_.encode(number, *text);
  }

  std::string as_json(const InputRow& row, const std::vector<int32_t>& results) const {
    Json line = row.object.is_object() ? row.object : Json::object();
    for (size_t at = 0; at < std::min(names_.size(), row.cells.size()); ++at)
      line[names_[at]] = row.cells[at];
    for (size_t at = 0; at < results.size(); ++at) {
      line[titles_[at]] = value_as_json(query_.rules().program(), formats_[at], results[at]);
    }
    if (!row.problem.empty()) line[titles_.back()] = row.problem;
    return json_line(line) + "\n";
  }

  std::string as_cells(const InputRow& row, const std::vector<int32_t>& results) const {
    std::vector<std::string> cells;
    for (size_t at = 0; at < names_.size(); ++at) {
      const bool has_value = row.object.contains(names_[at]) && !row.object[names_[at]].is_null();
      cells.push_back(has_value ? writer_.as_given({.cells = {as_words(row.object[names_[at]])}}, 0)
                                : writer_.as_given(row, at));
    }
    const ir::Program& program = query_.rules().program();
    for (size_t at = 0; at < results.size(); ++at) {
      const bool is_words = results[at] != ir::kNone && !is_plain_number(formats_[at], results[at]);
      cells.push_back(is_words ? writer_.text(ir::describe(program, formats_[at], results[at]))
                               : writer_.number(value_as_csv(program, formats_[at], results[at])));
    }
    cells.push_back(writer_.text(row.problem));
    return writer_.line(cells);
  }

  const RowRequest* request_;
  const RowSplitter* splitter_;
  std::vector<std::string> names_;
  /// The same, with those that mean inputs spelt as the inputs are.
  std::vector<std::string> inputs_named_;
  const Outline::Form* form_;
  RowWriter writer_;
  Query query_;
  bool writes_json_;
  /// Each input's place among the names, which is past their end if it has none.
  std::vector<size_t> places_;
  /// Those of the results, and then that of the problem.
  std::vector<std::string> titles_;
  std::vector<ir::Format> formats_;
  uint64_t next_row_;
};

RowAnswers::RowAnswers(SharedRules rules, RowRequest request)
    : rules_(std::move(rules)),
      request_(std::move(request)),
      splitter_(request_.input_name, [this](const std::vector<std::string>& cells) {
        return names_an_input(Query::find(*rules_, request_.query), column_names({.cells = cells}));
      }) {}

RowAnswers::~RowAnswers() = default;

RowAnswers::Block RowAnswers::take(std::string_view text) {
  std::vector<InputRow> rows = splitter_.take(text);
  if (rows.empty() && text.empty() && !evaluation_) {
    throw Mistake(Code::BadInput, {},
                  "'{}' is empty. It needs a header that names its columns, or lines of JSON.",
                  request_.input_name);
  }
  if (rows.empty()) return {};
  if (evaluation_) return evaluation_->answer(rows);
  try {
    evaluation_ =
        std::make_unique<Evaluation>(request_, rules_, splitter_, column_names(rows.front()));
  } catch (const Mistake& mistake) {
    Mistake explained = mistake;
    const Outline::Query& query = Query::find(*rules_, request_.query);
    if (rows.size() > 1 && !names_an_input(query, rows[0].cells) &&
        names_an_input(query, rows[1].cells)) {
      explained.diagnostic.message += " The next row looks like the header, so take this one out.";
    }
    throw BadHeader(explained, rows.front().line);
  }
  Block block = evaluation_->answer(std::span(rows).subspan(splitter_.form().is_json ? 0 : 1));
  block.text.insert(0, evaluation_->header());
  return block;
}

}  // namespace muster
