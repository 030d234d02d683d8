#include "services/umpire/panel.h"

#include <algorithm>
#include <array>
#include <map>

#include "runtime/ir/describe.h"
#include "services/formats/json.h"
#include "services/play/orders.h"
#include "services/play/view.h"
#include "services/results/game_columns.h"

namespace muster {
namespace {

const std::vector<std::string>& sides_of(const Session& session) {
  return session.program().kinds[ir::kSideKind].entities;
}

Json side_or_null(const Session& session, int32_t side) {
  return side < 0 ? Json() : Json(sides_of(session)[side]);
}

Json lines_as_json(const Session& session, const std::vector<Journal::Line>& lines) {
  using Channel = ir::Message::Channel;
  Json list = Json::array();
  for (const Journal::Line& line : lines) {
    const char* sort = line.is_chance ? "chance" : "change";
    if (line.channel == Channel::Told) sort = "told";
    if (line.channel == Channel::Refused) sort = "refused";
    list.push_back({{"when", ir::describe_turn(session.program(), line.turn)},
                    {"step", line.step},
                    {"sort", sort},
                    {"text", line.text},
                    {"secret", line.audience != ir::kEveryone},
                    {"side", side_or_null(session, line.audience)}});
  }
  return list;
}

class PanelWriter {
 public:
  PanelWriter(const Session& session, const Page& page) : session_(&session), page_(&page) {}

  Json write(bool is_shared) {
    const ir::Program& program = session_->program();
    const Game& game = session_->game();
    const std::vector<int32_t>& starts = program.calendar.turn_starts;
    const bool has_time = game.turn() > 0 && !starts.empty();
    const Json ordering = may_order(is_shared);
    // An undo could take back another side's order, and being offered one would show that there is
    // one.
    const bool may_undo = !is_shared || ordering.empty();
    Json panel{
        {"title", program.title},
        {"turn", game.turn()},
        {"turns", program.turns},
        {"time",
         has_time ? Json(ir::describe_time(program.calendar, starts[game.turn() - 1])) : Json()},
        {"step", step_name(program, game.place(), game.side())},
        {"over", session_->is_over()},
        {"shared", is_shared},
        {"secret", page_->is_secret},
        {"viewer", side_or_null(*session_, page_->viewer.value_or(ir::kEveryone))},
        {"sides", sides_of(*session_)},
        {"called", Json::array()},
        {"may_order", ordering},
        {"can_undo", may_undo && std::ranges::any_of(session_->moves(), &Move::opens_call)},
        {"can_redo", session_->can_redo()},
        {"has_odds", program.result_count() > 0},
        {"prompt", prompt()},
        {"notes", notes()},
        {"news", lines_as_json(*session_, page_->news)},
        {"rolls_left_out", page_->rolls_left_out},
        {"events", events()},
        {"position", position()},
        {"results", results(is_shared)}};
    for (const int32_t side : page_->called) panel["called"].push_back(sides_of(*session_)[side]);
    panel["inputs"] = std::move(inputs_);
    return panel;
  }

 private:
  /// Its place in `inputs`, where a roster's many values can share one list of options. An order's
  /// entities are those of the side that writes it, if that has any.
  size_t input(const Type& type, int32_t owner = ir::kEveryone) {
    const Glossary& glossary = session_->rules()->glossary();
    Json options = Json::array();
    const auto offer = [&](const std::string& label, const std::string& id = "") {
      options.push_back({{"label", label}, {"value", id.empty() ? label : id}});
    };
    if (type.base == Type::Base::Entity) {
      const ir::Kind& kind = session_->program().kinds[type.subject];
      const bool is_own =
          owner >= 0 && type.subject != ir::kSideKind && std::ranges::count(kind.sides, owner) > 0;
      for (int32_t entity = 0; entity < kind.size(); ++entity) {
        if (session_->exists(type.subject, entity) && (!is_own || kind.sides[entity] == owner))
          offer(kind.entities[entity], glossary.id_of(type.subject, entity));
      }
    } else if (const ir::Format format = glossary.format_of(type);
               format.style == ir::Format::Style::YesNo) {
      offer("yes");
      offer("no");
    } else {
      for (const std::string& label : format.labels) {
        if (!label.empty()) offer(label);
      }
    }
    if (type.range.may_be_none()) offer("none");
    inputs_.push_back({{"text", glossary.describe(type)},
                       {"is_typed", type.is_quantity()},
                       {"options", std::move(options)}});
    return inputs_.size() - 1;
  }

