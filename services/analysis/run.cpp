#include "services/analysis/run.h"

#include <array>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/prepare.h"
#include "services/analysis/analysis.h"
#include "services/formats/layout.h"
#include "services/results/game_columns.h"
#include "services/results/results_json.h"
#include "services/results/write.h"

namespace muster {
namespace {

constexpr std::array kChannels{"told", "explained", "refused"};

/// One finished game, as one side or the umpire has seen it.
struct Record {
  const ir::Program* program;
  const Compilation* compilation;
  const Journal* journal;
  GameId id;
  Viewer side;
  /// Null where the measures are not to be shown.
  const Game* finished = nullptr;

  std::string audience_of(int32_t audience) const {
    if (audience >= 0) return program->kinds[ir::kSideKind].entities[audience];
    return audience == ir::kEveryone ? "everyone" : "umpire";
  }
};

std::string measures_as_text(const ir::Program& program, const Game& game) {
  std::string text;
  for (const GameColumn& column : game_columns(program)) {
    const ir::Measure& measure = program.measures[column.measure];
    if (column.slot == 0) text += "\n" + printable(measure.name);
    if (column.turn <= 1 && column.subject) text += "\n  " + printable(*column.subject);
    text += (column.turn <= 1 ? ": " : ", ") +
            printable(ir::describe(program, program.formats[measure.format],
                                   game.slots(measure.variable)[column.slot]));
  }
  return text.empty() ? text : text + "\n";
}

std::string as_text(const Record& record) {
  const ir::Program& program = *record.program;
  std::string text = fmt::format(
      "{}\ngame {} of seed {}{}\n\n", printable(program.title), record.id.number, record.id.seed,
      record.side ? ", as " + printable(record.audience_of(*record.side)) + " sees it" : "");
  for (const Briefing& briefing : record.compilation->briefings) {
    if (may_hear(record.side, briefing.audience)) {
      text += wrapped("", (briefing.audience >= 0
                               ? "For " + record.audience_of(briefing.audience) + ": "
                               : "") +
                              briefing.text) +
              "\n";
    }
  }
  text += record.journal->text(record.side);
  if (record.finished != nullptr) text += measures_as_text(program, *record.finished);
  return record.side
             ? text
             : text + premises_as_text(record.compilation->premises, "\nThis game rests on:");
}

std::string as_json(const Record& record, const Sources& sources) {
  const ir::Program& program = *record.program;
  Json document{{"format", kJsonFormat}, {"method", "run"}, {"ruleset", program.title}};
  document.update(seed_as_json(record.id.seed));
  document.update(game_number_as_json("game", record.id.number));
  if (!record.side) document["rests_on"] = premises_as_json(record.compilation->premises);
  document["briefings"] = document["journal"] = Json::array();
  for (const Briefing& briefing : record.compilation->briefings) {
    if (may_hear(record.side, briefing.audience)) {
      document["briefings"].push_back(
          {{"audience", record.audience_of(briefing.audience)}, {"text", briefing.text}});
    }
  }
  for (const Journal::Line& line : record.journal->lines(record.side)) {
    document["journal"].push_back({{"turn", line.turn},
                                   {"phase", line.step},
                                   {"kind", kChannels.at(static_cast<size_t>(line.channel))},
                                   {"audience", record.audience_of(line.audience)},
                                   {"text", line.text}});
    // Where in the rules a message comes from can tell a side which branch a secret took.
    if (!record.side) {
      document["journal"].back()["position"] = position_as_json(sources, line.span);
    }
  }
  document["measures"] =
      record.finished == nullptr ? Json::array() : measures_as_json(program, *record.finished);
  return json_text(document);
}

std::string as_csv(const Record& record) {
  std::string text = "turn,phase,kind,audience,text\n";
  for (const Journal::Line& line : record.journal->lines(record.side)) {
    text += fmt::format("{},{},{},{},{}\n", line.turn, csv_text(line.step),
                        kChannels.at(static_cast<size_t>(line.channel)),
                        csv_text(record.audience_of(line.audience)), csv_text(line.text));
  }
  return text;
}

}  // namespace

GameRecord run_game(const CompiledRules& rules, GameId id, Viewer viewer, OutputFormat format) try {
  rules.demand_playable();
  const ir::Program program = ir::prepare_for_watching(rules.program());
  const Bytecode bytecode(program);
  Journal journal(program);
  Game game(bytecode, id, &journal);
  journal.follow(game);
  GameRecord played{.is_finished = game.play() == Game::Status::Over};
  // Measures see everything, so one side's view leaves them out.
  const Record record{&program, &rules.compilation(),
                      &journal, id,
                      viewer,   played.is_finished && !viewer ? &game : nullptr};
  if (format == OutputFormat::AsJson) {
    played.text = as_json(record, rules.sources());
  } else {
    played.text = format == OutputFormat::AsCsv ? as_csv(record) : as_text(record);
  }
  if (!played.is_finished && !viewer)
    played.faults = in_game(program, journal.refusals(game.fault()), game.fault(), id.seed);
  return played;
} catch (const Mistake& too_long) {
  throw JobFailure(rules.shared_sources(), {too_long.diagnostic});
}

}  // namespace muster
