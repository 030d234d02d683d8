#include "compiler/lower/turns/happenings.h"

#include <algorithm>

#include "compiler/lower/values/expressions.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

const std::vector<syntax::Parameter>& parameters_of(const syntax::Declaration& event) {
  return event.as<syntax::Event>()->parameters;
}

syntax::Name joined_words(std::span<const syntax::Name> words) {
  syntax::Name all{"", joined(words.front().span, words.back().span)};
  for (const syntax::Name& word : words) all.text += (all ? " " : "") + word.text;
  return all;
}

}  // namespace

Happening::Happening(Model& model, const Expr& phrase) : written(&phrase) {
  const std::vector<std::string> events = model.ruleset.names_of<syntax::Event>();
  const std::span<const syntax::Name> words = phrase.parts<form::Happening>().words;
  const auto is_event = [&](size_t first) {
    return std::ranges::count(events, joined_words(words.subspan(first)).text) > 0;
  };
  size_t first = 0;
  if (!is_event(0) && words.size() > 1) {
    const std::string& verb = words[1].text;
    if (is_event(1)) {
      first = 1;
    } else if ((verb == "is" || verb == "are") && words.size() > 2) {
      first = 2;
    }
  }
  event = &model.globals.event(joined_words(words.subspan(first)));
  if (first == 0) return;
  subject = syntax::word(words.front());
  if (!subject_parameter()) {
    throw Mistake(
        Code::OutOfPlace, subject.span,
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
    if (subject && subject.name.text != "anyone") {
      fits = ir.apply(Op::Equal,
                      {actual.value,
                       lower_as(emitter, subject, actual.type, "The subject of this event").value});
    } else if (!subject && emitter.scope.side && is_about_a_side()) {
      fits = ir.apply(Op::Equal, {actual.value, emitter.scope.side->value});
    }
  }
  if (const Expr& limit = written->parts<form::Happening>().distance) {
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
  if (const Expr& condition = written->parts<form::Happening>().condition) {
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
    const syntax::Name& name = parameters_of(event)[at].name;
    inner = inner.with({.name = name.text, .typed = arguments[at], .declared = name.span});
  }
  return inner;
}

}  // namespace muster
