#include "compiler/lower/turns/schedule.h"

#include <algorithm>

#include "compiler/lower/statements/course_of_play.h"
#include "compiler/lower/statements/statements.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;

using Placed = syntax::Rule::Place;

std::set<int32_t> variables_in(const ir::Function& function, Op access) {
  std::set<int32_t> variables;
  for (const ir::Instruction& instruction : function.code) {
    if (instruction.op == access) variables.insert(instruction.subject);
  }
  return variables;
}

/// Only a rule whose words end in the event's name can be set off by it.
bool may_be_about(const PlacedRule& rule, const syntax::Declaration& event) {
  return std::ranges::any_of(rule.placement().happenings, [&](const syntax::Expr& cause) {
    return event.name.text.ends_with(cause.parts<form::Happening>().words.back().text);
  });
}

/// Gives the event's values.
std::vector<Typed> start_handling(Emitter& emitter, const std::vector<Type>& types) {
  emitter.rule = "a trigger";
  std::vector<Typed> arguments;
  arguments.reserve(types.size());
  for (const Type& type : types) {
    arguments.push_back(emitter.parameter(static_cast<int32_t>(arguments.size()), type));
  }
  return arguments;
}

}  // namespace

Schedule::Schedule(Model& model)
    : model_(&model),
      steps_(model, handler_finder_),
      rules_(order_rules(model.ruleset, model.diagnostics, model.references)),
      triggers_(model, rules_, [this](const PlacedRule& rule) { return has_side(rule); }) {}

std::vector<int32_t> Schedule::steps_of(const PlacedRule& rule) const {
  const syntax::Rule& placement = rule.placement();
  if (placement.place == Placed::When) return {};
  if (placement.has_optional_phase && !steps_.has(placement.anchor)) return {};
  if (placement.place == Placed::In) return steps_.of(placement.anchor);
  if (model_->ruleset.phases.empty()) return {Steps::kFirst};
  throw Mistake(Code::Incomplete, rule.leader->name.span,
                "Say when this rule runs, as in 'rule {} in {}'.", rule.leader->name.text,
                model_->ruleset.phases.front().name.text);
}

bool Schedule::has_side(const PlacedRule& rule) const {
  if (rule.placement().place == Placed::When) {
    return std::ranges::all_of(rule.placement().happenings, [&](const syntax::Expr& cause) {
      return Happening(*model_, cause).is_about_a_side();
    });
  }
  const std::vector<int32_t> steps = steps_of(rule);
  return steps.empty() ||
         (steps.front() >= 0 && model_->program.steps[steps.front()].place != ir::kNoId);
}

void Schedule::add_piece(int32_t step, Purpose purpose,
                         const std::function<void(Emitter&)>& write) {
  Emitter emitter = steps_.emitter_for(step, purpose);
  model_->diagnostics.attempt([&] { write(emitter); });
  pieces_[step].push_back(emitter.ir.finish());
}

void Schedule::lower_rule(Emitter& emitter, const PlacedRule& rule) {
  emitter.rule = rule.declaration->name.text;
  emitter.ir.at(rule.declaration->name.span);
  emitter.ir.when(triggers_.allow(emitter, rule), [&] {
    when_holds(emitter, rule.rule().condition, emitter.scope,
               [&] { lower_block(emitter, rule.rule().body); });
  });
}

void Schedule::add_requirements() {
  for (const auto& entry : model_->ruleset.all<syntax::Requirement>()) {
    const syntax::Requirement& requirement = *entry.second;
    const auto write = [&](Emitter& emitter) {
      const auto demand = [&] {
        lower_requirement(emitter, requirement.condition, requirement.message,
                          entry.first->name.span);
      };
      if (!requirement.kind) {
        demand();
        return;
      }

      model_->kinds.id_of(requirement.kind);
      lower_list(emitter, syntax::word(requirement.kind))
          .visit_each([&](const Typed& subject, Value) {
            const Restore scope(emitter.scope, emitter.scope.about(subject));
            demand();
          });
    };
    if (requirement.phase) {
      model_->diagnostics.attempt(
          [&] { add_piece(steps_.of(requirement.phase).back(), Purpose::Rule, write); });
    }
  }
}

void Schedule::lower() {
  Diagnostics& diagnostics = model_->diagnostics;
  ir::Program& program = model_->program;
  trigger_tests_.lower(*model_, triggers_, steps_);

  if (model_->halted != ir::kNoId) {
    add_piece(Steps::kFinish, Purpose::Rule,
              [&](Emitter& emitter) { emitter.store(model_->halted, emitter.ir.constant(0)); });
  }
  for (const auto& assumption : model_->ruleset.all<syntax::Assumption>()) {
    diagnostics.attempt([&] { add_assumption(*assumption.second); });
  }
  warn_of_unended_facts();
  for (const PlacedRule& rule : rules_) {
    diagnostics.attempt([&] {
      has_side(rule);
      for (const int32_t step : steps_of(rule)) {
        add_piece(step, Purpose::Rule, [&](Emitter& emitter) { lower_rule(emitter, rule); });
      }
    });
  }
  add_requirements();
  add_tallies();
  for (const auto& event : model_->ruleset.all<syntax::Event>()) {
    diagnostics.attempt([&] { handler(*event.first); });
  }
  if (diagnostics.has_errors()) return;

  program.entries.push_back({ir::Entry::Role::Refresh, "", join("refresh", {}, true)});
  program.setup = join("setup", pieces_[Steps::kSetup], false);
  program.finish = join("finish", pieces_[Steps::kFinish], false);
  for (int32_t step = 0; step < std::ssize(program.steps); ++step) {
    Pieces pieces = steps_.delayed[step];
    pieces.insert(pieces.end(), pieces_[step].begin(), pieces_[step].end());
    ir::Function& function = program.steps[step].function;
    function = join(function.name, pieces, step == Steps::kFirst, step > Steps::kFirst);
  }
}

