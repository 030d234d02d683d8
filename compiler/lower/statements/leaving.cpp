#include "compiler/lower/statements/leaving.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/syntax/walk.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Statement;

struct Exits {
  Exits(Model& model, const Statement& outer) {
    syntax::visit_statements({&outer, 1}, [&](const Statement& statement) {
      model.effort.budget.spend_on_values(1, statement.span);
      const auto* end = statement.as<form::EndGame>();
      may_leave |= statement.is<form::Leave>();
      may_halt |= model.halted != ir::kNoId &&
                  (statement.is<form::Perform, form::Report>() || (end != nullptr && end->at_once));
    });
  }

  bool may_leave = false;
  bool may_halt = false;
};

Value is_not_halted(Emitter& emitter) {
  return emitter.ir.negate(emitter.load(emitter.model.halted));
}

}  // namespace

LoopExit::LoopExit(Emitter& emitter, const Statement& loop, const syntax::Expr& until, int64_t most)
    : emitter_(&emitter),
      until_(&until),
      outer_(emitter.scope.loop),
      was_in_full_loop_(emitter.is_in_full_loop) {
  const Exits exits(emitter.model, loop);
  may_halt_ = exits.may_halt;
  emitter.is_in_full_loop |= most > 1 && !exits.may_leave && !until;
  if (!exits.may_leave && !may_halt_ && !until) return;
  // Out of view, a secret can end the loop, and so decide how often its earlier lines run.
  if (exits.may_leave) note_chance(emitter);
  going_ = emitter.ir.local(1, ir::Range::yes_or_no());
  emitter.scope.loop = {going_, who_knows(emitter)};
}

void LoopExit::foresee(Callback<void(const Body&)> go_through) const {
  if (!*until_) return;
  Emitter& emitter = *emitter_;
  const ir::Builder::Mark start = emitter.ir.mark();
  const size_t outer = emitter.secrets.size();
  std::vector<Secret> read;
  emitter.enclosing([&] {
    go_through([&] {
      const auto first = std::ssize(emitter.secrets);
      lower_condition(emitter, *until_);
      read.assign(emitter.secrets.begin() + first, emitter.secrets.end());
    });
    emitter.secrets.resize(outer);
    if (emitter.has_chance_from(start.size))
      std::ranges::copy(read, std::back_inserter(emitter.secrets));
  });
  emitter.ir.go_back(start);
}

ir::Builder::Block LoopExit::open_round() const {
  ir::Builder& ir = emitter_->ir;
  if (*until_) {
    ir.when(ir.get(going_), [&] {
      emitter_->enclosing([&] { ir.set(going_, ir.negate(lower_condition(*emitter_, *until_))); });
    });
  }
  return ir.open_when(going_ ? ir.get(going_) : ir.constant(1));
}

void LoopExit::close_round(const ir::Builder::Block& round) const {
  ir::Builder& ir = emitter_->ir;
  if (may_halt_) ir.set(going_, ir.apply(Op::And, {ir.get(going_), is_not_halted(*emitter_)}));
  ir.close(round);
}

void lower_leave(Emitter& emitter, const Statement& statement) {
  if (!emitter.scope.loop) {
    throw Mistake(Code::OutOfPlace, statement.span,
                  "There is no loop to leave. This belongs inside the braces of a 'for' or a "
                  "'repeat', and not in an action or a delay that it calls for.");
  }
  const Scope::Loop loop = *emitter.scope.loop;
  demand_audience_may_know(emitter, loop.knower, statement.span, "Leaving the loop");
  emitter.ir.set(loop.going, emitter.ir.constant(0));
}

Value goes_on_after(Emitter& emitter, const Statement& statement) {
  if (!emitter.scope.loop && emitter.model.halted == ir::kNoId) return {};
  const Exits exits(emitter.model, statement);
  const Value going =
      exits.may_leave && emitter.scope.loop ? emitter.ir.get(emitter.scope.loop->going) : Value{};
  if (!exits.may_halt) return going;
  return going ? emitter.ir.apply(Op::And, {going, is_not_halted(emitter)})
               : is_not_halted(emitter);
}

void unless_halted(Emitter& emitter, Callback<void()> body) {
  emitter.ir.when(
      emitter.model.halted == ir::kNoId ? emitter.ir.constant(1) : is_not_halted(emitter), body);
}

}  // namespace muster
