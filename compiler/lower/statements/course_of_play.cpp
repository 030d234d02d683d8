#include "compiler/lower/statements/course_of_play.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/emitter/steps.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/messages.h"
#include "compiler/source/text.h"
#include "runtime/passes/copy.h"

namespace muster {

using ir::Value;
using syntax::Expr;
using syntax::Statement;

namespace {

/// An event's rules are written once for all its reports, so only their code shows what they set.
void note_secrets_set(Emitter& emitter, int32_t first) {
  const ir::Function& function = emitter.ir.function();
  for (const ir::Instruction& store : std::span(function.code).subspan(first)) {
    if (store.op != ir::Op::Store) continue;
    const ir::Variable& variable = emitter.model.program.variables[store.subject];
    if (variable.known_to == ir::kNoId) continue;
    const ir::Range slots = function[store.operands[0]].range;
    note_change(emitter,
                {store.subject, {slots.low / variable.width, slots.high / variable.width}});
  }
}

[[gnu::noinline]] std::vector<Value> lower_event_values(Emitter& emitter,
                                                        const Statement& statement,
                                                        const syntax::Declaration& event) {
  Model& model = emitter.model;
  const auto& parameters = event.as<syntax::Event>()->parameters;
  const std::vector<Type> types = model.types.of_parameters(event);
  std::vector<std::string> names;
  std::ranges::transform(parameters, std::back_inserter(names),
                         [](const auto& parameter) { return parameter.name.text; });

  std::vector<Value> arguments(parameters.size());
  for (const syntax::Binding& binding : statement.parts<form::Report>().bindings) {
    const size_t at = std::ranges::find(names, binding.name.text) - names.begin();
    if (at == names.size()) {
      throw Mistake(Code::UnknownName, binding.name.span, "The event '{}' has {}, but no '{}'.",
                    event.name.text, names.empty() ? "no values" : listed(names, "and"),
                    binding.name.text);
    }
    if (arguments[at])
      throw Mistake(Code::Duplicate, binding.name.span, "'{}' is given twice.", names[at]);
    model.references.note(binding.name.span, parameters[at].name.span);
    arguments[at] = lower_as(emitter, binding.value, types[at], "'" + names[at] + "'").value;
  }
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at]) continue;
    if (!types[at].range.optional) {
      throw Mistake(Code::Incomplete, statement.span, "The event '{}' needs '{}', which is {}.",
                    event.name.text, names[at], model.vocabulary.describe(types[at]));
    }
    arguments[at] = emitter.ir.constant(ir::kNone);
  }
  return arguments;
}

[[gnu::noinline]] void write_handler(Emitter& emitter, const syntax::Declaration& event,
                                     const ir::Function& handler,
                                     const std::vector<Value>& arguments) {
  if (!emitter.ir.is_discarding()) emitter.steps->reported.insert(&event);
  const int32_t first = emitter.ir.function().size();
  ir::copy_into(emitter.ir, handler, arguments);
  note_secrets_set(emitter, first);
}

}  // namespace

void lower_report(Emitter& emitter, const syntax::Statement& statement) {
  const syntax::Declaration& event = emitter.model.globals.event(statement.name);
  const std::vector<Value> arguments = lower_event_values(emitter, statement, event);
  demand_may_know(emitter, {}, statement.span, "Reporting this event");
  write_handler(emitter, event, emitter.steps->handler(event), arguments);
}

void lower_end(Emitter& emitter, const Statement& statement) {
  emitter.demand_rule(statement.span, "end the game");
  demand_may_know(emitter, {}, statement.span, "Ending the game");
  emitter.store(emitter.model.program.over, emitter.ir.constant(1));
  if (statement.parts<form::EndGame>().at_once) {
    emitter.store(emitter.model.halted, emitter.ir.constant(1));
  } else if (emitter.is_in_full_loop &&
             emitter.model.ruleset.own_files.contains(statement.span.file)) {
    emitter.model.diagnostics.warn(Code::PlaysOn, statement.span,
                                   "The loop around this goes on to its end before the game does. "
                                   "To stop here, write 'end the game at once'.");
  }
  emitter.explain(emitter.saying() << "the game ends", statement.span);
}

void lower_moves_first(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::MovesFirst>();
  emitter.demand_rule(statement.span, "change the order of play");
  if (emitter.step >= 0 && emitter.model.program.steps[emitter.step].place != ir::kNoId) {
    throw Mistake(Code::OutOfPlace, statement.span,
                  "The order of play can change in setup or in a shared phase, but not while the "
                  "sides are taking their turns.");
  }
  const Typed side = lower_side(emitter, parts.side, "Whoever moves first");
  demand_may_know(emitter, {}, statement.span, "Changing the order of play");
  emitter.store(emitter.model.program.first_side, side.value);
  emitter.explain(emitter.saying() << side << " moves first", statement.span);
}

void lower_requirement(Emitter& emitter, const Expr& condition, const Expr& message, Span span) {
  const Value holds = refuse_unless(emitter, condition, message, span);
  emitter.ir.when(emitter.ir.negate(holds), [&] {
    emitter.store(emitter.steps->refusal_flag(span), emitter.ir.constant(1));
  });
}

}  // namespace muster
