#include "services/results/description.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/rows/columns.h"
#include "services/results/results_json.h"
#include "services/results/settable.h"

namespace muster {
namespace {

using Base = Type::Base;
using Role = Outline::Field::Role;

class Describer {
 public:
  explicit Describer(const CompiledRules& rules)
      : rules_(&rules), program_(&rules.program()), outline_(&rules.outline()) {}

  Json describe() const {
    const Compilation& compilation = rules_->compilation();
    Json document{{"format", kJsonFormat},
                  {"ruleset", program_->title},
                  {"playable", !compilation.unplayable},
                  {"sides", program_->kinds[ir::kSideKind].entities},
                  {"turns", program_->turns}};
    for (const char* list : {"turn_times", "phases", "settings", "kinds", "tracks", "events",
                             "choices", "measures", "queries", "briefings"}) {
      document[list] = Json::array();
    }
    add_time(document);
    for (const Outline::Setting& setting : outline_->settings) {
      document["settings"].push_back(
          named(setting, {{"value", value_of(setting.type, setting.value)}}));
    }
    for (int32_t id = 0; id < std::ssize(program_->kinds); ++id)
      document["kinds"].push_back(kind(id));
    document["tracks"] = fields_of(ir::kNoId);
    for (const Outline::Event& event : outline_->events) {
      document["events"].push_back({{"name", event.name}, {"values", all_named(event.parameters)}});
    }
    for (const Outline::Choice& choice : outline_->choices) {
      document["choices"].push_back(named(choice, {{"may_decline", choice.may_decline}}));
    }
    add_measures(document["measures"]);
    for (const Outline::Query& each : outline_->queries) document["queries"].push_back(query(each));
    for (const Briefing& briefing : compilation.briefings) {
      document["briefings"].push_back(
          {{"side", side_name(briefing.audience)}, {"text", briefing.text}});
    }
    document["tables"] = tables_as_json(*rules_);
    document["rests_on"] = premises_as_json(compilation.premises);
    return document;
  }

 private:
  Json side_name(int32_t side) const {
    return side < 0 ? Json() : Json(program_->kinds[ir::kSideKind].entities[side]);
  }

  Json value_of(const Type& type, int32_t value) const {
    return value_as_json(*program_, rules_->glossary().format_of(type), value);
  }

  Json type_of(const Type& type) const {
    static constexpr std::array kSorts{"none", "yes_no", "number", "distance", "time", "duration",
                                       "word", "text",   "entity", "row",      "pile"};
    const ir::Format format = rules_->glossary().format_of(type);
    Json described{{"sort", kSorts.at(static_cast<size_t>(type.base))},
                   {"text", rules_->glossary().describe(type)},
                   {"optional", type.range.may_be_none()},
                   {"words", format.labels}};
    if (type.base == Base::Entity) described["kind"] = program_->kinds[type.subject].name;
    if (type.base == Base::Distance) described["unit"] = format.unit;
    if (type.is_quantity()) {
      described["low"] = as_cell(type.range.low, format.scale);
      described["high"] = as_cell(type.range.high, format.scale);
    }
    return described;
  }

  Json named(const Outline::Named& item, const Json& more = Json::object()) const {
    Json described{{"name", item.name}, {"type", type_of(item.type)}};
    described.update(more);
    return described;
  }

  Json all_named(const std::vector<Outline::Named>& items) const {
    Json list = Json::array();
    for (const Outline::Named& item : items) list.push_back(named(item));
    return list;
  }

  void add_time(Json& document) const {
    for (const int32_t start : program_->calendar.turn_starts) {
      document["turn_times"].push_back(ir::describe_time(program_->calendar, start));
    }
    for (const ir::Step& step : program_->steps) {
      if (step.assumed || step.place > 0) continue;
      document["phases"].push_back({{"name", step.phase}, {"for_each_side", step.place == 0}});
    }
  }

  Json fields_of(int32_t kind) const {
    static constexpr std::array kRoles{"fixed", "changing", "fact", "deck"};
    Json fields = Json::array();
    for (const Outline::Field& field : outline_->fields) {
      if (field.kind != kind) continue;
      const bool is_secret =
          field.role != Role::Fixed && program_->variables[field.variable].known_to != ir::kNoId;
      fields.push_back(named(
          field, {{"role", kRoles.at(static_cast<size_t>(field.role))}, {"secret", is_secret}}));
    }
    return fields;
  }

