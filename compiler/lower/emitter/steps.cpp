#include "compiler/lower/emitter/steps.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Value;
using Order = syntax::Phases::Order;

/// Each phase has a step for what is assumed, and then one for its rules.
void add_phase(ir::Program& program, const std::string& phase, int32_t place) {
  std::string name = phase;
  if (place != ir::kNoId) {
    name += program.first_side == ir::kNoId ? " of " + program.kinds[ir::kSideKind].entities[place]
                                            : fmt::format(" of player {}", place + 1);
  }
  program.steps.push_back({phase, place, true, {"assumed in " + name, {}}});
  program.steps.push_back({phase, place, false, {name, {}}});
}

}  // namespace

Steps::Steps(Model& model, Handlers handlers) : handler(handlers), model_(&model) {
  ir::Program& program = model_->program;
  const auto& phases = model_->ruleset.phases;
  const int32_t sides = program.kinds[ir::kSideKind].size();
  if (phases.empty()) add_phase(program, "play", ir::kNoId);
  for (auto first = phases.begin(); first != phases.end();) {
    const auto in_another_turn = [&](const Ruleset::Phase& phase) {
      return phase.group != first->group;
    };
    const auto last = first->order == Order::InPlayerTurn
                          ? std::find_if(first, phases.end(), in_another_turn)
                          : first + 1;
    model_->kinds.need_sides |= first->order != Order::Shared;
    if (first->order == Order::Shared) add_phase(program, first->name.text, ir::kNoId);
    for (int32_t place = 0; place < sides && first->order != Order::Shared; ++place) {
      std::for_each(first, last, [&](const Ruleset::Phase& phase) {
        add_phase(program, phase.name.text, place);
      });
    }
    first = last;
  }
}

syntax::Name Steps::own_name_of(const syntax::Name& phase) const {
  syntax::Name name = phase;
  if (const auto aliases = model_->ruleset.phase_aliases.find(phase.span.file);
      aliases != model_->ruleset.phase_aliases.end()) {
    for (const auto& alias : aliases->second) {
      if (alias.theirs.text == name.text) name = alias.ours;
    }
  }
  return name;
}

bool Steps::has(const syntax::Name& phase) const {
  const std::string name = own_name_of(phase).text;
  return name == "setup" || name == "finish" ||
         std::ranges::count(model_->program.steps, name, &ir::Step::phase) > 0;
}

std::vector<int32_t> Steps::of(const syntax::Name& phase) const {
  const syntax::Name name = own_name_of(phase);
  if (name.text == "setup") return {kSetup};
  if (name.text == "finish") return {kFinish};
  std::vector<int32_t> found;
  std::vector<std::string> known;
  for (int32_t step = 0; step < std::ssize(model_->program.steps); ++step) {
    const ir::Step& candidate = model_->program.steps[step];
    if (!candidate.assumed && candidate.phase == name.text) found.push_back(step);
    if (!candidate.assumed && candidate.place <= 0) known.push_back(candidate.phase);
  }
  for (const Ruleset::Phase& each : model_->ruleset.phases) {
    if (each.name.text == name.text) model_->references.note(phase.span, each.name.span);
  }
  if (!found.empty()) return found;
  if (model_->ruleset.phases.empty()) {
    throw Mistake(Code::UnknownName, name.span,
                  "There is no phase '{0}'. Declare it, as in 'phases: {0}'.", name.text);
  }
  known.insert(known.begin(), "setup");
  known.emplace_back("finish");
  std::string hint = suggestion(name.text, known);
  if (hint.empty()) hint = fmt::format(" There are {}.", listed(known, "and"));
  const Span declared = model_->ruleset.phases.front().name.span;
  if (declared.file == name.span.file) {
    throw Mistake(Code::UnknownName, name.span, "There is no phase '{}'.{}", name.text, hint);
  }
  throw Mistake(Code::UnknownName, name.span, "There is no phase '{}'.{}", name.text, hint)
      .with_note(
          declared,
          fmt::format("The phases are here. An import can rename one, as in 'with {} as {}'.",
                      name.text, known[1]));
}

Emitter Steps::emitter_for(int32_t step, Purpose purpose) {
  const ir::Program& program = model_->program;
  Emitter emitter(*model_, "piece", purpose);
  emitter.steps = this;
  emitter.step = step;
  if (purpose == Purpose::Assumption) emitter.stream = ir::Stream::Events;
  if (step != ir::kNoId) {
    emitter.turns = step == kSetup ? ir::Range::exactly(0) : ir::Range{1, program.turns};
  }
  if (step < 0 || program.steps[step].place == ir::kNoId) return emitter;

  ir::Builder& ir = emitter.ir;
  Value side = ir.constant(program.steps[step].place);
  if (program.first_side != ir::kNoId) {
    std::vector<int32_t> by_first(program.kinds[ir::kSideKind].size());
    for (int32_t first = 0; first < std::ssize(by_first); ++first) {
      by_first[first] = (first + program.steps[step].place) % program.kinds[ir::kSideKind].size();
    }
    side = ir.lookup(model_->storage.column("side to play", by_first),
                     emitter.load(program.first_side));
  }
  emitter.scope.side = emitter.scope.actor =
      Typed{model_->vocabulary.entity_type(ir::kSideKind), side};
  return emitter;
}

int32_t Steps::refusal_flag(Span requirement) {
  const auto known = refusal_flags_.find(requirement);
  if (known != refusal_flags_.end()) return known->second;
  return refusal_flags_[requirement] = model_->storage.add_flag(
             fmt::format("refusal {}", refusal_flags_.size() + 1), requirement);
}

}  // namespace muster
