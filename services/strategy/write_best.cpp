// Best choices in each of the output formats. docs/best.md describes them.
#include <algorithm>
#include <cmath>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/strategy/slot_names.h"
#include "services/formats/json.h"
#include "services/formats/layout.h"
#include "services/results/results_json.h"
#include "services/results/write.h"
#include "services/strategy/best.h"
#include "services/strategy/wording.h"

namespace muster {
namespace {

using strategy::DecisionTable;
using strategy::Figure;
using strategy::OptionValue;

/// Text stops there, and JSON and CSV have every row.
constexpr size_t kMostRowsInText = 40;
constexpr size_t kWidestAligned = 80;

class BestWriter {
 public:
  explicit BestWriter(const BestChoices& best)
      : best_(&best),
        strategy_(&best.strategy),
        program_(&best.rules->program()),
        goal_(&program_->formats[program_->measures.front().format]) {
    if (best.waiting) now_.format = program_->formats[best.waiting->format];
  }

  std::string as_text() const {
    std::string text = printable(program_->title) + "\n" + wrapped("", question());
    if (const std::string& from = best_->rules->resumption().from; !from.empty())
      text += wrapped("", "From " + from);
    if (best_->waiting) text += "\n" + now_as_text();
    TextTable values;
    values.add(cells("With best choices", strategy_->value));
    values.add(cells("Under the policies", strategy_->under_policies));
    text += "\n" + values.text();
    for (const std::string& note : notes()) text += wrapped("", note);
    text += tables_as_text();
    return text + premises_as_text(premises(), "\nThese results rest on:");
  }

  std::string as_json() const {
    const BestRequest& request = best_->request;
    Json document{{"format", kJsonFormat},
                  {"method", "best"},
                  {"ruleset", program_->title},
                  {"side", request.side},
                  {"goal", request.goal},
                  {"aim", request.maximises ? "maximise" : "minimise"},
                  {"against", request.has_replies ? "replies" : "policies"},
                  {"figure", is_chance() ? "chance" : "mean"}};
    if (!goal_->unit.empty()) document["unit"] = goal_->unit;
    if (goal_->style == ir::Format::Style::Turn) document["never_counts_as"] = program_->turns + 1;
    add_figure(document, "value", "", strategy_->value);
    add_figure(document, "under_policies", "under_policies_", strategy_->under_policies);
    document["may_fault"] = strategy_->doubt.has_value();
    if (const std::string& from = best_->rules->resumption().from; !from.empty())
      document["from"] = from;
    if (best_->waiting) {
      document["now"] = {{"choice", best_->waiting->name},
                         {"options", options_as_json(now_, strategy_->now)}};
    }
    Json& tables = document["decisions"] = Json::array();
    for (const DecisionTable& table : strategy_->tables) tables.push_back(table_as_json(table));
    document["rests_on"] = premises_as_json(premises());
    return json_text(document);
  }

  std::string as_csv() const {
    std::string text = "part,side,choice,when,answer,value,fraction\n";
    const auto add = [&](std::string_view part, const std::string& side, const std::string& choice,
                         const std::string& when, const std::string& answer,
                         const std::optional<Figure>& figure) {
      const bool has_value = figure && figure->is_settled;
      text += fmt::format("{},{},{},{},{},{},{}\n", part, csv_text(side), csv_text(choice),
                          csv_text(when), csv_text(answer),
                          has_value ? fmt::to_string(number_of(figure->low)) : "",
                          has_value ? fraction_of(figure->low) : "");
    };
    const std::string& own = best_->request.side;
    add("best", own, "", "", "", strategy_->value);
    add("policies", own, "", "", "", strategy_->under_policies);
    for (const OptionValue& value : strategy_->now) {
      add("now", own, best_->waiting.value_or(ir::Choice{}).name, "",
          words_for(now_).of_option(value.option), value.figure);
    }
    for (const DecisionTable& table : strategy_->tables) {
      const TableWording words = words_for(table);
      const std::string& side = side_name(table.side);
      if (table.rows.empty()) add("decision", side, table.choice, words.in_a_word(), "", {});
      for (const strategy::Row& row : table.rows) {
        add("decision", side, table.choice, words.of_conditions(row), words.of_answer(row.answer),
            {});
      }
      for (const OptionValue& value : table.values)
        add("option", side, table.choice, "", words.of_option(value.option), value.figure);
    }
    return text;
  }

 private:
  bool is_chance() const { return goal_->style == ir::Format::Style::YesNo; }
  const std::string& side_name(int32_t side) const {
    return program_->kinds[ir::kSideKind].entities[side];
  }
  TableWording words_for(const DecisionTable& table) const { return {*best_->rules, table}; }
  double number_of(const Chance& figure) const { return figure.value / goal_->scale; }
  std::string fraction_of(const Chance& figure) const {
    return figure.fraction ? mpq_class(*figure.fraction / goal_->scale).get_str() : "";
  }

