#include "compiler/lower/outputs/find_premises.h"

#include <algorithm>
#include <set>

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Expr;
using Sort = Premise::Sort;

/// A text whose values are all known before play.
std::string fixed_text(Model& model, const Expr& text) {
  std::string words;
  model.diagnostics.attempt([&] {
    for (const Expr& part : text.parts<form::Text>().pieces) {
      words +=
          part.is<form::Prose>() ? part.name.text : model.vocabulary.describe(model.constant(part));
    }
  });
  return words;
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    const bool is_space = byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : byte;
  }
  return line;
}

/// The subjects of one operation, wherever play or a measure can reach it.
std::set<int32_t> subjects_of(const ir::Program& program, ir::Op op) {
  std::vector<const ir::Function*> functions = program.sequence();
  for (const ir::Measure& measure : program.measures) functions.push_back(&measure.function);
  std::set<int32_t> subjects;
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& instruction : function->code) {
      if (instruction.op == op) subjects.insert(instruction.subject);
    }
  }
  return subjects;
}

void add_readings(Model& model, std::vector<Premise>& premises) {
  for (const Declaration& declaration : model.ruleset.declarations) {
    const std::string& name = declaration.name.text;
    if (const auto* note = declaration.as<syntax::Assumed>()) {
      premises.push_back(
          {Sort::Reading, name, fixed_text(model, note->text), {}, declaration.span});
    }
    const auto* setting = declaration.as<syntax::Setting>();
    if (setting == nullptr || !setting->assumed) continue;
    const std::string text = fmt::format(
        "{} is {}. {}", name, model.vocabulary.describe(model.settings.value(declaration)),
        fixed_text(model, setting->assumed));
    if (!setting->chosen) {
      premises.push_back(
          {Sort::Reading, name, text, Remedy{Remedy::Sort::Setting, name}, declaration.span});
    }
  }
}

void add_policies(Model& model, std::vector<Premise>& premises) {
  std::set<std::string> made;
  for (const int32_t choice : subjects_of(model.program, ir::Op::Choose)) {
    made.insert(model.program.choices[choice].name);
  }
  for (const auto& [declaration, policy] : model.ruleset.all<syntax::Policy>()) {
    const std::string& name = declaration->name.text;
    if (!made.contains(name)) continue;
    premises.push_back({Sort::Policy, name,
                        fmt::format("The choice {} is always: {}.", name,
                                    on_one_line(model.sources.text(policy->answer.span))),
                        Remedy{Remedy::Sort::Policy, name}, declaration->span});
  }
}

void add_facts(Model& model, std::vector<Premise>& premises) {
  const std::set<int32_t> read = subjects_of(model.program, ir::Op::Load);
  const std::set<int32_t> written = subjects_of(model.program, ir::Op::Store);
  for (const auto& [declaration, declared] : model.ruleset.all<syntax::Field>()) {
    const Field& field = model.fields.of(*declaration);
    if (declared->role != syntax::Field::Role::Fact || !read.contains(field.variable)) continue;
    const ir::Variable& variable = model.program.variables[field.variable];
    const bool is_uniform =
        std::ranges::count(variable.initial, variable.initial.front()) == variable.size();
    const std::string value =
        is_uniform ? model.vocabulary.describe(Constant{field.type, variable.initial.front()})
                   : "as the roster gives it";
    const std::string text =
        written.contains(field.variable)
            ? fmt::format("The fact {} starts {}{}.", variable.name, is_uniform ? "as " : "", value)
            : fmt::format("The fact {} stays {}.", variable.name, value);
    premises.push_back(
        {Sort::Fact, variable.name, text,
         Remedy{declared->kind ? Remedy::Sort::FactOfEntity : Remedy::Sort::Fact, field.name()},
         declaration->span});
  }
  for (const auto& [declaration, assumption] : model.ruleset.all<syntax::Assumption>()) {
    const bool is_event = !assumption->is_rule && assumption->body.front().is<form::Report>();
    const std::string text =
        assumption->is_rule
            ? fmt::format("Events and facts follow 'assume {}'.", declaration->name.text)
            : fmt::format("Taken to happen: {}.",
                          on_one_line(model.sources.text(declaration->span)));
    premises.push_back(
        {is_event ? Sort::Event : Sort::Fact, declaration->name.text, text, {}, declaration->span});
  }
}

