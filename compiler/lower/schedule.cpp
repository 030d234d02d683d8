#include "compiler/lower/schedule.h"

#include <algorithm>

#include "compiler/lower/expressions.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/statements.h"
#include "compiler/source/text.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using Order = syntax::Phases::Order;
using Place = syntax::Rule::Place;

std::set<int32_t> variables_in(const ir::Function& function, Op access) {
  std::set<int32_t> variables;
  for (const ir::Instruction& instruction : function.code) {
    if (instruction.op == access) variables.insert(instruction.subject);
  }
  return variables;
}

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

Schedule::Schedule(Model& model)
    : model_(&model),
      rules_(add_steps_and_order_rules()),
      triggers_(model, rules_, [this](const PlacedRule& rule) { return has_side(rule); }) {}

std::vector<PlacedRule> Schedule::add_steps_and_order_rules() {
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
    model_->needs_sides |= first->order != Order::Shared;
    if (first->order == Order::Shared) add_phase(program, first->name.text, ir::kNoId);
    for (int32_t place = 0; place < sides && first->order != Order::Shared; ++place) {
      std::for_each(first, last, [&](const Ruleset::Phase& phase) {
        add_phase(program, phase.name.text, place);
      });
    }
    first = last;
  }
  return order_rules(model_->ruleset, model_->diagnostics);
}

