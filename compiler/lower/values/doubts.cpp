#include "compiler/lower/values/doubts.h"

#include <algorithm>

#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"

namespace muster {

using syntax::Expr;

void warn_of_dash(Model& model, const Expr& other, std::string_view reading) {
  const auto& sum = other.parts<form::Arithmetic>();
  model.diagnostics.warn(
      Code::Ambiguous, other.span,
      fmt::format("This could be a range or a subtraction, and is read as a {}. For a range, write "
                  "'{} to {}'.",
                  reading, model.sources.text(sum.left.span), model.sources.text(sum.right.span)));
}

void warn_of_misspelt_text(Emitter& emitter, const Typed& value, const std::string& text,
                           Span span) {
  Model& model = emitter.model;
  const ir::Range possible = emitter.ir.range(value.value);
  if (model.vocabulary.knows_text(text) || possible.low >= possible.high ||
      possible.high >= model.vocabulary.text_count())
    return;
  model.effort.budget.spend_on_values(8 * possible.width(), span);
  const int32_t format = model.vocabulary.format_of(value.type);
  const std::vector<std::string>& texts = model.program.formats[format].labels;
  const auto near =
      closest(text, {texts.begin() + possible.low, texts.begin() + possible.high + 1});
  if (near) {
    model.diagnostics.warn(Code::Ambiguous, span,
                           fmt::format("It is never spelt like this. Did you mean \"{}\"?", *near));
  }
}

void warn_if_never_equal(Emitter& emitter, const form::Compare& comparison, const Typed& value,
                         ir::Value equal) {
  Model& model = emitter.model;
  const Expr& other = comparison.right;
  if (comparison.left.is<form::Dice>() && other.is<form::Number>() &&
      emitter.ir.known(equal) == 0) {
    const ir::Range rolls = emitter.ir.range(value.value);
    model.diagnostics.warn(Code::DeadRule, other.span,
                           fmt::format("{} rolls from {} to {}, so this is never so.",
                                       comparison.left.name.text, rolls.low, rolls.high));
  }
  if (other.is<form::None>() && value.type.find_word("None")) {
    model.diagnostics.warn(Code::Ambiguous, other.span,
                           "This can be the word 'None', which 'none' is not. Write 'None' here, "
                           "or 'none' where the word comes from.");
  }
}

void warn_of_early_times(Model& model, const Expr& subject,
                         std::initializer_list<const Expr*> others) {
  if (!subject.is<form::Word>() || subject.name.text != "time") return;
  for (const Expr* other : others) {
    if (other->is<form::Time>()) warn_if_before_play(model, *other);
  }
}

void warn_if_between_turns(Model& model, const Expr& subject, const Expr& moment) {
  const std::vector<int32_t>& starts = model.program.calendar.turn_starts;
  if (!subject.is<form::Word>() || subject.name.text != "time" || !moment.is<form::Time>() ||
      starts.empty() || model.ruleset.all<syntax::Play>().empty() ||
      !model.ruleset.own_files.contains(moment.span.file)) {
    return;
  }
  const Type time = Type::time();
  const int32_t minutes = model.constant(moment, &time).value;
  if (minutes < starts.front() || std::ranges::binary_search(starts, minutes)) return;
  model.diagnostics.warn(Code::BadTime, moment.span,
                         fmt::format("No turn starts at {}, so it is never that time.",
                                     ir::describe_time(model.program.calendar, minutes)));
}

}  // namespace muster