  /// A policy that no side follows in the search is still behind the second figure.
  std::vector<Premise> premises() const {
    std::vector<Premise> premises = best_->premises;
    for (Premise& premise : premises) {
      if (premise.sort == Premise::Sort::Policy &&
          std::ranges::count(strategy_->tables, premise.name, &DecisionTable::choice) > 0) {
        premise.text = "Under the policies, t" + premise.text.substr(1);
      }
    }
    return premises;
  }

  std::string question() const {
    const BestRequest& request = best_->request;
    std::vector<std::string> others = program_->kinds[ir::kSideKind].entities;
    std::erase(others, request.side);
    std::string text = fmt::format("Best choices for {}, for the {} {} '{}'", request.side,
                                   request.maximises ? "highest" : "lowest",
                                   is_chance() ? "chance of" : "mean of", request.goal);
    if (!others.empty()) {
      text += fmt::format(", against the {} of {}",
                          request.has_replies ? "best replies" : "policies", listed(others, "and"));
    }
    return text;
  }

  std::string in_words(const Chance& figure) const {
    if (is_chance()) {
      const bool needs_care = figure.value < 0.001 || figure.value > 0.999;
      return needs_care ? percent_of_answer(figure.value)
                        : fmt::format("{:.2f}%", figure.value * 100);
    }
    if (goal_->style == ir::Format::Style::Time)
      return ir::describe_time(program_->calendar, static_cast<int32_t>(std::lround(figure.value)));
    const std::string unit = goal_->style == ir::Format::Style::Duration ? "minutes" : goal_->unit;
    return fmt::format("{:.3f}{}{}", number_of(figure), unit.size() > 2 ? " " : "", unit);
  }

  std::vector<std::string> cells(std::string label, const std::optional<Figure>& figure) const {
    if (!figure) return {std::move(label), "no figure"};
    if (!figure->is_settled)
      return {std::move(label), in_words(figure->low) + " to " + in_words(figure->high)};
    if (!figure->low.fraction) return {std::move(label), in_words(figure->low)};
    return {std::move(label), in_words(figure->low), fraction_of(figure->low)};
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (goal_->style == ir::Format::Style::Turn) {
      notes.push_back(
          fmt::format("Never counts as turn {}, the one after the last.", program_->turns + 1));
    }
    if (!strategy_->value.is_settled ||
        (strategy_->under_policies && !strategy_->under_policies->is_settled)) {
      notes.push_back(
          fmt::format("Where it falls in a range depends on a secret that {} does not know. "
                      "The best choices do not.",
                      best_->request.side));
    }
    if (!strategy_->under_policies) {
      notes.emplace_back(
          "The policies have no figure, as they can fault or are too much to work out. "
          "'muster odds' can tell which.");
    }
    if (strategy_->doubt) {
      notes.push_back(fmt::format("A fault at {} could not be ruled out.",
                                  best_->rules->sources().position(*strategy_->doubt)));
    }
    return notes;
  }

  std::string options_as_text(const DecisionTable& table,
                              const std::vector<OptionValue>& values) const {
    TextTable lines;
    for (const OptionValue& value : values) {
      std::vector<std::string> line =
          cells("  " + words_for(table).of_option(value.option), value.figure);
      if (!value.figure) line.back() = "rests on a secret";
      if (value.is_best) line.emplace_back("best");
      lines.add(std::move(line));
    }
    return lines.text();
  }

  std::string now_as_text() const {
    DecisionTable table = now_;
    strategy::Answer answer{strategy::Answer::Sort::Among};
    for (const OptionValue& value : strategy_->now) {
      table.options.push_back(value.option);
      if (value.is_best) answer.options.push_back(value.option);
    }
    std::string verdict = "see its table below";
    if (!answer.options.empty()) {
      verdict = answer.options == table.options ? "makes no difference"
                                                : words_for(table).of_answer(answer);
    }
    return wrapped("", fmt::format("Now, {}: {}", best_->waiting.value_or(ir::Choice{}).name,
                                   verdict)) +
           options_as_text(table, strategy_->now);
  }

  std::string rows_as_text(const DecisionTable& table) const {
    const TableWording words = words_for(table);
    const auto rows = std::span(table.rows).first(std::min(table.rows.size(), kMostRowsInText));
    size_t width = 0;
    for (const strategy::Row& row : rows) {
      const size_t wanted = display_width(printable(words.of_conditions(row)));
      if (wanted <= kWidestAligned) width = std::max(width, wanted);
    }
    std::string text;
    for (const strategy::Row& row : rows) {
      const std::string when = printable(words.of_conditions(row));
      text += fmt::format("  {}:{}  {}\n", when,
                          std::string(width - std::min(width, display_width(when)), ' '),
                          printable(words.of_answer(row.answer)));
    }
    if (rows.size() < table.rows.size()) {
      text += fmt::format("  and {} more lines, which are in the CSV and the JSON\n",
                          with_commas(table.rows.size() - rows.size()));
    }
    return text;
  }