  Json prompt() {
    static constexpr std::array kSorts{"play", "hand_over", "hand_back", "choice",
                                       "roll", "draw",      "order",     "value"};
    const Prompt& asks = page_->asks;
    return {{"sort", kSorts.at(static_cast<size_t>(asks.sort))},
            {"words", asks.words},
            {"options", asks.options},
            {"usual", optional_text(asks.usual)},
            {"dice", asks.dice},
            {"needs_faces", asks.needs_faces},
            {"orders_left", asks.orders_left},
            {"input", asks.order
                          ? Json(input(asks.order->field->type, session_->knower_of(*asks.order)))
                          : Json()}};
  }

  Json notes() const {
    static constexpr std::array kSorts{"plain", "briefing", "refusal"};
    Json list = Json::array();
    for (const Note& note : page_->notes)
      list.push_back({{"sort", kSorts.at(static_cast<size_t>(note.sort))}, {"text", note.text}});
    return list;
  }

  Json may_order(bool is_shared) const {
    Json sides = Json::array();
    if (!can_still_order(*session_)) return sides;
    for (int32_t side = 0; side < std::ssize(sides_of(*session_)); ++side) {
      if ((is_shared || may_hear(page_->viewer, side)) && !orders_of(*session_, side).empty())
        sides.push_back(sides_of(*session_)[side]);
    }
    return sides;
  }

  Json events() {
    Json list = Json::array();
    for (const Outline::Event& event : session_->rules()->outline().events) {
      if (event.is_for_rules) continue;
      Json values = Json::array();
      for (const Outline::Named& value : event.parameters)
        values.push_back({{"name", value.name}, {"input", input(value.type)}});
      list.push_back({{"name", event.name},
                      {"cued", std::ranges::count(page_->events, &event) > 0},
                      {"values", std::move(values)}});
    }
    return list;
  }

  Json values_of(int32_t kind, int32_t entity) {
    using Role = Outline::Field::Role;
    Json values = Json::array();
    for (const Outline::Field& field : session_->rules()->outline().fields) {
      if (field.kind != kind || field.role == Role::Fixed) continue;
      const FieldOf place{&field, entity};
      const Reading reading = read_field(*session_, place, page_->viewer);
      if (reading.sight == Reading::Sight::Hidden && !reading.is_pile) continue;
      const bool can_set = !reading.is_pile && reading.sight == Reading::Sight::Plain;
      if (can_set && !field_inputs_.contains(&field)) field_inputs_[&field] = input(field.type);
      values.push_back({{"name", as_words(field.name)},
                        {"path", session_->path_of(place)},
                        {"text", reading.text(session_->program())},
                        {"last_seen", reading.sight == Reading::Sight::LastRevealed},
                        {"secret", session_->knower_of(place) != ir::kEveryone},
                        {"is_fact", field.role == Role::Fact},
                        {"cued", std::ranges::count(page_->facts, place) > 0},
                        {"input", can_set ? Json(field_inputs_[&field]) : Json()}});
    }
    return values;
  }

  Json position() {
    Json owners = Json::array();
    const auto add = [&](Json name, int32_t side, Json values) {
      if (values.empty()) return;
      owners.push_back({{"name", std::move(name)},
                        {"side", side_or_null(*session_, side)},
                        {"values", std::move(values)}});
    };
    add(nullptr, ir::kEveryone, values_of(ir::kNoId, 0));
    const std::vector<ir::Kind>& kinds = session_->program().kinds;
    for (int32_t kind = 0; kind < std::ssize(kinds); ++kind) {
      for (int32_t entity = 0; entity < kinds[kind].size(); ++entity) {
        if (session_->exists(kind, entity))
          add(kinds[kind].entities[entity], kinds[kind].sides[entity], values_of(kind, entity));
      }
    }
    return owners;
  }

  /// Measures see everything, but players who share a screen have nothing left to hide at the end.
  Json results(bool is_shared) const {
    Json list = Json::array();
    if (!session_->is_over() || (page_->viewer && !is_shared)) return list;
    const ir::Program& program = session_->program();
    for (const GameColumn& column : game_columns(program)) {
      const ir::Measure& measure = program.measures[column.measure];
      if (measure.timing == ir::Measure::Timing::EachTurn) continue;
      const int32_t value = session_->game().slots(measure.variable)[column.slot];
      list.push_back({{"name", as_words(column.title)},
                      {"text", ir::describe(program, program.formats[measure.format], value)}});
    }
    return list;
  }

  const Session* session_;
  const Page* page_;
  Json inputs_ = Json::array();
  std::map<const Outline::Field*, size_t> field_inputs_;
};

}  // namespace

std::string panel_as_json(const Session& session, const Page& page, bool is_shared) {
  return json_line(PanelWriter(session, page).write(is_shared));
}

std::string log_as_json(const Session& session, Viewer viewer) {
  return json_line(lines_as_json(session, session.journal().lines(viewer)));
}

}  // namespace muster
