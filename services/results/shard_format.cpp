#include "services/results/shard_format.h"

#include <algorithm>
#include <cmath>

#include "compiler/source/limits.h"
#include "services/results/results_json.h"

namespace muster {
namespace {

using Style = ir::Format::Style;
using Timing = ir::Measure::Timing;

// An entity is shown by its name, just as a word is.
constexpr std::array kStyles{"number", "yes_no", "word",     "word",
                             "turn",   "time",   "duration", "word"};

class ShardReader {
 public:
  ShardReader(const Json& document, Span where) : document_(document), where_(where) {}

  Shard read() {
    const Json& shard = document_.at("shard");
    const Drawn drawn =
        shard.at("version") == shard_version(Drawn::Rolls) ? Drawn::Rolls : Drawn::Outcomes;
    if (shard.at("version") != shard_version(drawn)) {
      throw Mistake(Code::BadShard, where_,
                    "This result is from a newer Muster, which is needed to merge it.");
    }
    read_origin(shard);
    read_ranges();
    shard_.simulation.drawn = drawn;
    demand(named<Drawn>(kDrawnNames, document_.value("drawn", Json(kDrawnNames.front()))) == drawn);
    read_calendar(shard);
    for (const Json& premise : document_.at("rests_on")) {
      const std::string option = premise.value("option", "");
      shard_.premises.push_back(
          {named<Premise::Sort>(kPremiseSorts, premise.at("kind")),
           premise.at("name"),
           premise.at("text"),
           option.empty() ? std::nullopt : std::optional(Remedy{Remedy::Sort::Stored, option}),
           {}});
    }
    const bool has_given = document_.contains("given");
    counted_ = has_given ? count(document_.at("given").at("count")) : shard_.simulation.games;
    demand(counted_ <= shard_.simulation.games);
    ir::Kind& sides = shard_.program.kinds.emplace_back(ir::Kind{"Side", shard.at("sides"), {}});
    for (int32_t side = 0; side < sides.size(); ++side) sides.sides.push_back(side);
    for (const Json& measure : shard.at("measures")) read_measure(measure);
    demand(next_entry_ == document_.at("measures").size());
    if (has_given) {
      shard_.program.has_given = true;
      shard_.program.measures.push_back({.name = document_.at("given").at("condition")});
      shard_.simulation.measures.push_back({Counts{{1, counted_}}});
    }
    return std::move(shard_);
  }

 private:
  void demand(bool holds) const {
    if (!holds) {
      throw Mistake(Code::BadShard, where_,
                    "The figures of this result do not add up. It is damaged.");
    }
  }

  uint64_t count(const Json& number) const {
    demand(number.is_number_unsigned());
    return number;
  }

  int32_t within(const Json& number, int32_t low, int32_t high) const {
    demand(number.is_number() && number >= low && number <= high);
    return static_cast<int32_t>(number.get<double>());
  }

  template <class Enum>
  Enum named(const auto& names, const Json& name) const {
    const auto found = std::ranges::find(names, name.get<std::string>());
    demand(found != names.end());
    return static_cast<Enum>(found - names.begin());
  }

  void read_origin(const Json& shard) {
    shard_.program.title = document_.at("ruleset");
    shard_.from = document_.value("from", "");
    shard_.origin.digest = shard.at("rules");
    shard.at("options").get_to(shard_.origin.options);
    for (const auto& [name, value] : shard.at("settings").items()) {
      shard_.origin.settings.emplace_back(name, value);
    }
    if (!document_.contains("swept")) return;
    for (const auto& [name, value] : document_.at("swept").items()) {
      shard_.swept.emplace_back(name, value);
    }
  }

  /// A shard may have passed through a program that rounds long numbers.
  uint64_t long_count(const Json& object, const std::string& key) const {
    const bool is_safe = object.at(key).get<double>() <= static_cast<double>(kLargestSafeInteger);
    if (is_safe || !object.contains(key + "_text")) return count(object.at(key));
    return count(Json::parse(object.at(key + "_text").get<std::string>()));
  }

  void read_ranges() {
    Simulation& simulation = shard_.simulation;
    simulation = {{long_count(document_, "seed"), long_count(document_, "first_game")},
                  count(document_.at("games")),
                  Engine::Auto};
    GameRange rest{simulation.first.number, simulation.games};
    for (const Json& gap : document_.at("gaps")) {
      const GameRange missing{long_count(gap, "first_game"), long_count(gap, "games")};
      demand(rest.first < missing.first && missing.first < rest.end() &&
             missing.first < missing.end());
      shard_.ranges.push_back({rest.first, missing.first - rest.first});
      rest = {missing.end(), rest.games - shard_.ranges.back().games};
    }
    demand(rest.first < rest.end());
    shard_.ranges.push_back(rest);
  }

  void read_calendar(const Json& shard) {
    ir::Program& program = shard_.program;
    program.turns = within(document_.at("turns"), 1, limits::kTurns);
    for (const Json& start : shard.at("turn_starts")) {
      program.calendar.turn_starts.push_back(within(start, -ir::kNumberLimit, ir::kNumberLimit));
    }
    demand(program.calendar.turn_starts.empty() ||
           std::ssize(program.calendar.turn_starts) == program.turns);
    program.calendar.is_by_days = shard.value("by_days", false);
    const Json& date = shard.at("first_day");
    if (date.is_null()) return;
    program.calendar.first_day = {within(date.at(0), -30'000, 30'000), within(date.at(1), 1, 12),
                                  within(date.at(2), 1, 31)};
  }

