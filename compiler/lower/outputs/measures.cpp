#include "compiler/lower/outputs/measures.h"

#include <algorithm>

#include "compiler/lower/values/expressions.h"
#include "compiler/syntax/parser.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Declaration;
using syntax::Expr;
using Base = Type::Base;

}  // namespace

void add_measure(Emitter& emitter, ir::Measure measure, const Typed& value, Span span) {
  using Timing = ir::Measure::Timing;
  Model& model = emitter.model;
  if (value.type.base == Base::Pile || value.type.base == Base::Row) {
    throw Mistake(Code::WrongType, span, "A measure is one value, and this is {}.",
                  model.vocabulary.describe(value.type));
  }
  const int64_t width = measure.timing == Timing::EachTurn ? model.program.turns : 1;
  model.storage.reserve_slots(width * std::max(model.program.subject_count(measure), 1), span);
  Type type = value.type.or_none();
  if (type.is_quantity()) type.range = ir::Range::any_number().or_none();
  if (measure.timing == Timing::FirstTurnWhen) {
    type = Type::number({1, model.program.turns, true});
    measure.format = model.program.intern({.style = ir::Format::Style::Turn});
  } else {
    measure.format = model.vocabulary.format_of(value.type);
  }
  measure.function = emitter.finish({value.value});
  model.outline.measures.push_back(std::move(type));
  model.program.measures.push_back(std::move(measure));
}

void lower_measure(Model& model, const Declaration& declaration) {
  using Timing = ir::Measure::Timing;
  const auto& written = *declaration.as<syntax::Measure>();
  Emitter emitter(model, "measure " + declaration.name.text, Purpose::Observation);
  emitter.observer = "A measure";
  emitter.turns.low = 1;
  ir::Measure measure{declaration.name.text, Timing::AtEnd,
                      written.kind ? model.kinds.id_of(written.kind) : ir::kNoId};
  if (written.kind) {
    emitter.scope =
        emitter.scope.about(emitter.parameter(0, model.vocabulary.entity_type(measure.kind)));
  }
  Typed value;
  if (written.timing == syntax::Measure::Timing::FirstTurnWhen) {
    measure.timing = Timing::FirstTurnWhen;
    value = {Type::yes_no(), lower_condition(emitter, written.value)};
  } else if (written.timing == syntax::Measure::Timing::TurnsWhen) {
    const auto tally = model.tallies.find(&declaration);
    if (tally == model.tallies.end()) throw Mistake::already_reported();
    const Value subject =
        written.kind ? emitter.parameter(0, model.vocabulary.entity_type(measure.kind)).value
                     : emitter.ir.constant(0);
    value = {Type::number(), emitter.ir.load(tally->second, subject)};
  } else {
    if (written.timing == syntax::Measure::Timing::EachTurn) measure.timing = Timing::EachTurn;
    value = lower(emitter, written.value);
  }
  add_measure(emitter, std::move(measure), value, written.value.span);
}

void lower_measures(Model& model) {
  for (const auto& measure : model.ruleset.all<syntax::Measure>()) {
    model.diagnostics.attempt([&] { lower_measure(model, *measure.first); });
  }
  const auto plays = model.ruleset.all<syntax::Play>();
  if (plays.empty() || !plays.front().second->is_cap) return;
  Emitter emitter(model, "measure still_playing", Purpose::Observation);
  const Value playing = model.program.over == ir::kNoId
                            ? emitter.ir.constant(1)
                            : emitter.ir.negate(emitter.load(model.program.over));
  model.outline.measures.push_back(Type::yes_no());
  model.program.measures.push_back({"still_playing", ir::Measure::Timing::AtEnd, ir::kNoId,
                                    emitter.finish({playing}),
                                    model.vocabulary.format_of(Type::yes_no())});
}

void lower_plain_given(Model& model, Span text) {
  const std::string_view written = model.sources.text(text);
  const std::string_view link = " by turn ";
  const size_t at = std::min(written.rfind(link), written.size());
  syntax::Measure measure{.value = syntax::parse_expression(
                              model.sources, model.sources.span_of(text, written.substr(0, at)))};
  Expr limit{form::Truth{}, text, {"yes", text}};
  if (at < written.size()) {
    measure.timing = syntax::Measure::Timing::FirstTurnWhen;
    const Expr last = syntax::parse_expression(
        model.sources, model.sources.span_of(text, written.substr(at + link.size())));
    limit = {form::Compare{syntax::word({"turn", text}), last}, text, {"<=", text}};
  }
  measure.value = {form::And{limit, measure.value}, text};
  lower_measure(model, {{std::string(written), text}, text, measure});
}

}  // namespace muster
