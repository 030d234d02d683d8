#include "compiler/lower/outputs/questions.h"

#include <algorithm>
#include <array>

#include "compiler/lower/outputs/dice_questions.h"
#include "compiler/lower/outputs/measure_reader.h"
#include "compiler/lower/outputs/measures.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/source/text.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

/// One question, which is lowered afresh for each way of reading it until one makes sense.
class Asking {
 public:
  Asking(Model& model, const OwnMeasures& own, Span text, bool is_condition)
      : model_(&model),
        own_(&own),
        name_{std::string(model.sources.text(text)), text},
        written_(syntax::parse_question(model.sources, text)),
        is_condition_(is_condition) {
    if (is_condition && written_.timing != Written::AtEnd) {
      throw Mistake(Code::WrongType, text,
                    "A condition is yes or no for the whole game. To say when it has to hold, end "
                    "it with 'by turn' or 'on turn' and a number.");
    }
  }

  /// A field or a track keeps its name, unless only the measure makes sense or nothing else is
  /// said.
  void lower(std::vector<Deadline>& deadlines) {
    const bool is_one_name =
        !is_condition_ && written_.timing == Written::AtEnd && written_.value.is<form::Word>();
    try {
      lower_with(is_one_name ? Precedence::Measures : Precedence::Rules);
    } catch (Mistake& first) {
      try {
        lower_with(Precedence::Measures);
      } catch (const Mistake&) {
        suggest_a_measure(first.diagnostic);
        throw std::move(first);
      }
    }
    std::ranges::move(deadlines_, std::back_inserter(deadlines));
  }

 private:
  using Precedence = MeasureReader::Precedence;
  using Written = syntax::Measure::Timing;
  using Timing = ir::Measure::Timing;

  void suggest_a_measure(Diagnostic& problem) const {
    if (problem.code != Code::UnknownName || problem.message.ends_with('?')) return;
    std::vector<std::string> names;
    std::ranges::transform(own_->lowered, std::back_inserter(names), &ir::Measure::name);
    problem.message += suggestion(model_->sources.text(problem.span), names);
  }

  /// A measure that is named with no subject or no turn makes it a question about each of them.
  void lower_with(Precedence precedence, int32_t kind = ir::kNoId, bool is_each_turn = false) {
    try {
      MeasureReader reader(*model_, *own_, precedence);
      add(reader, kind, is_each_turn ? Written::EachTurn : written_.timing);
      reader.records.weave();
      deadlines_ = std::move(reader.deadlines);
    } catch (const SubjectMissing& missing) {
      if (is_condition_ || kind != ir::kNoId) throw;
      lower_with(precedence, missing.kind, is_each_turn);
    } catch (const TurnMissing&) {
      if (is_condition_ || is_each_turn) throw;
      lower_with(precedence, kind, true);
    }
  }

  void add(MeasureReader& reader, int32_t kind, Written timing) const {
    const syntax::Expr& value = written_.value;
    Emitter emitter = reader.emitter_about(kind, "measure " + name_.text);
    reader.is_during_play = timing != Written::AtEnd;
    const auto finish = [&](Timing taken, const Typed& result) {
      add_measure(emitter, {name_.text, taken, kind}, result, value.span);
    };
    if (is_condition_ || timing == Written::FirstTurnWhen) {
      finish(is_condition_ ? Timing::AtEnd : Timing::FirstTurnWhen,
             {Type::yes_no(), lower_condition(emitter, value)});
    } else if (timing == Written::TurnsWhen) {
      const auto holds = [&](Emitter& inner) { return lower_condition(inner, value); };
      const int32_t count = reader.records.add(
          {Record::Sort::CountOfTurns, kind, reader.during_play(kind, holds)}, value.span);
      const ir::Value slot = kind == ir::kNoId
                                 ? emitter.ir.constant(0)
                                 : emitter.parameter(0, model_->vocabulary.entity_type(kind)).value;
      finish(Timing::AtEnd, {Type::number(), emitter.ir.load(count, slot)});
    } else if (timing == Written::EachTurn) {
      finish(Timing::EachTurn, muster::lower(emitter, value));
    } else if (const auto occasion = reader.occasion_in(emitter, value)) {
      finish(Timing::FirstTurnWhen, {Type::yes_no(), ir::copy_into(emitter.ir, occasion->condition,
                                                                   std::array{occasion->slot})});
    } else {
      finish(Timing::AtEnd, muster::lower(emitter, value));
    }
  }

  Model* model_;
  const OwnMeasures* own_;
  syntax::Name name_;
  syntax::Measure written_;
  bool is_condition_;
  std::vector<Deadline> deadlines_;
};

/// What a question would be refused for is only warned of here, so that it keeps its figures.
void check_plain_deadline(Model& model, Span text, std::vector<Deadline>& deadlines) {
  const ir::Measure& given = model.program.measures.back();
  if (given.timing != ir::Measure::Timing::FirstTurnWhen) return;
  try {
    if (const auto timed = syntax::as_timed(syntax::parse_question(model.sources, text).value))
      warn_if_past_last_turn(model, timed->limit);
  } catch (const syntax::NegatedDeadline& doubt) {
    model.diagnostics.warn(Code::Ambiguous, doubt.diagnostic.span,
                           doubt.diagnostic.message + " It is read in the second way.");
    return;
  } catch (const Mistake&) {
    // It has a name that a question takes for a word of its own.
    return;
  }
  deadlines.push_back({ir::kNoId, given.function, text});
}

/// A condition that makes sense with no measure in it is read so.
void lower_given(Model& model, const OwnMeasures& own, Span text,
                 std::vector<Deadline>& deadlines) {
  try {
    lower_plain_given(model, text);
  } catch (const Mistake&) {
    Asking(model, own, text, true).lower(deadlines);
    return;
  }
  check_plain_deadline(model, text, deadlines);
}

}  // namespace

std::vector<Deadline> lower_questions(Model& model, Steps& steps, const Questions& questions) {
  const bool has_given = questions.given.file >= 0;
  if (questions.asks.empty() && !has_given) return {};
  std::vector<Deadline> deadlines;
  const OwnMeasures own{model.program.measures, model.outline.measures};
  if (!questions.asks.empty() && !questions.keep_own_measures) {
    model.program.measures.clear();
    model.outline.measures.clear();
  }
  if (questions.roll_dice) {
    model.diagnostics.attempt([&] { lower_dice_questions(model, steps, questions); });
  } else {
    for (const Span text : questions.asks)
      model.diagnostics.attempt([&] { Asking(model, own, text, false).lower(deadlines); });
    if (has_given)
      model.diagnostics.attempt([&] { lower_given(model, own, questions.given, deadlines); });
  }
  model.program.has_given = has_given;
  return deadlines;
}

}  // namespace muster
