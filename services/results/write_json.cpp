#include <array>

#include "runtime/ir/describe.h"
#include "services/results/game_columns.h"
#include "services/results/results_json.h"
#include "services/results/shard_format.h"
#include "services/results/write.h"

namespace muster {
namespace {

using Style = ir::Format::Style;

Json names_of(const Results& results, const std::vector<Distribution>& left_out) {
  Json names = Json::array();
  for (const Distribution& left : left_out) {
    names.push_back(
        {{"name", left.measure->name}, {"subject", optional_text(results.subject_of(left))}});
  }
  return names;
}

Json document_of(const Results& results) {
  const ir::Program& program = *results.program;
  Json document{{"format", kJsonFormat},
                {"method", results.is_mixed() ? "mixed" : method_name(results.is_exact)},
                {"ruleset", program.title}};
  if (results.is_exact || results.is_completed) {
    document["may_fault"] = results.may_fault;
    document["unsolved"] = names_of(results, results.unsolved);
  }
  if (!results.is_exact) {
    document["drawn"] = kDrawnNames.at(static_cast<size_t>(results.drawn));
    document["games"] = results.games;
    document.update(seed_as_json(results.first.seed));
    document.update(game_number_as_json("first_game", results.first.number));
    document.update({{"interrupted", results.interrupted}, {"gaps", Json::array()}});
    for (const GameRange& gap : results.gaps) {
      document["gaps"].push_back(game_number_as_json("first_game", gap.first));
      document["gaps"].back().update(game_number_as_json("games", gap.games));
    }
  }
  if (results.given) {
    document["given"] = {{"condition", program.measures.back().name},
                         {"probability", results.given->value}};
    if (!results.is_exact) document["given"]["count"] = results.counted;
    if (results.is_completed) document["given"]["method"] = method_name(results.has_exact_given);
    if (results.given->fraction) document["given"]["fraction"] = results.given->fraction->get_str();
  }
  if (!results.from.empty())
    document.update({{"from", results.from}, {"withheld", names_of(results, results.withheld)}});
  document["turns"] = program.turns;
  for (const int32_t start : program.calendar.turn_starts) {
    document["turn_times"].push_back(ir::describe_time(program.calendar, start));
  }
  document["rests_on"] = premises_as_json(results.premises);
  if (!results.is_exact && !results.is_mixed() && results.withheld.empty())
    document["shard"] = shard_as_json(results);
  Json& measures = document["measures"] = Json::array();
  for (const Distribution& distribution : results.distributions) {
    measures.push_back(distribution_as_json(results, distribution));
  }
  return document;
}

}  // namespace

Json swept_as_json(const SweptValues& swept) {
  Json values = Json::object();
  for (const auto& [name, value] : swept) values[name] = value;
  return values;
}

Json seed_as_json(uint64_t seed) { return {{"seed", seed}, {"seed_text", std::to_string(seed)}}; }

Json game_number_as_json(const std::string& key, uint64_t number) {
  Json fields{{key, number}};
  if (number > kLargestSafeInteger) fields[key + "_text"] = std::to_string(number);
  return fields;
}

Json distribution_as_json(const Results& results, const Distribution& distribution) {
  const ir::Format& format = results.format_of(distribution);
  Json entry{{"name", distribution.measure->name},
             {"subject", optional_text(results.subject_of(distribution))}};
  if (const auto side = results.side_of(distribution)) entry["side"] = *side;
  if (distribution.turn > 0) entry["turn"] = distribution.turn;
  if (results.is_completed) entry["method"] = method_name(distribution.is_exact);
  if (format.style == Style::Number && !format.unit.empty()) entry["unit"] = format.unit;
  if (const auto mean = has_mean(format) ? distribution.mean() : std::nullopt) {
    entry["mean"] = *mean / format.scale;
  }
  Json& outcomes = entry["outcomes"] = Json::array();
  const std::vector<double> totals = results.running_totals(distribution);
  for (const Outcome& outcome : distribution.outcomes) {
    // There are thousands of these, and a list in braces or a growing object takes twice as long.
    Json::object_t written;
    written.reserve(4);
    written.emplace_back("value", value_as_json(*results.program, format, outcome.value));
    written.emplace_back("probability", outcome.probability);
    if (written.front().second.is_string()) written.emplace_back("code", outcome.value);
    if (!distribution.is_exact) written.emplace_back("count", outcome.count);
    if (outcome.fraction) written.emplace_back("fraction", outcome.fraction->get_str());
    if (format.style == Style::Turn && outcome.value != ir::kNone)
      written.emplace_back("cumulative", totals[outcomes.size()]);
    outcomes.emplace_back(std::move(written));
  }
  return entry;
}

Json value_as_json(const ir::Program& program, const ir::Format& format, int32_t value) {
  if (value == ir::kNone) return nullptr;
  if (format.style == Style::YesNo) return value == 1;
  if (!is_plain_number(format, value)) return ir::describe(program, format, value);
  return value % format.scale == 0 ? Json(value / format.scale)
                                   : Json(static_cast<double>(value) / format.scale);
}

Json measures_as_json(const ir::Program& program, const Game& game) {
  Json list = Json::array();
  for (const GameColumn& column : game_columns(program)) {
    const ir::Measure& measure = program.measures[column.measure];
    Json entry{{"name", measure.name}, {"subject", optional_text(column.subject)}};
    if (column.turn > 0) entry["turn"] = column.turn;
    entry["value"] = value_as_json(program, program.formats[measure.format],
                                   game.slots(measure.variable)[column.slot]);
    list.push_back(std::move(entry));
  }
  return list;
}

std::string results_as_json(const Results& results) { return json_text(document_of(results)); }

std::string sweep_as_json(const std::vector<Results>& runs,
                          const std::vector<SweptValues>& not_run) {
  Json document{{"format", kJsonFormat},
                {"method", "sweep"},
                {"not_run", Json::array()},
                {"runs", Json::array()}};
  for (const SweptValues& swept : not_run) document["not_run"].push_back(swept_as_json(swept));
  for (const Results& run : runs) {
    Json entry{{"swept", swept_as_json(run.swept)}};
    entry.update(document_of(run));
    document["runs"].push_back(std::move(entry));
  }
  return json_text(document);
}

}  // namespace muster
