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
  if (written.timing == syntax::Measure::Timing::FirstTurnWhen) {
    measure.timing = Timing::FirstTurnWhen;
    measure.format = model.program.intern({.style = ir::Format::Style::Turn});
    measure.function = emitter.finish({lower_condition(emitter, written.value)});
    model.outline.measures.push_back(Type::number({1, model.program.turns, true}));
  } else if (written.timing == syntax::Measure::Timing::TurnsWhen) {
    const auto tally = model.tallies.find(&declaration);
    if (tally == model.tallies.end()) throw Mistake::already_reported();
    const Value subject =
        written.kind ? emitter.parameter(0, model.vocabulary.entity_type(measure.kind)).value
                     : emitter.ir.constant(0);
    measure.format = model.vocabulary.format_of(Type::number());
    measure.function = emitter.finish({emitter.ir.load(tally->second, subject)});
    model.outline.measures.push_back(Type::number().or_none());
  } else {
    const Typed value = lower(emitter, written.value);
    if (value.type.base == Base::Pile || value.type.base == Base::Row) {
      throw Mistake(Code::WrongType, written.value.span, "A measure is one value, and this is {}.",
                    model.vocabulary.describe(value.type));
    }
    if (written.timing == syntax::Measure::Timing::EachTurn) measure.timing = Timing::EachTurn;
    measure.format = model.vocabulary.format_of(value.type);
    measure.function = emitter.finish({value.value});
    model.outline.measures.push_back(value.type.or_none());
    if (value.type.is_quantity()) {
      model.outline.measures.back().range = ir::Range::any_number().or_none();
    }
  }
  const int64_t width = measure.timing == Timing::EachTurn ? model.program.turns : 1;
  model.storage.reserve_slots(width * std::max(model.program.subject_count(measure), 1),
                              declaration.name.span);
  model.program.measures.push_back(std::move(measure));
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

void lower_given(Model& model, Span text) {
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
  model.program.has_given = true;
}

}  // namespace muster
