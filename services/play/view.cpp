#include "services/play/view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/results/results_json.h"

namespace muster {
namespace {

using Sight = Reading::Sight;

/// Hears who may know the answer to a query.
struct Audience final : Host {
  void hear(const ir::Instruction& /*say*/, std::span<const int32_t> operands) override {
    last = operands.front();
  }

  int32_t last = ir::kUmpireOnly;
};

/// Several kinds can have a name, so an entity of the wrong kind is a mistake only if none fits.
using Complaint = std::optional<Mistake>;

/// The entity of a path such as "Sumner.arrival", if the path ends in the name. With no kind, the
/// path has to be the name alone.
std::optional<int32_t> subject_in(const Session& session, const std::string& path,
                                  const std::string& name, int32_t kind, Complaint& complaint) {
  if (kind == ir::kNoId) return path == name ? std::optional(0) : std::nullopt;
  if (!path.ends_with("." + name)) return std::nullopt;
  const Glossary& glossary = session.rules()->glossary();
  try {
    return glossary.read(path.substr(0, path.size() - name.size() - 1), glossary.entity_type(kind),
                         "The owner of '" + name + "'");
  } catch (const Mistake& mistake) {
    complaint = mistake;
    return std::nullopt;
  }
}

std::optional<Reading> read_definition(const Session& session, const std::string& path,
                                       Viewer viewer, Complaint& complaint) {
  for (const Outline::Query& query : session.rules()->outline().queries) {
    const Outline::Form& form = query.forms.front();
    const auto parameters = std::ranges::count(form.inputs, ir::Op::Parameter, &Outline::Input::op);
    const bool is_of_entity =
        parameters == 1 && form.inputs.front().type.base == Type::Base::Entity;
    if (query.sort == Outline::Query::Sort::Table || (parameters > 0 && !is_of_entity)) continue;
    const auto subject =
        subject_in(session, path, query.name.substr(query.name.rfind('.') + 1),
                   is_of_entity ? form.inputs.front().type.subject : ir::kNoId, complaint);
    if (!subject) continue;
    if (query.rolls) {
      throw Mistake(Code::BadInput, {}, "'{}' rolls dice, so it has no one value to read.",
                    query.name);
    }

    Audience audience;
    Game copy = session.game().watched_by(&audience);
    const auto value = copy.call(session.program().entries[form.entry].function, {&*subject, 1});
    Reading reading{Sight::Hidden,
                    session.rules()->glossary().format_of(query.results.front().type)};
    // Whether it faults can depend on a secret.
    if (!value && !viewer) {
      throw Stopped(session.rules()->shared_sources(),
                    {{.span = copy.fault().span, .message = copy.fault().message}});
    }
    if (value && may_hear(viewer, audience.last)) {
      reading.sight = Sight::Plain;
      reading.value = *value;
    }
    return reading;
  }
  return std::nullopt;
}

/// Measures see everything, so they are for the umpire alone.
std::optional<Reading> read_measure(const Session& session, const std::string& path, Viewer viewer,
                                    Complaint& complaint) {
  const ir::Program& program = session.program();
  for (const ir::Measure& measure : program.measures) {
    if (measure.timing == ir::Measure::Timing::EachTurn) continue;
    if (const auto subject = subject_in(session, path, measure.name, measure.kind, complaint)) {
      if (viewer) return Reading{Sight::Hidden, program.formats[measure.format]};
      return Reading{Sight::Plain, program.formats[measure.format],
                     session.game().slots(measure.variable)[*subject]};
    }
  }
  return std::nullopt;
}

Json fields_as_json(const Session& session, int32_t kind, int32_t entity, Viewer viewer) {
  Json values = Json::object();
  for (const Outline::Field& field : session.rules()->outline().fields) {
    if (field.kind != kind) continue;
    const Reading reading = read_field(session, {&field, entity}, viewer);
    const Json value = value_as_json(session.program(), reading.format, reading.value);
    Json& written = values[field.name] = value;
    if (reading.is_pile) written = {{"count", value}};
    if (reading.is_pile && reading.sight == Sight::Plain) written["cards"] = Json::object();
    for (const auto& [card, copies] : reading.cards) {
      written["cards"][card] = written["cards"].value(card, 0) + copies;
    }
    if (reading.sight == Sight::Plain) continue;
    if (!reading.is_pile) written = Json::object();
    written["hidden"] = true;
    if (reading.sight == Sight::LastRevealed) written["last_revealed"] = value;
  }
  return values;
}

}  // namespace

std::string Reading::text(const ir::Program& program) const {
  if (!is_pile) return sight == Sight::Hidden ? "hidden" : ir::describe(program, format, value);
  if (value == ir::kNone) return "hidden";
  std::vector<std::string> parts;
  parts.reserve(cards.size());
  for (const auto& [card, copies] : cards) parts.push_back(fmt::format("{} {}", copies, card));
  return parts.empty() ? fmt::format("{} card{}", value, value == 1 ? "" : "s")
                       : fmt::format("{}", fmt::join(parts, ", "));
}

Reading read_field(const Session& session, FieldOf place, Viewer viewer) {
  const Outline::Field& field = *place.field;
  const ir::Program& program = session.program();
  Reading reading{may_hear(viewer, session.knower_of(place)) ? Sight::Plain : Sight::Hidden,
                  session.rules()->glossary().format_of(field.type)};
  if (field.type.base == Type::Base::Pile) {
    const ir::Variable& pile = program.variables[field.variable];
    const auto counts =
        session.game().slots(field.variable).subspan(place.entity * pile.width, pile.width);
    reading.is_pile = true;
    if (reading.sight == Sight::Plain || !field.has_secret_size)
      reading.value = std::reduce(counts.begin(), counts.end());
    for (int32_t card = 0; card < pile.width && reading.sight == Sight::Plain; ++card) {
      if (counts[card] == 0) continue;
      reading.cards.emplace_back(ir::describe(program, program.formats[pile.index_format], card),
                                 counts[card]);
    }
  } else if (field.role == Outline::Field::Role::Fixed) {
    reading.value = field.values[place.entity];
  } else if (reading.sight == Sight::Plain) {
    reading.value = session.game().slots(field.variable)[place.entity];
  } else if (const int32_t seen = session.game().slots(field.seen)[place.entity];
             seen != kNeverSeen) {
    reading.sight = Sight::LastRevealed;
    reading.value = seen;
  }
  return reading;
}

Reading read_path(const Session& session, std::string_view path, Viewer viewer) {
  Complaint complaint;
  try {
    if (const auto place = session.find_field(path)) return read_field(session, *place, viewer);
  } catch (const Mistake& mistake) {
    complaint = mistake;
  }
  const std::string whole = normalised(trimmed(path));
  if (const auto reading = read_definition(session, whole, viewer, complaint)) return *reading;
  if (const auto reading = read_measure(session, whole, viewer, complaint)) return *reading;
  if (complaint) throw Mistake(*complaint);
  std::vector<std::string> known;
  std::ranges::transform(session.rules()->outline().fields, std::back_inserter(known),
                         &Outline::Field::name);
  std::ranges::transform(session.program().measures, std::back_inserter(known), &ir::Measure::name);
  const std::string name = whole.substr(whole.rfind('.') + 1);
  if (name == whole && std::ranges::count(known, name) > 0) {
    throw Mistake(Code::BadInput, {}, "Say whose '{0}' this is, as in NAME.{0}.", name);
  }
  throw Mistake(Code::BadInput, {},
                "There is no field, track, definition or measure '{}' to read.{}", name,
                suggestion(name, known));
}

std::string state_as_json(const Session& session, Viewer viewer) {
  const ir::Program& program = session.program();
  const Game& game = session.game();
  Json state{{"format", kJsonFormat},     {"turn", game.turn()},
             {"over", session.is_over()}, {"tracks", fields_as_json(session, ir::kNoId, 0, viewer)},
             {"entities", Json::array()}, {"measures", Json::array()}};
  for (int32_t kind = 0; kind < std::ssize(program.kinds); ++kind) {
    for (int32_t entity = 0; entity < program.kinds[kind].size(); ++entity) {
      if (!session.exists(kind, entity)) continue;
      state["entities"].push_back({{"kind", program.kinds[kind].name},
                                   {"name", program.kinds[kind].entities[entity]},
                                   {"fields", fields_as_json(session, kind, entity, viewer)}});
    }
  }
  if (!viewer) state["measures"] = measures_as_json(program, game);
  return json_text(state);
}

}  // namespace muster