Remedy example_of(Model& model, const Happening& happening, std::optional<int32_t> side) {
  Remedy example{Remedy::Sort::Event, happening.event->name.text};
  const auto& parameters = happening.event->as<syntax::Event>()->parameters;
  const std::vector<Type> types = model.types.of_parameters(*happening.event);
  for (size_t at = 0; at < types.size(); ++at) {
    if (types[at].range.optional) continue;
    std::string value = model.vocabulary.describe(
        Constant{types[at], std::clamp(0, types[at].range.low, types[at].range.high)});
    if (parameters[at].is_subject && side && happening.is_about_a_side()) {
      value = model.vocabulary.describe(Constant{types[at], *side});
    }
    if (parameters[at].is_subject && happening.subject &&
        model.vocabulary.find_entity(ir::kSideKind, happening.subject.name)) {
      value = happening.subject.name.text;
    }
    const Expr& limit = happening.written->parts<form::Happening>().distance;
    if (types[at].base == Type::Base::Distance && limit.is<form::Quantity>() &&
        limit.parts<form::Quantity>().amount.is<form::Number>()) {
      value = model.sources.text(limit.span);
    }
    example.values.emplace_back(parameters[at].name.text, value);
  }
  return example;
}

void add_unfired_events(Model& model, const Schedule& schedule, std::vector<Premise>& premises) {
  std::set<const Declaration*> told = schedule.steps().reported;
  const auto add = [&](const Happening& happening, std::optional<int32_t> side,
                       const std::string& effect) {
    if (!told.insert(happening.event).second) return;
    const std::string& name = happening.event->name.text;
    premises.push_back({Sort::Event, name,
                        fmt::format("The event '{}' never happens, so {}.", name, effect),
                        example_of(model, happening, side), happening.written->span});
  };
  schedule.triggers().each_term([&](const Triggers::Gate& gate, const Triggers::Term& term) {
    if (!term.happening) return;
    const syntax::Name& side = gate.declaration->as<syntax::Gate>()->side;
    add(*term.happening, gate.side,
        fmt::format("it never {} {}{}", gate.starts() ? "starts" : "stops",
                    gate.declaration->name.text, side ? " for " + side.text : ""));
  });
  for (const PlacedRule& rule : schedule.rules()) {
    const std::vector<Expr>& causes = rule.placement().happenings;
    for (const Expr& cause : causes) {
      add(Happening(model, cause), std::nullopt,
          fmt::format(fmt::runtime(causes.size() == 1 ? "the rule {} never runs"
                                                      : "it never sets off the rule {}"),
                      rule.declaration->name.text));
    }
  }
}

}  // namespace

std::vector<Premise> find_premises(Model& model, const Schedule& schedule) {
  std::vector<Premise> premises;
  add_unfired_events(model, schedule, premises);
  add_facts(model, premises);
  add_policies(model, premises);
  add_readings(model, premises);
  return premises;
}

std::vector<Briefing> read_briefings(Model& model) {
  std::vector<Briefing> briefings;
  for (const auto& entry : model.ruleset.all<syntax::Briefing>()) {
    model.diagnostics.attempt([&] {
      const syntax::Name& audience = entry.second->audience;
      const int32_t side = audience
                               ? read_value(model.vocabulary, audience,
                                            model.vocabulary.entity_type(ir::kSideKind), "This")
                               : ir::kEveryone;
      briefings.push_back({side, fixed_text(model, entry.second->text)});
    });
  }
  return briefings;
}

}  // namespace muster