  void read_measure(const Json& described) {
    ir::Program& program = shard_.program;
    const ir::Format format{named<Style>(kStyles, described.at("style")),
                            described.at("words"),
                            within(described.at("scale"), 1, ir::kNumberLimit),
                            described.at("unit"),
                            ir::kNoId,
                            within(described.value("digits", Json(0)), 0, ir::kMostDigits)};
    ir::Measure measure{described.at("name"),
                        named<Timing>(kMeasureTimings, described.at("timing"))};
    demand(measure.timing != Timing::FirstTurnWhen || format.style == Style::Turn);
    measure.format = ir::append(program.formats, format);
    const Json& subjects = described.at("subjects");
    if (described.at("of_sides") == true) {
      measure.kind = ir::kSideKind;
      demand(subjects == program.kinds[ir::kSideKind].size());
    } else if (!subjects.is_null()) {
      measure.kind = ir::append(program.kinds, {described.value("kind", "")});
    }

    std::vector<Counts>& slots = shard_.simulation.measures.emplace_back();
    const int32_t width = measure.timing == Timing::EachTurn ? program.turns : 1;
    for (int32_t left = subjects.is_null() ? 1 : within(subjects, 0, limits::kEntities); left > 0;
         --left) {
      if (measure.kind > ir::kSideKind)
        add_subject(measure.kind, document_.at("measures").at(next_entry_));
      for (int32_t turn = 0; turn < width; ++turn) {
        const Json& entry = document_.at("measures").at(next_entry_++);
        demand(entry.at("name") == measure.name);
        slots.push_back(read_counts(format, entry.at("outcomes")));
      }
    }
    program.measures.push_back(std::move(measure));
  }

  void add_subject(int32_t kind, const Json& entry) {
    const std::vector<std::string>& sides = shard_.program.kinds[ir::kSideKind].entities;
    int32_t side = ir::kNone;
    if (entry.contains("side")) {
      const std::string name = entry.at("side");
      side = static_cast<int32_t>(std::ranges::find(sides, name) - sides.begin());
      demand(side < std::ssize(sides));
    }
    shard_.program.kinds[kind].entities.push_back(entry.at("subject"));
    shard_.program.kinds[kind].sides.push_back(side);
  }

  Counts read_counts(const ir::Format& format, const Json& outcomes) const {
    std::vector<Counts::value_type> counts;
    uint64_t left = counted_;
    for (const Json& outcome : outcomes) {
      const uint64_t games = count(outcome.at("count"));
      demand(games <= left);
      left -= games;
      counts.emplace_back(read_value(format, outcome), games);
    }
    demand(left == 0);
    return Counts(std::move(counts));
  }

  int32_t read_value(const ir::Format& format, const Json& outcome) const {
    const Json& value = outcome.at("value");
    if (value.is_null()) return ir::kNone;
    if (value.is_boolean() && format.style == Style::YesNo) return value ? 1 : 0;
    if (format.style == Style::Turn) return within(value, 1, shard_.program.turns);
    if (value.is_string()) return within(outcome.at("code"), -ir::kNumberLimit, INT32_MAX);
    return within(std::round(value.get<double>() * format.scale), -ir::kNumberLimit,
                  ir::kNumberLimit);
  }

  const Json& document_;
  Span where_;
  Shard shard_;
  uint64_t counted_ = 0;
  size_t next_entry_ = 0;
};

}  // namespace

Json shard_as_json(const Results& results) {
  const ir::Program& program = *results.program;
  Json shard{{"version", shard_version(results.drawn)},
             {"rules", results.origin.digest},
             {"settings", Json::object()},
             {"options", results.origin.options},
             {"sides", program.kinds[ir::kSideKind].entities},
             {"first_day", nullptr},
             {"turn_starts", program.calendar.turn_starts},
             {"measures", Json::array()}};
  for (const auto& [name, value] : results.origin.settings) shard["settings"][name] = value;
  if (const auto& date = program.calendar.first_day) {
    shard["first_day"] = {date->year, date->month, date->day};
  }
  if (program.calendar.is_by_days) shard["by_days"] = true;
  for (const ir::Measure& measure : std::span(program.measures).first(program.result_count())) {
    const ir::Format& format = program.formats[measure.format];
    shard["measures"].push_back(
        {{"name", measure.name},
         {"timing", kMeasureTimings.at(static_cast<size_t>(measure.timing))},
         {"subjects", measure.kind == ir::kNoId ? Json() : Json(program.subject_count(measure))},
         {"of_sides", measure.kind == ir::kSideKind},
         {"style", kStyles.at(static_cast<size_t>(format.style))},
         {"words",
          format.style == Style::Entity ? program.kinds[format.subject].entities : format.labels},
         {"scale", format.scale},
         {"unit", format.unit}});
    if (results.heading_of(measure) != measure.name)
      shard["measures"].back()["kind"] = program.kinds[measure.kind].name;
    if (format.digits > 0) shard["measures"].back()["digits"] = format.digits;
  }
  return shard;
}

Shard read_shard(const Json& document, Span where) { return ShardReader(document, where).read(); }

}  // namespace muster
