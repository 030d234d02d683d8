// Each `after` statement has a queue of the occasions that are pending, with the values that its
// block needs, and a piece in the due step that works through the queue.
#include "compiler/lower/statements/delays.h"

#include <algorithm>
#include <set>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/emitter/steps.h"
#include "compiler/lower/statements/leaving.h"
#include "compiler/lower/statements/statements.h"
#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/walk.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using syntax::Statement;

/// Room in a queue, beyond one for each entity that it could be about.
constexpr int32_t kUsualCapacity = 8;

std::set<std::string> names_in(const syntax::Block& block) {
  std::set<std::string> names;
  const auto add_bindings = [&](const std::vector<syntax::Binding>& bindings) {
    for (const syntax::Binding& binding : bindings) names.insert(binding.name.text);
  };
  visit_statements(block, [&](const Statement& statement) {
    if (const auto* report = statement.as<form::Report>()) add_bindings(report->bindings);
    visit_expressions(statement, [&](const Expr& expr) {
      names.insert(expr.name.text);
      if (const auto* made = expr.as<form::New>()) add_bindings(made->bindings);
    });
  });
  return names;
}

class Delay {
 public:
  Delay(Emitter& emitter, const Statement& statement)
      : model_(&emitter.model),
        statement_(&statement),
        parts_(&statement.parts<form::Later>()),
        is_dead_(emitter.ir.is_discarding()) {
    const Expr& length = parts_->delay;
    if (parts_->side && !is_in_turns(length)) {
      throw Mistake(Code::OutOfPlace, length.span, "Only turns can be counted for one side.");
    }
    // A side's turns are counted down as they come. Any other delay is kept as its end.
    keep(emitter, {Type::number(),
                   parts_->side ? lower_as(emitter, length, Type::number({1, limits::kTurns}),
                                           "The number of turns")
                                      .value
                                : end_of_delay(emitter, length)});
    if (parts_->side) {
      counted_side_ = keep(emitter, lower_side(emitter, parts_->side, "This"));
    }
    if (emitter.scope.side) side_ = keep(emitter, *emitter.scope.side);
    for (const std::string& name : names_in(parts_->body)) {
      if (const Binding* binding = emitter.scope.find(name)) {
        if (!binding->typed && (binding->list || binding->odds)) {
          throw Mistake(Code::OutOfPlace, statement.span,
                        "'{}' is more than one value, so it cannot be kept for later. Put the "
                        "'after' inside a 'for', or the 'let' inside the 'after'.",
                        name);
        }
        names_[name] = {keep(emitter, lower(emitter, {form::Word{}, statement.span, {name, {}}})),
                        binding->declared};
      }
    }
    is_secret_ = emitter.ir.known(who_knows(emitter)) != ir::kEveryone;
    add_variables(emitter);
  }

  void enqueue(Emitter& emitter) const {
    ir::Builder& ir = emitter.ir;
    const Value place = emitter.check(
        emitter.load(pending_), ir::Range::indices(capacity_), statement_->span,
        fmt::format(
            "More than {} of these are waiting at once. Allow more, as in ', at most {} pending'.",
            capacity_, capacity_ * 4));
    for (const Kept& kept : kept_) {
      if (kept.variable != ir::kNoId) ir.store(kept.variable, place, kept.typed.value);
    }
    emitter.store(pending_, ir.apply(Op::Add, {place, ir.constant(1)}));
  }

