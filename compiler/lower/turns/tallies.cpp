// Measures that count turns. A measure keeps no state, so the turns themselves do the counting.

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/model/restore.h"
#include "compiler/lower/turns/schedule.h"
#include "compiler/lower/values/expressions.h"

namespace muster {

using ir::Op;
using ir::Value;

void Schedule::add_tallies() {
  for (const auto& measure : model_->ruleset.all<syntax::Measure>()) {
    if (measure.second->timing != syntax::Measure::Timing::TurnsWhen) continue;
    model_->diagnostics.attempt([&] { add_tally(*measure.first); });
  }
}

void Schedule::add_tally(const syntax::Declaration& declaration) {
  const auto& measure = *declaration.as<syntax::Measure>();
  ir::Program& program = model_->program;
  const int32_t kind = measure.kind ? model_->kinds.id_of(measure.kind) : ir::kNoId;
  const std::vector<int32_t> zeros(measure.kind ? std::max(program.kinds[kind].size(), 1) : 1);
  const std::string name = fmt::format("turns for {} of {}", declaration.name.text,
                                       measure.kind ? measure.kind.text : "the game");
  const int32_t tally = model_->storage.add_variable(
      {.name = name, .kind = kind, .range = {0, program.turns}, .initial = zeros},
      declaration.span);
  // A turn in which the game ends is counted in the finish, unless its last step has run.
  const int32_t counted =
      program.over == ir::kNoId
          ? ir::kNoId
          : model_->storage.add_variable(
                {.name = name + " up to", .range = {0, program.turns}, .initial = {0}},
                declaration.span);

  const auto count = [&](Emitter& emitter) {
    ir::Builder& ir = emitter.ir;
    emitter.observer = "A measure";
    const auto count_for = [&](Value subject) {
      const Restore scope(
          emitter.scope,
          measure.kind ? Scope{}.about({model_->vocabulary.entity_type(kind), subject}) : Scope{});
      const Value more =
          ir.apply(Op::Add, {ir.load(tally, subject), lower_condition(emitter, measure.value)});
      ir.store(tally, subject, ir.apply(Op::Minimum, {more, ir.constant(program.turns)}));
    };
    ir.when(counted == ir::kNoId ? ir.constant(1)
                                 : ir.apply(Op::Less, {emitter.load(counted), emitter.turn()}),
            [&] {
              measure.kind ? ir.each(kind, count_for) : count_for(ir.constant(0));
              if (counted != ir::kNoId) emitter.store(counted, emitter.turn());
            });
    if (!emitter.secrets.empty()) {
      program.variables[tally].known_to =
          model_->storage.column("nobody", std::vector(zeros.size(), ir::kUmpireOnly));
    }
  };
  add_piece(static_cast<int32_t>(program.steps.size()) - 1, Purpose::Observation, count);
  if (counted != ir::kNoId) {
    add_piece(Steps::kFinish, Purpose::Observation, count);
    Pieces& finish = pieces_[Steps::kFinish];
    std::ranges::rotate(finish, finish.end() - 1);
  }
  model_->tallies[&declaration] = tally;
}

}  // namespace muster