ir::Function Schedule::join(std::string name, const Pieces& pieces, bool opens_turn,
                            bool follows_tests) {
  Emitter emitter(*model_, std::move(name), Purpose::Rule);
  ir::Builder& ir = emitter.ir;
  const int32_t over = model_->program.over;
  std::set<int32_t> written;
  if (opens_turn) trigger_tests_.write_all(ir);
  bool are_stale = !opens_turn && !follows_tests;
  for (const ir::Function& piece : pieces) {
    const std::set<int32_t> stores = variables_in(piece, Op::Store);
    ir.when(written.contains(over) ? ir.negate(emitter.load(over)) : ir.constant(1), [&] {
      ir::copy_into(ir, piece);
      trigger_tests_.write_after(ir, stores, are_stale);
    });
    written.insert(stores.begin(), stores.end());
  }
  for (const auto& [span, flag] : steps_.refusal_flags()) {
    if (written.contains(flag)) {
      emitter.check(emitter.load(flag), ir::Range::exactly(0), span,
                    "This requirement is not met.");
    }
  }
  ir::Function function = ir.finish();
  ir::remove_dead_code(function);
  return function;
}

const ir::Function& Schedule::handler(const syntax::Declaration& event) {
  return handlers_.get(event, model_->diagnostics, [&] { return build_handler(event); });
}

ir::Function Schedule::build_handler(const syntax::Declaration& event) {
  const std::vector<Type> types = model_->types.of_parameters(event);
  Pieces pieces;
  pieces.push_back(announce(event, types));
  for (const PlacedRule& rule : rules_) {
    if (rule.placement().place != Placed::When || !may_be_about(rule, event)) continue;
    Emitter emitter = steps_.emitter_for(ir::kNoId, Purpose::Rule);
    model_->diagnostics.attempt([&] {
      if (const Value matches = sets_off(emitter, event, types, rule))
        emitter.ir.when(matches, [&] { lower_rule(emitter, rule); });
    });
    pieces.push_back(emitter.ir.finish());
  }
  return finish_handler(event, types, pieces);
}

ir::Function Schedule::announce(const syntax::Declaration& event, const std::vector<Type>& types) {
  const auto& parameters = event.as<syntax::Event>()->parameters;
  Emitter emitter = steps_.emitter_for(ir::kNoId, Purpose::Rule);
  const std::vector<Typed> arguments = start_handling(emitter, types);
  model_->diagnostics.attempt([&] {
    Saying account = emitter.saying() << "event: " << event.name.text;
    for (size_t at = 0; at < arguments.size(); ++at) {
      account << (at == 0 ? ", with " : ", ") << parameters[at].name.text << " " << arguments[at];
    }
    emitter.explain(account, event.span);
    triggers_.listen(emitter, event, arguments);
  });
  return emitter.ir.finish();
}

Value Schedule::sets_off(Emitter& emitter, const syntax::Declaration& event,
                         const std::vector<Type>& types, const PlacedRule& rule) {
  const std::vector<Typed> arguments = start_handling(emitter, types);
  model_->effort.count_part(rule.declaration->name.span);
  Value matches;
  std::optional<Typed> subject;
  for (const syntax::Expr& cause : rule.placement().happenings) {
    const Happening happening(*model_, cause);
    if (happening.event != &event) continue;
    const Value fits = happening.matches(emitter, arguments);
    matches = matches ? emitter.ir.apply(Op::Or, {matches, fits}) : fits;
    if (has_side(rule)) subject = arguments[happening.subject_parameter().value_or(0)];
  }
  if (!matches) return {};
  emitter.scope = with_arguments({}, event, arguments);
  emitter.scope.side = emitter.scope.actor = subject;
  return matches;
}

ir::Function Schedule::finish_handler(const syntax::Declaration& event,
                                      const std::vector<Type>& types, const Pieces& pieces) {
  const auto& parameters = event.as<syntax::Event>()->parameters;
  if (model_->diagnostics.has_errors()) return {};
  Outline::Event outlined{event.name.text, {}, 0, event.as<syntax::Event>()->is_for_rules};
  for (size_t at = 0; at < types.size(); ++at) {
    outlined.parameters.push_back({parameters[at].name.text, types[at]});
  }
  ir::Function function = join("event " + event.name.text, pieces, false);
  outlined.entry =
      ir::append(model_->program.entries, {ir::Entry::Role::Event, event.name.text, function});
  model_->outline.events.push_back(std::move(outlined));
  return function;
}

}  // namespace muster