  Json kind(int32_t id) const {
    const ir::Kind& listed = program_->kinds[id];
    Json entities = Json::array();
    for (int32_t entity = 0; entity < listed.size(); ++entity) {
      const std::string short_name = rules_->glossary().id_of(id, entity);
      entities.push_back({{"name", listed.entities[entity]},
                          {"id", short_name.empty() ? Json() : Json(short_name)},
                          {"side", side_name(listed.sides[entity])}});
    }
    return {{"name", listed.name}, {"fields", fields_of(id)}, {"entities", entities}};
  }

  void add_measures(Json& measures) const {
    for (size_t at = 0; at < program_->result_count(); ++at) {
      const ir::Measure& measure = program_->measures[at];
      measures.push_back(named(
          {measure.name, outline_->measures[at]},
          {{"kind", measure.kind == ir::kNoId ? Json() : Json(program_->kinds[measure.kind].name)},
           {"timing", kMeasureTimings.at(static_cast<size_t>(measure.timing))}}));
    }
  }

  Json query(const Outline::Query& outlined) const {
    static constexpr std::array kSorts{"definition", "table", "requirement"};
    Json forms = Json::array();
    for (const Outline::Form& form : outlined.forms) {
      Json inputs = Json::array();
      for (const Outline::Input& input : form.inputs) {
        inputs.push_back(named(input, {{"required", !input.usual}}));
        if (input.usual) inputs.back()["default"] = value_of(input.type, *input.usual);
      }
      forms.push_back(inputs);
    }
    return {{"name", outlined.name},
            {"sort", kSorts.at(static_cast<size_t>(outlined.sort))},
            {"rolls", outlined.rolls},
            {"forms", forms},
            {"results", all_named(outlined.results)}};
  }

  const CompiledRules* rules_;
  const ir::Program* program_;
  const Outline* outline_;
};

std::string typed(const Json& item) {
  const Json& type = item.at("type");
  return fmt::format("{}: {}{}", item.at("name").get<std::string>(),
                     type.at("text").get<std::string>(),
                     type.at("optional") == true && type.at("sort") != "none" ? ", or none" : "");
}

std::string line(size_t depth, const std::string& text) {
  return std::string(2 * depth, ' ') + printable(text) + "\n";
}

std::string typed_lines(size_t depth, const Json& items) {
  std::string text;
  for (const Json& item : items) {
    std::string remark = item.value("role", "") == "fact" ? " (a fact)" : "";
    if (item.value("secret", false)) remark += " (secret)";
    if (!item.value("required", true)) remark = " (can be left out)";
    text += line(depth, typed(item) + remark);
  }
  return text;
}

std::string queries_as_text(const Json& queries) {
  std::string text;
  for (const Json& query : queries) {
    text += line(1, query.at("name").get<std::string>() +
                        (query.at("rolls") == true ? ", which rolls" : ""));
    for (const Json& form : query.at("forms")) {
      if (form.empty()) continue;
      text += line(2, &form == &query.at("forms").front() ? "takes" : "or takes") +
              typed_lines(3, form);
    }
    text += line(2, "gives") + typed_lines(3, query.at("results"));
  }
  return text;
}

}  // namespace

std::string description_as_json(const CompiledRules& rules) {
  return json_text(Describer(rules).describe());
}

std::string description_as_text(const CompiledRules& rules) {
  const Json document = Describer(rules).describe();
  std::string text = line(0, rules.program().title);
  const auto section = [&](const std::string& heading, const std::string& lines) {
    if (!lines.empty()) text += "\n" + line(0, heading) + lines;
  };
  std::string settings;
  for (const Outline::Setting& setting : rules.outline().settings) {
    settings +=
        line(1, fmt::format("{} = {} ({})", setting.name, rules.spell(setting.type, setting.value),
                            rules.glossary().describe(setting.type)));
  }
  section("Settings", settings);
  for (const Json& kind : document.at("kinds")) {
    section(fmt::format("{} ({} of them)", kind.at("name").get<std::string>(),
                        kind.at("entities").size()),
            typed_lines(1, kind.at("fields")));
  }
  section("Tracks, facts and decks", typed_lines(1, document.at("tracks")));
  std::string events;
  for (const Json& event : document.at("events")) {
    events += line(1, event.at("name")) + typed_lines(2, event.at("values"));
  }
  section("Events", events);
  section("Tables", tables_as_text(rules));
  section("Choices", typed_lines(1, document.at("choices")));
  section("Measures", typed_lines(1, document.at("measures")));
  section("Queries, for 'muster eval'", queries_as_text(document.at("queries")));
  section("Besides settings, --set, --sweep and --vary take names like these",
          examples_to_set(rules));
  return text;
}

}  // namespace muster
