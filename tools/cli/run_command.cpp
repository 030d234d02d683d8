#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/prepare.h"
#include "tools/cli/workspace.h"
#include "tools/results/journal.h"
#include "tools/results/json.h"
#include "tools/results/layout.h"
#include "tools/results/write.h"

namespace muster {
namespace {

constexpr std::array kChannels{"told", "explained", "refused"};

/// One finished game, as one side or the umpire has seen it.
struct Record {
  struct Reading {
    const ir::Measure* measure;
    std::optional<std::string> subject;
    int32_t turn;
    int32_t value;
  };

  const ir::Program* program;
  const Compilation* compilation;
  const Journal* journal;
  GameId id;
  std::optional<int32_t> side;
  std::vector<Reading> readings;

  std::string audience_of(int32_t audience) const {
    if (audience >= 0) return program->kinds[ir::kSideKind].entities[audience];
    return audience == ir::kEveryone ? "everyone" : "umpire";
  }
  bool hears(const Briefing& briefing) const {
    return !side || briefing.audience == ir::kEveryone || briefing.audience == *side;
  }
};

std::vector<Record::Reading> read_measures(const ir::Program& program, const Game& game) {
  std::vector<Record::Reading> readings;
  for (const ir::Measure& measure : program.measures) {
    const int32_t width = program.variables[measure.variable].width;
    for (int32_t slot = 0; slot < program.subject_count(measure) * width; ++slot) {
      const auto subject = measure.kind == ir::kNoId
                               ? std::nullopt
                               : std::optional(program.kinds[measure.kind].entities[slot / width]);
      readings.push_back({&measure, subject,
                          measure.timing == ir::Measure::Timing::EachTurn ? (slot % width) + 1 : 0,
                          game.slots(measure.variable)[slot]});
    }
  }
  return readings;
}

std::string as_text(const Record& record) {
  const ir::Program& program = *record.program;
  std::string text = fmt::format(
      "{}\ngame {} of seed {}{}\n\n", printable(program.title), record.id.number, record.id.seed,
      record.side ? ", as " + printable(record.audience_of(*record.side)) + " sees it" : "");
  for (const Briefing& briefing : record.compilation->briefings) {
    if (record.hears(briefing)) {
      text += wrapped("", (briefing.audience >= 0
                               ? "For " + record.audience_of(briefing.audience) + ": "
                               : "") +
                              briefing.text) +
              "\n";
    }
  }
  text += record.journal->text(record.side);
  const ir::Measure* last = nullptr;
  for (const Record::Reading& reading : record.readings) {
    if (std::exchange(last, reading.measure) != reading.measure) {
      text += "\n" + printable(reading.measure->name);
    }
    if (reading.turn <= 1) text += reading.subject ? "\n  " + printable(*reading.subject) : "";
    text +=
        (reading.turn <= 1 ? ": " : ", ") +
        printable(ir::describe(program, program.formats[reading.measure->format], reading.value));
  }
  if (last != nullptr) text += "\n";
  return record.side
             ? text
             : text + premises_as_text(record.compilation->premises, "\nThis game rests on:");
}

std::string as_json(const Record& record, const Sources& sources) {
  const ir::Program& program = *record.program;
  Json document{{"format", kJsonFormat},
                {"method", "run"},
                {"ruleset", program.title},
                {"seed", record.id.seed},
                {"game", record.id.number}};
  if (!record.side) document["rests_on"] = premises_as_json(record.compilation->premises);
  document["briefings"] = document["journal"] = Json::array();
  for (const Briefing& briefing : record.compilation->briefings) {
    if (record.hears(briefing)) {
      document["briefings"].push_back(
          {{"audience", record.audience_of(briefing.audience)}, {"text", briefing.text}});
    }
  }
  for (const Journal::Line& line : record.journal->lines()) {
    if (!line.is_heard_by(record.side)) continue;
    document["journal"].push_back({{"turn", line.turn},
                                   {"phase", line.step},
                                   {"kind", kChannels.at(static_cast<size_t>(line.speech.channel))},
                                   {"audience", record.audience_of(line.speech.audience)},
                                   {"text", line.speech.text}});
    // Where in the rules a message comes from can tell a side which branch a secret took.
    if (!record.side) {
      document["journal"].back()["position"] = position_as_json(sources, line.speech.span);
    }
  }
  document["measures"] = Json::array();
  for (const Record::Reading& reading : record.readings) {
    Json entry{{"name", reading.measure->name},
               {"subject", reading.subject ? Json(*reading.subject) : Json(nullptr)}};
    if (reading.turn > 0) entry["turn"] = reading.turn;
    entry["value"] =
        value_as_json(program, program.formats[reading.measure->format], reading.value);
    document["measures"].push_back(entry);
  }
  return json_text(document);
}

std::string as_csv(const Record& record) {
  std::string text = "turn,phase,kind,audience,text\n";
  for (const Journal::Line& line : record.journal->lines()) {
    if (!line.is_heard_by(record.side)) continue;
    text +=
        fmt::format("{},{},{},{},{}\n", line.turn, csv_text(line.step),
                    kChannels.at(static_cast<size_t>(line.speech.channel)),
                    csv_text(record.audience_of(line.speech.audience)), csv_text(line.speech.text));
  }
  return text;
}

}  // namespace

Status run_command(const Options& options) {
  Library library = open_library(options);
  const Compilation compilation = compile_to_play(options.request, library);
  if (!compilation.program) return kFailed;
  const ir::Program program = ir::prepare_for_watching(*compilation.program);
  const auto& sides = program.kinds[ir::kSideKind].entities;
  const auto side = std::ranges::find(sides, options.as_side);
  if (!options.as_side.empty() && side == sides.end()) {
    print_diagnostics(library, {Mistake(library.sources().add("--as", options.as_side),
                                        "There is no such side. It can be {}.", listed(sides))
                                    .diagnostic});
    return kFailed;
  }

  const Bytecode bytecode(program);
  Journal journal(program);
  Game game(bytecode, options.game, &journal);
  journal.follow(game);
  const bool finished = game.play() == Game::Status::Over;

  Record record{&program, &compilation, &journal, options.game, {}, {}};
  if (!options.as_side.empty()) record.side = side - sides.begin();
  // Measures see everything, so one side's view leaves them out.
  if (finished && !record.side) record.readings = read_measures(program, game);
  if (options.format == OutputFormat::Text) write_output(options, as_text(record));
  if (options.format == OutputFormat::Json) {
    write_output(options, as_json(record, library.sources()));
  }
  if (options.format == OutputFormat::Csv) write_output(options, as_csv(record));
  if (!finished && record.side) {
    fmt::print(stderr,
               "muster: error: A fault stopped the game. It may show a secret, so run without --as "
               "to see it.\n");
  } else if (!finished) {
    print_fault(library, program, journal.refusals(game.fault()), game.fault(), options.game.seed);
  }
  return finished ? kDone : kFailed;
}

}  // namespace muster
