#include "compiler/lower/happenings.h"

#include <algorithm>

#include "compiler/lower/expressions.h"
#include "compiler/lower/schedule.h"
#include "compiler/lower/secrets.h"
#include "compiler/source/text.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// A phrase's operands are its distance, its condition and then its words.
constexpr size_t kFirstWord = 2;

const std::vector<syntax::Parameter>& parameters_of(const syntax::Declaration& event) {
  return event.as<syntax::Event>()->parameters;
}

std::string words_from(const Expr& phrase, size_t first) {
  std::string words;
  for (size_t at = first; at < phrase.operands.size(); ++at) {
    words += (at == first ? "" : " ") + phrase[at].name.text;
  }
  return words;
}

}  // namespace

Happening::Happening(Model& model, const Expr& phrase) : written(&phrase) {
  const std::vector<std::string> events = model.names_of<syntax::Event>();
  const auto is_event = [&](size_t first) {
    return std::ranges::count(events, words_from(phrase, first)) > 0;
  };
  size_t first = kFirstWord;
  if (!is_event(first) && phrase.operands.size() > first + 1) {
    const std::string& verb = phrase[first + 1].name.text;
    if (is_event(first + 1)) {
      first += 1;
    } else if ((verb == "is" || verb == "are") && phrase.operands.size() > first + 2) {
      first += 2;
    }
  }
  event = &model.event(
      {words_from(phrase, first), joined(phrase[first].span, phrase.operands.back().span)});
  if (first == kFirstWord) return;
  subject = &phrase[kFirstWord];
  if (!subject_parameter()) {
    throw Mistake(
        Code::OutOfPlace, subject->span,
        "The event '{}' is about nobody in particular: none of its values is marked 'subject'.",
        event->name.text);
  }
}

std::optional<size_t> Happening::subject_parameter() const {
  const auto& parameters = parameters_of(*event);
  const auto found = std::ranges::find_if(parameters, &syntax::Parameter::is_subject);
  return found == parameters.end() ? std::nullopt
                                   : std::optional<size_t>(found - parameters.begin());
}

bool Happening::is_about_a_side() const {
  const auto number = subject_parameter();
  return number && parameters_of(*event)[*number].type.name.text == "Side" &&
         !parameters_of(*event)[*number].type.optional;
}

Value Happening::matches(Emitter& emitter, const std::vector<Typed>& arguments) const {
  ir::Builder& ir = emitter.ir;
  const Restore observer(emitter.observer, std::string("A trigger"));
  const Restore purpose(emitter.purpose, Purpose::Observation);
  Value fits = ir.constant(1);
  if (const auto number = subject_parameter()) {
    const Typed& actual = arguments[*number];
    if (subject != nullptr && subject->name.text != "anyone") {
      fits = ir.apply(
          Op::Equal, {actual.value,
                      lower_as(emitter, *subject, actual.type, "The subject of this event").value});
    } else if (subject == nullptr && emitter.scope.side && is_about_a_side()) {
      fits = ir.apply(Op::Equal, {actual.value, emitter.scope.side->value});
    }
  }
  if (const Expr& limit = (*written)[0]) {
    const auto is_distance = [](const Typed& argument) {
      return argument.type.base == Type::Base::Distance;
    };
    if (std::ranges::count_if(arguments, is_distance) != 1) {
      throw Mistake(Code::OutOfPlace, limit.span,
                    "'within' needs an event with exactly one distance. For '{}', test its values "
                    "with 'where'.",
                    event->name.text);
    }
    const Value distance = std::ranges::find_if(arguments, is_distance)->value;
    const Type unit = Type::distance(std::ranges::find_if(arguments, is_distance)->type.subject);
    const Value near = ir.at_least(
        lower_as(emitter, limit, unit, "The distance for '" + event->name.text + "'").value,
        distance);
    fits = ir.apply(Op::And,
                    {fits, ir.apply(Op::And, {near, ir.negate(ir.equals(distance, ir::kNone))})});
  }
  if (const Expr& condition = (*written)[1]) {
    const Restore scope(emitter.scope, with_arguments(emitter.scope, *event, arguments));
    fits = ir.apply(
        Op::And,
        {fits, emitter.guarded(fits, [&] { return lower_condition(emitter, condition); })});
  }
  return fits;
}

Scope with_arguments(const Scope& scope, const syntax::Declaration& event,
                     const std::vector<Typed>& arguments) {
  Scope inner = scope;
  for (size_t at = 0; at < arguments.size(); ++at) {
    inner = inner.with({.name = parameters_of(event)[at].name.text, .typed = arguments[at]});
  }
  return inner;
}

std::vector<Type> parameter_types(Model& model, const syntax::Declaration& event) {
  std::vector<Type> types;
  bool has_subject = false;
  for (const syntax::Parameter& parameter : parameters_of(event)) {
    const syntax::Name& name = parameter.name;
    if (name.text == "turn" || name.text == "time" || name.text == "phase" ||
        name.text == "chance") {
      throw Mistake(Code::Duplicate, name.span,
                    "'{}' says when an event happens, so this value needs another name.",
                    name.text);
    }
    if (parameter.is_subject && std::exchange(has_subject, true)) {
      throw Mistake(Code::Duplicate, name.span, "An event has only one subject.");
    }
    types.push_back(model.resolve(parameter.type));
    if (types.back().base == Type::Base::Pile) {
      throw Mistake(Code::WrongType, parameter.type.span, "An event cannot carry a pile of cards.");
    }
  }
  return types;
}

void lower_report(Emitter& emitter, const syntax::Statement& statement) {
  Model& model = emitter.model;
  const syntax::Declaration& event = model.event(statement.name);
  const auto& parameters = parameters_of(event);
  const std::vector<Type> types = parameter_types(model, event);
  std::vector<std::string> names;
  std::ranges::transform(parameters, std::back_inserter(names),
                         [](const auto& parameter) { return parameter.name.text; });

  std::vector<Value> arguments(parameters.size());
  for (const Expr& binding : statement.operands) {
    const size_t at = std::ranges::find(names, binding.name.text) - names.begin();
    if (at == names.size()) {
      throw Mistake(Code::UnknownName, binding.name.span, "The event '{}' has {}, but no '{}'.",
                    event.name.text, names.empty() ? "no values" : listed(names, "and"),
                    binding.name.text);
    }
    if (arguments[at])
      throw Mistake(Code::Duplicate, binding.name.span, "'{}' is given twice.", names[at]);
    arguments[at] = lower_as(emitter, binding[0], types[at], "'" + names[at] + "'").value;
  }
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at]) continue;
    if (!types[at].range.optional) {
      throw Mistake(Code::Incomplete, statement.span, "The event '{}' needs '{}', which is {}.",
                    event.name.text, names[at], model.vocabulary.describe(types[at]));
    }
    arguments[at] = emitter.ir.constant(ir::kNone);
  }
  demand_may_know(emitter, {}, statement.span, "Reporting this event");
  const ir::Function& handler = emitter.schedule->handler(event);
  if (!emitter.ir.is_discarding()) emitter.schedule->reported.insert(&event);
  ir::copy_into(emitter.ir, handler, arguments);
}

}  // namespace muster