  /// Runs the occasions that are due in the order they were made, and closes up the rest.
  void work_through(Emitter& emitter) const {
    ir::Builder& ir = emitter.ir;
    const Value left = ir.local(0, ir::Range{0, capacity_});
    ir.repeat(emitter.load(pending_), [&](Value place) {
      std::vector<Typed> values = take(emitter, place);
      Value is_due;
      if (counted_side_ && emitter.scope.side) {
        const Value is_its_turn =
            ir.apply(Op::Equal, {values[*counted_side_].value, emitter.scope.side->value});
        values[0].value = ir.apply(
            Op::Maximum, {ir.apply(Op::Subtract, {values[0].value, is_its_turn}), ir.constant(0)});
        is_due = ir.equals(values[0].value, 0);
      } else {
        is_due = ir.at_least(now_for(emitter, parts_->delay), values[0].value);
      }
      ir.when(is_due, [&] { run_block(emitter, values); });
      ir.when(ir.negate(is_due), [&] {
        const Value target = ir.apply(Op::Minimum, {ir.get(left), ir.constant(capacity_ - 1)});
        for (size_t at = 0; at < kept_.size(); ++at) {
          if (kept_[at].variable != ir::kNoId) {
            ir.store(kept_[at].variable, target, values[at].value);
          }
        }
        ir.set(left, ir.apply(Op::Add, {target, ir.constant(1)}));
      });
    });
    emitter.store(pending_, ir.get(left));
  }

  bool is_dead() const { return is_dead_; }

 private:
  struct Kept {
    Typed typed;
    ir::Range range;
    int32_t variable = ir::kNoId;
  };

  size_t keep(Emitter& emitter, const Typed& value) {
    if (value.type.base == Type::Base::Pile) {
      throw Mistake(Code::OutOfPlace, statement_->span,
                    "A pile cannot be kept for later by name. Name its owner instead.");
    }
    kept_.push_back({{value.type, value.value}, emitter.ir.range(value.value)});
    return kept_.size() - 1;
  }

  void add_variables(Emitter& emitter) {
    const Type count = Type::number({1, limits::kRepeats});
    for (const Kept& kept : kept_) {
      if (kept.typed.type.base == Type::Base::Entity) {
        capacity_ = std::max(capacity_, kUsualCapacity + static_cast<int32_t>(kept.range.width()));
      }
    }
    if (parts_->capacity) capacity_ = model_->constant(parts_->capacity, &count).value;
    if (counted_side_) kept_.front().range.low = 0;
    // The name is the same whatever options are added, so that a saved game's delays can be found.
    // Each delay opens a brace, and counting those leaves it the same after formatting too.
    const Span before{statement_->span.file, 0, statement_->span.begin};
    model_->effort.budget.spend_on_values(before.end / 16, statement_->span);
    const std::string name = fmt::format("delay {}:{}", before.file,
                                         std::ranges::count(model_->sources.text(before), '{'));
    const int32_t known_to =
        is_secret_
            ? model_->storage.column("nobody", std::vector<int32_t>(capacity_, ir::kUmpireOnly))
            : ir::kNoId;
    pending_ = model_->storage.add_variable(
        {.name = name, .range = {0, capacity_}, .initial = {0}, .known_to = known_to},
        statement_->span);
    for (Kept& kept : kept_) {
      if (emitter.ir.known(kept.typed.value) && kept.range.is_single()) continue;
      kept.variable =
          model_->storage.add_variable({.name = fmt::format("{}.{}", name, &kept - kept_.data()),
                                        .range = kept.range,
                                        .initial = std::vector<int32_t>(capacity_, kept.range.low),
                                        .known_to = known_to},
                                       statement_->span);
    }
  }

  /// Empties the place too, so that games with the same pending occasions have the same state.
  std::vector<Typed> take(Emitter& emitter, Value place) const {
    std::vector<Typed> values;
    for (const Kept& kept : kept_) {
      const Value blank = emitter.ir.constant(kept.range.low);
      values.push_back({kept.typed.type, kept.variable == ir::kNoId
                                             ? blank
                                             : emitter.ir.load(kept.variable, place)});
      if (kept.variable != ir::kNoId) emitter.ir.store(kept.variable, place, blank);
    }
    return values;
  }