std::vector<int32_t> Schedule::steps_of(const syntax::Name& phase) const {
  syntax::Name name = phase;
  if (const auto aliases = model_->ruleset.phase_aliases.find(phase.span.file);
      aliases != model_->ruleset.phase_aliases.end()) {
    for (const auto& alias : aliases->second) {
      if (alias.theirs.text == name.text) name = alias.ours;
    }
  }
  if (name.text == "setup") return {kSetup};
  if (name.text == "finish") return {kFinish};
  std::vector<int32_t> found;
  std::vector<std::string> known;
  for (int32_t step = 0; step < std::ssize(model_->program.steps); ++step) {
    const ir::Step& candidate = model_->program.steps[step];
    if (!candidate.assumed && candidate.phase == name.text) found.push_back(step);
    if (!candidate.assumed && candidate.place <= 0) known.push_back(candidate.phase);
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

std::vector<int32_t> Schedule::steps_of(const PlacedRule& rule) const {
  const syntax::Rule& placement = rule.placement();
  if (placement.place == Place::When) return {};
  if (placement.place == Place::In) return steps_of(placement.anchor);
  if (model_->ruleset.phases.empty()) return {first_step()};
  throw Mistake(Code::Incomplete, rule.leader->name.span,
                "Say when this rule runs, as in 'rule {} in {}'.", rule.leader->name.text,
                model_->ruleset.phases.front().name.text);
}

bool Schedule::has_side(const PlacedRule& rule) const {
  if (rule.placement().place == Place::When) {
    return Happening(*model_, rule.placement().happening).is_about_a_side();
  }
  const int32_t step = steps_of(rule).front();
  return step >= 0 && model_->program.steps[step].place != ir::kNoId;
}

Emitter Schedule::emitter_for(int32_t step, Purpose purpose) {
  const ir::Program& program = model_->program;
  Emitter emitter(*model_, "piece", purpose);
  emitter.schedule = this;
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
    side = ir.lookup(model_->column("side to play", by_first), emitter.load(program.first_side));
  }
  emitter.scope.side = emitter.scope.actor =
      Typed{model_->vocabulary.entity_type(ir::kSideKind), side};
  return emitter;
}

void Schedule::add_piece(int32_t step, Purpose purpose,
                         const std::function<void(Emitter&)>& write) {
  Emitter emitter = emitter_for(step, purpose);
  model_->diagnostics.attempt([&] { write(emitter); });
  pieces_[step].push_back(emitter.ir.finish());
}

void Schedule::lower_rule(Emitter& emitter, const PlacedRule& rule) {
  emitter.rule = rule.declaration->name.text;
  emitter.ir.at(rule.declaration->name.span);
  emitter.ir.when(triggers_.allow(emitter, rule), [&] {
    when_holds(emitter, rule.rule().condition, emitter.scope,
               [&] { lower_block(emitter, rule.rule().body); });
  });
}

void Schedule::add_requirements() {
  for (const auto& entry : model_->ruleset.all<syntax::Requirement>()) {
    const syntax::Requirement& requirement = *entry.second;
    const auto write = [&](Emitter& emitter) {
      const auto demand = [&] {
        lower_requirement(emitter, requirement.condition, requirement.message,
                          entry.first->name.span);
      };
      if (!requirement.kind) {
        demand();
        return;
      }
      const syntax::Expr kind{syntax::Expr::Kind::Name, requirement.kind.span, requirement.kind};
      model_->kind(requirement.kind);
      lower_list(emitter, kind).visit_each([&](const Typed& subject, Value) {
        const Restore scope(emitter.scope, emitter.scope.about(subject));
        demand();
      });
    };
    if (requirement.phase) {
      model_->diagnostics.attempt(
          [&] { add_piece(steps_of(requirement.phase).back(), Purpose::Rule, write); });
    }
  }
}

void Schedule::lower() {
  Diagnostics& diagnostics = model_->diagnostics;
  ir::Program& program = model_->program;
  Emitter refresher = emitter_for(ir::kNoId, Purpose::Rule);
  refresher.rule = "a trigger";
  triggers_.refresh(refresher);
  refresh_ = refresher.ir.finish();
  ir::remove_dead_code(refresh_);

  for (const auto& assumption : model_->ruleset.all<syntax::Assumption>()) {
    diagnostics.attempt([&] { add_assumption(*assumption.second); });
  }
  for (const PlacedRule& rule : rules_) {
    diagnostics.attempt([&] {
      has_side(rule);
      for (const int32_t step : steps_of(rule)) {
        add_piece(step, Purpose::Rule, [&](Emitter& emitter) { lower_rule(emitter, rule); });
      }
    });
  }
  add_requirements();
  for (const auto& event : model_->ruleset.all<syntax::Event>()) {
    diagnostics.attempt([&] { handler(*event.first); });
  }
  if (diagnostics.has_errors()) return;

  program.entries.push_back({ir::Entry::Role::Refresh, "", join("refresh", {}, true)});
  program.setup = join("setup", pieces_[kSetup], false);
  program.finish = join("finish", pieces_[kFinish], false);
  for (int32_t step = 0; step < std::ssize(program.steps); ++step) {
    Pieces pieces = delayed_[step];
    pieces.insert(pieces.end(), pieces_[step].begin(), pieces_[step].end());
    ir::Function& function = program.steps[step].function;
    function = join(function.name, pieces, step == first_step());
  }
}

ir::Function Schedule::join(std::string name, const Pieces& pieces, bool opens_turn) {
  Emitter emitter(*model_, std::move(name), Purpose::Rule);
  ir::Builder& ir = emitter.ir;
  const int32_t over = model_->program.over;
  const std::set<int32_t> watched = variables_in(refresh_, Op::Load);
  std::set<int32_t> written;
  if (opens_turn) ir::copy_into(ir, refresh_);
  for (const ir::Function& piece : pieces) {
    const std::set<int32_t> stores = variables_in(piece, Op::Store);
    ir.when(written.contains(over) ? ir.negate(emitter.load(over)) : ir.constant(1), [&] {
      ir::copy_into(ir, piece);
      if (std::ranges::find_first_of(stores, watched) != stores.end()) ir::copy_into(ir, refresh_);
    });
    written.insert(stores.begin(), stores.end());
  }
  for (const auto& [span, flag] : refusal_flags_) {
    if (written.contains(flag)) {
      emitter.check(emitter.load(flag), ir::Range::exactly(0), span,
                    "This requirement is not met.");
    }
  }
  ir::Function function = ir.finish();
  ir::remove_dead_code(function);
  return function;
}

int32_t Schedule::refusal_flag(Span requirement) {
  const auto known = refusal_flags_.find(requirement);
  if (known != refusal_flags_.end()) return known->second;
  return refusal_flags_[requirement] =
             model_->add_flag(fmt::format("refusal {}", refusal_flags_.size() + 1), requirement);
}

const ir::Function& Schedule::handler(const syntax::Declaration& event) {
  return handlers_.get(event, model_->diagnostics, [&] { return build_handler(event); });
}

ir::Function Schedule::build_handler(const syntax::Declaration& event) {
  const std::vector<Type> types = parameter_types(*model_, event);
  const auto& parameters = event.as<syntax::Event>()->parameters;
  Pieces pieces;
  const auto add = [&](const std::function<void(Emitter&, const std::vector<Typed>&)>& write) {
    Emitter emitter = emitter_for(ir::kNoId, Purpose::Rule);
    emitter.rule = "a trigger";
    std::vector<Typed> arguments;
    arguments.reserve(types.size());
    for (const Type& type : types) {
      arguments.push_back(emitter.parameter(static_cast<int32_t>(arguments.size()), type));
    }
    model_->diagnostics.attempt([&] { write(emitter, arguments); });
    pieces.push_back(emitter.ir.finish());
  };

  add([&](Emitter& emitter, const std::vector<Typed>& arguments) {
    Saying account = emitter.saying() << "event: " << event.name.text;
    for (size_t at = 0; at < arguments.size(); ++at) {
      account << (at == 0 ? ", with " : ", ") << parameters[at].name.text << " " << arguments[at];
    }
    emitter.explain(account, event.span);
    triggers_.listen(emitter, event, arguments);
  });
  for (const PlacedRule& rule : rules_) {
    if (rule.placement().place != Place::When) continue;
    add([&](Emitter& emitter, const std::vector<Typed>& arguments) {
      model_->count_part(rule.declaration->name.span);
      const Happening happening(*model_, rule.placement().happening);
      if (happening.event != &event) return;
      const Value matches = happening.matches(emitter, arguments);
      emitter.scope = with_arguments({}, event, arguments);
      if (happening.is_about_a_side()) {
        emitter.scope.side = emitter.scope.actor =
            arguments[happening.subject_parameter().value_or(0)];
      }
      emitter.ir.when(matches, [&] { lower_rule(emitter, rule); });
    });
  }
  if (model_->diagnostics.has_errors()) return {};
  Outline::Event outlined{event.name.text, {}, 0};
  for (size_t at = 0; at < types.size(); ++at) {
    outlined.parameters.push_back({parameters[at].name.text, types[at]});
  }
  ir::Function function = join("event " + event.name.text, pieces, false);
  outlined.entry =
      ir::append(model_->program.entries, {ir::Entry::Role::Event, event.name.text, function});
  model_->outline.events.push_back(std::move(outlined));
  return function;
}

}  // namespace muster
