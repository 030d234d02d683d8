// `after 3 turns { ... }`. Each such statement has a queue of the occasions that are pending, with
// the values that its block needs, and a piece in the due step that works through the queue.
#include <algorithm>
#include <set>

#include "compiler/lower/expressions.h"
#include "compiler/lower/schedule.h"
#include "compiler/lower/secrets.h"
#include "compiler/lower/statements.h"
#include "compiler/source/limits.h"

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
  visit_statements(block, [&](const Statement& statement) {
    for (const Expr& operand : statement.operands) {
      visit_expressions(operand, [&](const Expr& expr) { names.insert(expr.name.text); });
    }
  });
  return names;
}

class Delay {
 public:
  Delay(Emitter& emitter, const Statement& statement)
      : model_(&emitter.model), statement_(&statement), is_dead_(emitter.ir.is_discarding()) {
    const Expr& length = statement[0];
    if (statement[1] && !is_in_turns(length)) {
      throw Mistake(Code::OutOfPlace, length.span, "Only turns can be counted for one side.");
    }
    // A side's turns are counted down as they come. Any other delay is kept as its end.
    keep(emitter, {Type::number(),
                   statement[1] ? lower_as(emitter, length, Type::number({1, limits::kTurns}),
                                           "The number of turns")
                                      .value
                                : end_of_delay(emitter, length)});
    if (statement[1]) {
      counted_side_ = keep(emitter, lower_side(emitter, statement[1], "This"));
    }
    if (emitter.scope.side) side_ = keep(emitter, *emitter.scope.side);
    for (const std::string& name : names_in(statement.body)) {
      if (emitter.scope.find(name) != nullptr) {
        names_[name] = keep(
            emitter, lower(emitter, {Expr::Kind::Name, statement.span, {name, statement.span}}));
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
        is_due = ir.at_least(now_for(emitter, (*statement_)[0]), values[0].value);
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
    if ((*statement_)[2]) capacity_ = model_->constant((*statement_)[2], &count).value;
    if (counted_side_) kept_.front().range.low = 0;
    // The name is the same whatever options are added, so that a saved game's delays can be found.
    // Each delay opens a brace, and counting those leaves it the same after formatting too.
    const Span before{statement_->span.file, 0, statement_->span.begin};
    model_->budget.spend_on_values(before.end / 16, statement_->span);
    const std::string name = fmt::format("delay {}:{}", before.file,
                                         std::ranges::count(model_->sources.text(before), '{'));
    const int32_t known_to =
        is_secret_ ? model_->column("nobody", std::vector<int32_t>(capacity_, ir::kUmpireOnly))
                   : ir::kNoId;
    pending_ = model_->add_variable(
        {.name = name, .range = {0, capacity_}, .initial = {0}, .known_to = known_to},
        statement_->span);
    for (Kept& kept : kept_) {
      if (emitter.ir.known(kept.typed.value) && kept.range.is_single()) continue;
      kept.variable =
          model_->add_variable({.name = fmt::format("{}.{}", name, &kept - kept_.data()),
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
    for (const auto& [name, number] : names_) {
      emitter.scope = emitter.scope.with({.name = name, .typed = values[number]});
      if (values[number].type.base == Type::Base::Entity) emitter.scope.actor = values[number];
    }
    if (is_secret_) {
      note_secret(emitter, "what set this delay off", side_ ? values[*side_].value : Value{});
    }
    lower_block(emitter, statement_->body);
  }

  Model* model_;
  const Statement* statement_;
  bool is_dead_;
  bool is_secret_ = false;
  /// The first is when the occasion is due.
  std::vector<Kept> kept_;
  std::optional<size_t> counted_side_;
  std::optional<size_t> side_;
  std::map<std::string, size_t> names_;
  int32_t capacity_ = kUsualCapacity;
  int32_t pending_ = ir::kNoId;
};

std::vector<int32_t> due_steps(const Emitter& emitter, const Statement& statement) {
  const auto& steps = emitter.model.program.steps;
  std::vector<int32_t> due{emitter.step >= 0 ? emitter.step : Schedule::first_step()};
  if (statement.name) {
    const std::vector<int32_t> named = emitter.schedule->steps_of(statement.name);
    if (named.front() < 0) {
      throw Mistake(Code::OutOfPlace, statement.name.span,
                    "A delay ends in one of the turn's phases.");
    }
    const auto same_side = std::ranges::find_if(
        named, [&](int32_t step) { return steps[step].place == steps[due.front()].place; });
    due = statement[1] ? named : std::vector{same_side == named.end() ? named.front() : *same_side};
  } else if (statement[1]) {
    const auto first =
        std::ranges::find_if(steps, [](const ir::Step& step) { return step.place != ir::kNoId; });
    if (first != steps.end()) due = emitter.schedule->steps_of({first->phase, {}});
  }
  if (statement[1] && steps[due.front()].place == ir::kNoId) {
    throw Mistake(Code::OutOfPlace, statement[1].span,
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
    Emitter later = emitter.schedule->emitter_for(step, Purpose::Rule);
    later.expanding = emitter.expanding;
    later.rule = emitter.rule;
    later.ir.at(statement.span);
    later.ir.when(later.ir.constant(delay.is_dead() ? 0 : 1), [&] { delay.work_through(later); });
    emitter.schedule->add_delayed(step, later.ir.finish());
  }
}

}  // namespace muster