  void run_block(Emitter& emitter, const std::vector<Typed>& values) const {
    const Restore scope(emitter.scope, Scope{});
    const Restore secrets(emitter.secrets);
    if (side_) emitter.scope.side = emitter.scope.actor = values[*side_];
    for (const auto& [name, kept] : names_) {
      const auto [number, declared] = kept;
      emitter.scope =
          emitter.scope.with({.name = name, .typed = values[number], .declared = declared});
      if (values[number].type.base == Type::Base::Entity) emitter.scope.actor = values[number];
    }
    if (is_secret_) {
      note_secret(emitter, "what set this delay off", side_ ? values[*side_].value : Value{});
    }
    unless_halted(emitter, [&] { lower_block(emitter, parts_->body); });
  }

  Model* model_;
  const Statement* statement_;
  const form::Later* parts_;
  bool is_dead_;
  bool is_secret_ = false;
  /// The first is when the occasion is due.
  std::vector<Kept> kept_;
  std::optional<size_t> counted_side_;
  std::optional<size_t> side_;
  /// Each name's place among those, and where it was declared.
  std::map<std::string, std::pair<size_t, Span>> names_;
  int32_t capacity_ = kUsualCapacity;
  int32_t pending_ = ir::kNoId;
};

std::vector<int32_t> due_steps(const Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Later>();
  const auto& steps = emitter.model.program.steps;
  std::vector<int32_t> due{emitter.step >= 0 ? emitter.step : Steps::kFirst};
  if (statement.name) {
    const std::vector<int32_t> named = emitter.steps->of(statement.name);
    if (named.front() < 0) {
      throw Mistake(Code::OutOfPlace, statement.name.span,
                    "A delay ends in one of the turn's phases.");
    }
    const auto same_side = std::ranges::find_if(
        named, [&](int32_t step) { return steps[step].place == steps[due.front()].place; });
    due = parts.side ? named : std::vector{same_side == named.end() ? named.front() : *same_side};
  } else if (parts.side) {
    const auto first =
        std::ranges::find_if(steps, [](const ir::Step& step) { return step.place != ir::kNoId; });
    if (first != steps.end()) due = emitter.steps->of({first->phase, {}});
  }
  if (parts.side && steps[due.front()].place == ir::kNoId) {
    throw Mistake(Code::OutOfPlace, parts.side.span,
                  "Counting a side's turns needs a phase that each side takes.");
  }
  return due;
}

}  // namespace

void lower_later(Emitter& emitter, const Statement& statement) {
  emitter.demand_rule(statement.span, "put anything off");
  const Delay delay(emitter, statement);
  if (emitter.scope.side) {
    demand_may_know(emitter, emitter.scope.side->value, statement.span, "Putting this off");
  }
  delay.enqueue(emitter);
  for (const int32_t step : due_steps(emitter, statement)) {
    Emitter later = emitter.steps->emitter_for(step, Purpose::Rule);
    later.expanding = emitter.expanding;
    later.rule = emitter.rule;
    later.ir.at(statement.span);
    later.ir.when(later.ir.constant(delay.is_dead() ? 0 : 1), [&] { delay.work_through(later); });
    emitter.steps->delayed[step].push_back(later.ir.finish());
  }
}

bool is_in_turns(const Expr& delay) {
  return delay.is<form::Quantity>() &&
         is_among(delay.name.text, {"turn", "turns", "round", "rounds"});
}

Value now_for(Emitter& emitter, const Expr& delay) {
  return is_in_turns(delay) ? emitter.turn() : current_time(emitter, delay.span).value;
}

Value end_of_delay(Emitter& emitter, const Expr& delay) {
  Type type = is_in_turns(delay) ? Type::number({0, limits::kTurns}) : Type::duration();
  type.range.low = 0;
  const Value length = lower_as(emitter, delay, type,
                                is_in_turns(delay) ? "A delay" : "A delay that is not in 'turns'")
                           .value;
  return within_limit(emitter, emitter.ir.apply(Op::Add, {now_for(emitter, delay), length}),
                      delay.span);
}

}  // namespace muster