  std::string tables_as_text() const {
    const std::string& own = best_->request.side;
    std::string text;
    if (strategy_->tables.empty() || side_name(strategy_->tables.front().side) != own)
      text += "\n" + wrapped("", own + " has no choices to make.");
    bool follows_table = true;
    for (const DecisionTable& table : strategy_->tables) {
      const TableWording words = words_for(table);
      const std::string heading = fmt::format("{} chooses {}", side_name(table.side), table.choice);
      std::string verdict = words.in_a_word();
      const bool has_values = verdict.empty() && !table.values.empty();
      if (verdict.empty() && table.rows.size() == 1)
        verdict = words.of_answer(table.rows.front().answer);
      const bool is_table = verdict.empty() || has_values;
      if (std::exchange(follows_table, is_table) || is_table) text += "\n";
      text += verdict.empty()
                  ? wrapped("", heading + ", by the first line that fits:") + rows_as_text(table)
                  : wrapped("", fmt::format("{}: {}", heading, verdict));
      if (has_values) text += options_as_text(table, table.values);
    }
    if (std::ranges::any_of(strategy_->tables,
                            [](const auto& each) { return !each.signs.empty(); })) {
      text +=
          "\nThe lines cover what can come about by keeping to them. After a slip, ask from a "
          "saved game.\n";
    }
    return text;
  }

  void add_figure(Json& entry, const std::string& key, const std::string& prefix,
                  const std::optional<Figure>& figure) const {
    const bool has_value = figure && figure->is_settled;
    entry[key] = has_value ? Json(number_of(figure->low)) : Json();
    if (has_value && figure->low.fraction) entry[prefix + "fraction"] = fraction_of(figure->low);
    if (figure && !has_value)
      entry[prefix + "range"] = {number_of(figure->low), number_of(figure->high)};
  }

  Json options_as_json(const DecisionTable& table, const std::vector<OptionValue>& values) const {
    Json options = Json::array();
    for (const OptionValue& value : values) {
      Json entry{{"option", words_for(table).of_option(value.option)}, {"is_best", value.is_best}};
      add_figure(entry, "value", "", value.figure);
      options.push_back(std::move(entry));
    }
    return options;
  }

  Json condition_as_json(const DecisionTable& table, const strategy::Condition& condition) const {
    const TableWording words = words_for(table);
    const strategy::Sign& sign = table.signs[condition.reading.sign];
    const auto as_json = [&](int32_t value) {
      const bool is_in_words =
          value == strategy::kUnseen || sign.sort == strategy::Sign::Sort::Line;
      return is_in_words ? Json(words.of_value(sign, value))
                         : value_as_json(*program_, sign.format, value);
    };
    Json entry{{"name", words.of_reading(condition.reading)}};
    if (condition.run && condition.run->from) entry["from"] = as_json(*condition.run->from);
    if (condition.run && condition.run->to) entry["to"] = as_json(*condition.run->to);
    for (const int32_t value : condition.values)
      entry[condition.is_negated ? "is_not" : "is"].push_back(as_json(value));
    return entry;
  }

  Json row_as_json(const DecisionTable& table, const strategy::Row& row) const {
    const TableWording words = words_for(table);
    Json entry{{"when", words.of_conditions(row)},
               {"answer", words.of_answer(row.answer)},
               {"conditions", Json::array()}};
    for (const strategy::Condition& condition : row.conditions)
      entry["conditions"].push_back(condition_as_json(table, condition));
    for (const int32_t option : row.answer.options)
      entry["options"].push_back(words.of_option(option));
    return entry;
  }

  Json table_as_json(const DecisionTable& table) const {
    static constexpr std::array kStates{"listed", "never_arises", "too_long"};
    const bool is_free =
        table.state == DecisionTable::State::Listed && !words_for(table).in_a_word().empty();
    Json entry{{"side", side_name(table.side)},
               {"choice", table.choice},
               {"state", is_free ? "no_difference" : kStates.at(static_cast<size_t>(table.state))},
               {"rows", Json::array()}};
    for (const strategy::Row& row : table.rows) entry["rows"].push_back(row_as_json(table, row));
    if (!table.values.empty()) entry["options"] = options_as_json(table, table.values);
    return entry;
  }

  const BestChoices* best_;
  const strategy::Strategy* strategy_;
  const ir::Program* program_;
  const ir::Format* goal_;
  /// It has only what is needed to put the waiting choice into words.
  DecisionTable now_;
};

}  // namespace

std::string BestChoices::write(OutputFormat format) const {
  const BestWriter writer(*this);
  if (format == OutputFormat::AsJson) return writer.as_json();
  return format == OutputFormat::AsCsv ? writer.as_csv() : writer.as_text();
}

}  // namespace muster
