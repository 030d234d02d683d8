#include "compiler/lower/outputs/measure_reader.h"

#include <algorithm>
#include <array>

#include "compiler/lower/model/restore.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"
#include "compiler/syntax/walk.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/copy.h"

namespace muster {

using ir::Op;
using ir::Value;
using syntax::Expr;

namespace {

struct Subject {
  std::string name;
  Typed entity;
};

/// The innermost entity in hand that `is_wanted` likes the kind of.
std::optional<Subject> subject_in(const Scope& scope,
                                  const std::function<bool(int32_t)>& is_wanted) {
  for (const Binding* binding = scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    const Typed held = binding->typed.value_or(Typed{});
    if (binding->lends_fields && held.type.base == Type::Base::Entity &&
        is_wanted(held.type.subject))
      return Subject{binding->name, held};
  }
  return std::nullopt;
}

Value subject_parameter(Emitter& emitter, int32_t kind) {
  return kind == ir::kNoId ? emitter.ir.constant(0)
                           : emitter.parameter(0, emitter.model.vocabulary.entity_type(kind)).value;
}

Value has_value(Emitter& emitter, int32_t variable) {
  return emitter.ir.negate(emitter.ir.equals(emitter.load(variable), ir::kNone));
}

/// Whether it adds up over a roster, in a game that reaches every turn, and reads no pile.
bool is_total_of_fields(const ir::Program& program, const ir::Function& function) {
  bool adds_up = false;
  for (const ir::Instruction& instruction : function.code) {
    adds_up |= instruction.op == Op::Fold && static_cast<Op>(instruction.detail) == Op::Add;
    if (instruction.op != Op::Load) continue;
    const ir::Variable& read = program.variables[instruction.subject];
    const int32_t owners = read.kind == ir::kNoId ? 1 : program.kinds[read.kind].size();
    if (read.role != ir::Variable::Role::State || read.size() != owners) return false;
  }
  return adds_up && program.over == ir::kNoId;
}

}  // namespace

MeasureReader::MeasureReader(Model& model, const OwnMeasures& own, Precedence precedence)
    : records(model), model_(&model), own_(&own), precedence_(precedence) {}

Emitter MeasureReader::emitter_about(int32_t kind, const std::string& name) {
  Emitter emitter(*model_, name, Purpose::Observation);
  emitter.observer = "A question about some rules";
  emitter.turns.low = 1;
  emitter.lower_first = std::bind_front(&MeasureReader::read, this);
  if (kind != ir::kNoId)
    emitter.scope = emitter.scope.about(emitter.parameter(0, model_->vocabulary.entity_type(kind)));
  return emitter;
}

ir::Function MeasureReader::during_play(int32_t kind, const Look& look) {
  const Restore playing(is_during_play, true);
  Emitter emitter = emitter_about(kind);
  return emitter.finish({look(emitter)});
}

std::optional<Typed> MeasureReader::read(Emitter& emitter, const Expr& expr, const Type* hint) {
  // The rules' own definitions mean what they always do.
  if (&expr == passing_ || !emitter.expanding.empty()) return std::nullopt;
  if (expr.is<form::Word>() && hint != nullptr && hint->find_word(expr.name.text))
    return std::nullopt;
  if (const auto timed = syntax::as_timed(expr)) return read_timed(emitter, *timed, expr.span);
  if (const auto occasion = extreme_occasion(emitter, expr)) return when(emitter, *occasion);
  if (const auto named = named_by(emitter, expr)) return value_of(emitter, *named, expr.span);
  if (const auto* owned = expr.as<form::Of>(); owned != nullptr && is_a_field(owned->kind))
    return lower(emitter, {form::Member{owned->owner}, expr.span, owned->kind.name}, hint);
  if (const auto* search = expr.as<form::Any>()) {
    // The solver can take a count apart, entity by entity.
    const Value count = count_of(emitter, lower_list(emitter, search->list), expr.span).value;
    return Typed{Type::yes_no(), emitter.ir.at_least(count, emitter.ir.constant(1))};
  }
  return read_sum(emitter, expr);
}

std::vector<size_t> MeasureReader::called(const std::string& name) const {
  std::vector<size_t> found;
  for (size_t at = 0; at < own_->lowered.size(); ++at) {
    if (own_->lowered[at].name == name) found.push_back(at);
  }
  return found;
}

bool MeasureReader::is_a_field(const Expr& word) const {
  if (!word.is<form::Word>() || model_->kinds.find(word.name)) return false;
  for (int32_t kind = 0; kind < std::ssize(model_->kinds); ++kind) {
    if (model_->kinds[kind].fields.contains(word.name.text)) return true;
  }
  return false;
}

bool MeasureReader::mentions_one(const Expr& expr) const {
  bool found = false;
  syntax::visit_expressions(expr, [&](const Expr& part) {
    model_->effort.budget.spend_on_values(1 + std::ssize(own_->lowered), part.span);
    found |= syntax::as_timed(part) ||
             (part.is<form::Word, form::Member>() && !called(part.name.text).empty());
  });
  return found;
}

SubjectMissing MeasureReader::missing_subject(size_t measure, Span span) const {
  const ir::Measure& named = own_->lowered[measure];
  std::string id;
  for (int32_t entity = model_->program.subject_count(named); entity-- > 0;) {
    const std::string own = model_->vocabulary.id_of(named.kind, entity);
    if (is_word(own)) id = own;
  }
  return {{Code::Ambiguous, span, "Say whose '{0}' this is, as in '{0} of {1}'.", named.name,
           id.empty() ? "\"its name\"" : id},
          named.kind};
}

std::optional<MeasureReader::Named> MeasureReader::named_alone(Emitter& emitter, const Expr& word) {
  const std::vector<size_t> measures = called(word.name.text);
  const bool is_built_in = is_among(word.name.text, {"turn", "time", "time_of_day", "last_turn"});
  if (measures.empty() || emitter.scope.find(word.name.text) != nullptr ||
      (precedence_ == Precedence::Rules && (is_built_in || is_declared(emitter, word.name)))) {
    return std::nullopt;
  }
  const auto of_kind = [&](int32_t kind) {
    return std::ranges::find(measures, kind, [&](size_t at) { return own_->lowered[at].kind; });
  };
  if (const auto subject = subject_in(
          emitter.scope, [&](int32_t kind) { return of_kind(kind) != measures.end(); })) {
    return Named{*of_kind(subject->entity.type.subject), subject->entity.value};
  }
  if (of_kind(ir::kNoId) == measures.end()) throw missing_subject(measures.front(), word.span);
  return Named{*of_kind(ir::kNoId), emitter.ir.constant(0)};
}

std::optional<MeasureReader::Named> MeasureReader::named_for(Emitter& emitter,
                                                             const syntax::Name& name,
                                                             const Expr& owner) {
  std::vector<size_t> measures = called(name.text);
  std::erase_if(measures, [&](size_t at) { return own_->lowered[at].kind == ir::kNoId; });
  for (const size_t measure : measures) {
    const int32_t kind = own_->lowered[measure].kind;
    if (owner.is<form::Word>() && owner.name.text == model_->program.kinds[kind].name) {
      const auto subject = subject_in(emitter.scope, [&](int32_t its) { return its == kind; });
      if (!subject) throw missing_subject(measure, owner.span);
      return Named{measure, subject->entity.value};
    }
    const auto lower_owner = [&] {
      return lower_as(emitter, owner, model_->vocabulary.entity_type(kind),
                      fmt::format("The subject of '{}'", name.text));
    };
    const auto subject =
        measure == measures.back() ? lower_owner() : emitter.unless_refused<Mistake>(lower_owner);
    if (subject) return Named{measure, subject->value};
  }
  return std::nullopt;
}

std::optional<MeasureReader::Named> MeasureReader::named_by(Emitter& emitter, const Expr& expr) {
  if (expr.is<form::Word>()) return named_alone(emitter, expr);
  if (const auto* member = expr.as<form::Member>()) {
    bool is_field = false;
    for (const size_t measure : called(expr.name.text)) {
      const int32_t kind = own_->lowered[measure].kind;
      is_field |= kind != ir::kNoId && model_->kinds[kind].fields.contains(expr.name.text);
    }
    if (is_field && precedence_ == Precedence::Rules) return std::nullopt;
    std::optional<Named> named;
    emitter.unless_refused<Mistake>([&] {
      named = named_for(emitter, expr.name, member->owner);
      return Typed{};
    });
    return named;
  }
  const auto* owned = expr.as<form::Of>();
  if (owned == nullptr || !owned->kind.is<form::Word>()) return std::nullopt;
  const syntax::Name& name = owned->kind.name;
  if (model_->kinds.find(name)) return std::nullopt;
  std::optional<Named> named;
  const auto find = [&] {
    named = named_for(emitter, name, owned->owner);
    return Typed{};
  };
  // One kind can have a field of the name, and another a measure.
  if (is_a_field(owned->kind) && owned->owner.is<form::Word>() &&
      !model_->kinds.find(owned->owner.name)) {
    emitter.unless_refused<Mistake>(find);
    return named;
  }
  find();
  if (named || is_a_field(owned->kind)) return named;
  if (!called(name.text).empty()) {
    throw Mistake(Code::WrongType, expr.span, "'{}' measures the whole game, so it takes no 'of'.",
                  name.text);
  }
  demand_kind_before_of(*model_, expr);
  std::vector<std::string> known;
  std::ranges::transform(own_->lowered, std::back_inserter(known), &ir::Measure::name);
  throw Mistake(Code::UnknownName, name.span, "There is no measure '{}'.{}", name.text,
                suggestion(name.text, known));
}

/// A subject that is fixed gets a record to itself, so that nothing is kept of the others.
MeasureReader::Occasion MeasureReader::occasion_of(Emitter& emitter, Named named, Span span) {
  const ir::Measure& measure = own_->lowered[named.measure];
  const auto fixed = emitter.ir.known(named.subject);
  if (!fixed) return {measure.kind, measure.function, named.subject, span};
  const auto holds = [&](Emitter& inner) {
    return ir::copy_into(inner.ir, measure.function, std::array{inner.ir.constant(*fixed)});
  };
  return {ir::kNoId, during_play(ir::kNoId, holds), emitter.ir.constant(0), span};
}

/// One turn is kept in place of one for each, which the solver would need in every combination.
std::optional<MeasureReader::Occasion> MeasureReader::extreme_occasion(Emitter& emitter,
                                                                       const Expr& call) {
  if (!call.is<form::Call>() || !is_among(call.name.text, {"min", "max"}) ||
      arguments_of(call).size() < 2) {
    return std::nullopt;
  }
  std::vector<Occasion> parts;
  for (const Expr& argument : arguments_of(call)) {
    const auto part = argument.is<form::Call>() ? std::nullopt : occasion_in(emitter, argument);
    if (!part || part->kind != ir::kNoId) return std::nullopt;
    parts.push_back(*part);
  }
  const auto holds = [&](Emitter& inner) {
    Value so_far;
    for (const Occasion& part : parts) {
      const Value has_come = has_value(inner, record_flag(part));
      so_far = so_far
                   ? inner.ir.apply(call.name.text == "min" ? Op::Or : Op::And, {so_far, has_come})
                   : has_come;
    }
    return so_far;
  };
  return Occasion{ir::kNoId, during_play(ir::kNoId, holds), emitter.ir.constant(0), call.span};
}

std::optional<MeasureReader::Occasion> MeasureReader::occasion_in(Emitter& emitter,
                                                                  const Expr& expr) {
  if (expr.is<form::Call>()) return extreme_occasion(emitter, expr);
  const auto named = named_by(emitter, expr);
  if (!named || own_->lowered[named->measure].timing != ir::Measure::Timing::FirstTurnWhen)
    return std::nullopt;
  return occasion_of(emitter, *named, expr.span);
}

Typed MeasureReader::value_of(Emitter& emitter, Named named, Span span) {
  const ir::Measure& measure = own_->lowered[named.measure];
  if (measure.timing == ir::Measure::Timing::FirstTurnWhen)
    return when(emitter, occasion_of(emitter, named, span));
  if (measure.timing == ir::Measure::Timing::EachTurn && !is_during_play) {
    throw TurnMissing({Code::Ambiguous, span,
                       "This is measured each turn. Say which, as in '{} on turn 1'.",
                       model_->sources.text(span)});
  }
  const Value value = ir::copy_into(emitter.ir, measure.function, std::array{named.subject});
  return {own_->types[named.measure].or_none(measure.function.code.back().range.may_be_none()),
          value};
}

Typed MeasureReader::now(Emitter& emitter, Span span) const {
  return is_by_clock_ ? current_time(emitter, span) : Typed{Type::number(), emitter.turn()};
}

int32_t MeasureReader::record(const Occasion& occasion, const Look& value) {
  return records.add({Record::Sort::FirstPhase, occasion.kind, occasion.condition,
                      during_play(occasion.kind, value)},
                     occasion.span);
}

int32_t MeasureReader::record_flag(const Occasion& occasion) {
  return record(occasion, [](Emitter& inner) { return inner.ir.constant(1); });
}

Typed MeasureReader::when(Emitter& emitter, const Occasion& occasion) {
  const int32_t variable =
      record(occasion, [&](Emitter& inner) { return now(inner, occasion.span).value; });
  return {(is_by_clock_ ? Type::time() : Type::number()).or_none(),
          emitter.ir.load(variable, occasion.slot)};
}

int32_t MeasureReader::turn_meant(const syntax::Timed& timed) const {
  const ir::Program& program = model_->program;
  const Type type = timed.is_by_clock ? Type::time() : Type::number();
  const std::vector<int32_t>& starts = program.calendar.turn_starts;
  if (timed.is_by_clock && starts.empty()) {
    throw Mistake(Code::BadTime, timed.limit.span,
                  "The turns of these rules have no fixed times. Write 'on turn' and its number.");
  }
  const int32_t limit = model_->constant(timed.limit, &type).value;
  if (!timed.is_by_clock) {
    if (limit >= 1 && limit <= program.turns) return limit;
    throw Mistake(Code::BadValue, timed.limit.span, "The turns run from 1 to {}.", program.turns);
  }
  if (limit < starts.front() || limit > starts.back()) {
    throw Mistake(Code::BadTime, timed.limit.span,
                  "This means {}, and the turns run from {} to {}.",
                  ir::describe_time(program.calendar, limit),
                  ir::describe_time(program.calendar, starts.front()),
                  ir::describe_time(program.calendar, starts.back()));
  }
  return static_cast<int32_t>(std::ranges::upper_bound(starts, limit) - starts.begin());
}

/// Its parts are recorded, and added up at the end. One record of the sum would tie them together.
Value MeasureReader::total_on_turn(Emitter& emitter, const ir::Function& total, Value subject,
                                   int32_t turn, const ir::Function& is_the_turn) {
  const Span span = emitter.ir.span();
  const auto as_it_was = [&](const ir::Instruction& instruction) -> std::optional<Value> {
    if (instruction.op == Op::Turn) return emitter.ir.constant(turn);
    if (instruction.op != Op::Load) return std::nullopt;
    const int32_t kind = model_->program.variables[instruction.subject].kind;
    const auto read = [&](Emitter& inner) {
      return inner.ir.load(instruction.subject, subject_parameter(inner, kind));
    };
    const Value held = emitter.ir.load(
        records.add({Record::Sort::FirstTurn, kind, is_the_turn, during_play(kind, read)}, span),
        instruction.operands[0]);
    const bool may_be_none = model_->program.variables[instruction.subject].range.may_be_none();
    return may_be_none ? held : emitter.surely(held);
  };
  return ir::copy_into(emitter.ir, total, std::array{subject}, as_it_was);
}

Typed MeasureReader::read_timed(Emitter& emitter, const syntax::Timed& timed, Span span) {
  const auto subject = subject_in(emitter.scope, [](int32_t) { return true; });
  const int32_t kind = !subject ? ir::kNoId : subject->entity.type.subject;
  const Value slot = !subject ? emitter.ir.constant(0) : subject->entity.value;
  const auto name_subject = [&](Emitter& inner) {
    if (!subject || subject->name.empty()) return;
    inner.scope =
        inner.scope.with({.name = subject->name,
                          .typed = Typed{subject->entity.type, subject_parameter(inner, kind)}});
  };
  const Restore by_clock(is_by_clock_, false);
  if (timed.is_deadline) {
    bool is_a_measure = false;
    const ir::Function condition = during_play(kind, [&](Emitter& inner) {
      name_subject(inner);
      const auto occasion = occasion_in(inner, timed.value);
      is_a_measure = occasion.has_value();
      return occasion ? ir::copy_into(inner.ir, occasion->condition, std::array{occasion->slot})
                      : lower_condition(inner, timed.value);
    });
    if (!is_a_measure) deadlines.push_back({kind, condition, span});
    if (!timed.is_by_clock) warn_if_past_last_turn(*model_, timed.limit);
    is_by_clock_ = timed.is_by_clock;
    return judged(emitter, {form::Compare{timed.value, timed.limit}, span, {"<=", span}}, 0,
                  {kind, condition, slot, span});
  }
  const int32_t turn = turn_meant(timed);
  Type type;
  ir::Function value = during_play(kind, [&](Emitter& inner) {
    name_subject(inner);
    const Typed found = lower(inner, timed.value);
    type = found.type;
    if (type.base == Type::Base::Pile || type.base == Type::Base::Row) {
      throw Mistake(Code::WrongType, timed.value.span, "One value is needed here, and this is {}.",
                    model_->vocabulary.describe(type));
    }
    return found.value;
  });
  const ir::Function is_the_turn =
      during_play(ir::kNoId, [&](Emitter& inner) { return inner.ir.equals(inner.turn(), turn); });
  if (!is_during_play && is_total_of_fields(model_->program, value))
    return {type, total_on_turn(emitter, value, slot, turn, is_the_turn)};
  const Value held = emitter.ir.load(
      records.add({Record::Sort::FirstTurn, kind, is_the_turn, std::move(value)}, span), slot);
  // In a game that is over before that turn, nothing is so on it.
  if (type.base == Type::Base::YesNo) return {Type::yes_no(), emitter.ir.equals(held, 1)};
  return {type.or_none(), held};
}

}  // namespace muster
