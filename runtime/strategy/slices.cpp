#include "runtime/strategy/slices.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "runtime/strategy/ground_choices.h"
#include "runtime/strategy/swapping.h"

namespace muster::strategy {
namespace {

using ir::Op;
using solver::Slice;

/// What a check may take of the limit, before and after one has proved too much.
constexpr uint64_t kShareOfFirstChecks = 4;
constexpr uint64_t kShareOfLaterChecks = 100;

std::vector<ir::Function> noting_choices(std::vector<ir::Function> functions,
                                         std::vector<solver::Site>& choices) {
  for (int32_t place = 0; place < std::ssize(functions); ++place) {
    for (int32_t at = 0; at < functions[place].size(); ++at) {
      if (functions[place].code[at].op == Op::Choose) choices.push_back({place, at});
    }
  }
  return functions;
}

bool is_sight_of(const ChoiceSite& site, const ir::Instruction& instruction) {
  return instruction.op == Op::Store &&
         std::ranges::count(site.sights, instruction.subject, &Sight::variable) > 0;
}

}  // namespace

Slices::Slices(const OpenGame& game, const Problem& problem, Pace& pace)
    : game_(&game),
      problem_(&problem),
      pace_(&pace),
      slicer_(game.program, noting_choices(ground_with_choices(game), choices_)) {}

bool Slices::may_put(Site choice, int32_t side) const {
  return slicer_[{choice.place, slicer_[choice].operands[0].index}].range.contains(side);
}

bool Slices::is_hidden(int32_t slot) const {
  const int32_t variable = solver::variable_of(slicer_.layout(), slot);
  return game_->hidden_from[variable][slot - slicer_.layout().first_slot[variable]] != 0;
}

std::vector<int32_t> Slices::witnesses_of(const Slice& slice, solver::Effort& effort) {
  const auto is_shared_secret = [&](int32_t slot) {
    return is_hidden(slot) && std::ranges::binary_search(slice.slots, slot);
  };
  const auto is_shared_answer = [&](Site site) {
    return (ir::is_chance(slicer_[site].op) || slicer_[site].op == Op::Choose) &&
           std::ranges::binary_search(slice.sites, site);
  };
  std::vector<int32_t> slots;
  for (const int32_t variable : game_->witnesses) {
    for (int32_t at = 0; at < game_->program.variables[variable].size(); ++at) {
      const int32_t slot = slicer_.layout().first_slot[variable] + at;
      const Slice own = slicer_.slice(effort, {slot});
      pace_->tick(own.sites.size());
      if (std::ranges::any_of(own.slots, is_shared_secret) ||
          std::ranges::any_of(own.sites, is_shared_answer)) {
        slots.push_back(slot);
      }
    }
  }
  return slots;
}

bool Slices::follows_from(const Slice& slice, Site site, std::map<Site, bool>& known) {
  // A chain of values can be too long to recurse along.
  std::vector<Site> path{site};
  while (!path.empty()) {
    const Site last = path.back();
    const ir::Instruction& instruction = slicer_[last];
    const bool is_in_slice = std::ranges::binary_search(slice.sites, last);
    bool follows =
        is_in_slice || ir::is_pure(instruction.op) || instruction.op == Op::Get ||
        (instruction.op == Op::Load && std::ranges::includes(slice.slots, slicer_.slots_of(last)));
    for (const ir::Value operand : instruction.operands) {
      if (is_in_slice || !follows) break;
      const auto found = known.find({last.place, operand.index});
      if (found == known.end()) path.push_back({last.place, operand.index});
      follows = found != known.end() && found->second;
    }
    if (path.back() != last) continue;
    known[last] = follows;
    path.pop_back();
  }
  return known.at(site);
}

std::vector<solver::Site> Slices::sights_in(const Slice& slice, Memory memory) {
  std::vector<Site> stores;
  std::map<Site, bool> known;
  for (const Site choice : choices_) {
    if (!std::ranges::binary_search(slice.sites, choice)) continue;
    const ChoiceSite& site = game_->sites.at(slicer_[choice].subject);
    // Going backwards, each sight has the store of whether it is known and then that of its value.
    std::vector<Site> pair;
    size_t sights = 0;
    for (Site at = choice; sights < site.sights.size(); --at.index) {
      if (is_sight_of(site, slicer_[at])) pair.push_back(at);
      if (pair.size() < 2) continue;
      const bool is_spare = site.sights[site.sights.size() - 1 - sights].is_spare;
      if ((!is_spare || memory != Memory::Little) &&
          follows_from(slice, {at.place, slicer_[at].operands[1].index}, known))
        stores.insert(stores.end(), pair.begin(), pair.end());
      pair.clear();
      ++sights;
    }
  }
  return stores;
}

void Slices::list_choices(const Slice& slice, Walk& walk) const {
  for (const Site choice : choices_) {
    const int32_t id = slicer_[choice].subject;
    const std::vector<Role>& roles = game_->sites.at(id).roles;
    for (int32_t side = 0; side < std::ssize(roles); ++side) {
      if (roles[side] != Role::Free || !may_put(choice, side)) continue;
      walk.choices.emplace(side, game_->program.choices[id].name);
      if (!std::ranges::binary_search(slice.sites, choice))
        walk.choices_outside.emplace(side, game_->program.choices[id].name);
    }
  }
}

std::unique_ptr<Walk> Slices::walk_to_goal(bool swaps_entities, Memory memory) {
  const ir::Program& program = game_->program;
  const ir::Measure& goal = program.measures.front();
  solver::Effort effort(problem_->options.most_states);
  auto walk = std::make_unique<Walk>();
  walk->question.measure = {goal.timing,
                            solver::Grounder(program).ground(goal.function, std::array{0})};
  std::vector<int32_t> slots = slicer_.slots_read_by(walk->question.measure->function);
  std::vector<Site> sites;
  std::ranges::copy_if(choices_, std::back_inserter(sites), [&](Site choice) {
    const std::optional<Waiting>& waiting = problem_->waiting;
    return waiting && choice.place == waiting->place && may_put(choice, problem_->side) &&
           program.choices[slicer_[choice].subject].name == waiting->choice;
  });
  Slice slice = slicer_.slice(effort, slots, sites);
  std::vector<int32_t> remembered;
  if (memory != Memory::Little) {
    remembered = witnesses_of(slice, effort);
    slots.insert(slots.end(), remembered.begin(), remembered.end());
    slice = slicer_.slice(effort, slots, sites);
  }
  if (memory == Memory::Everything) {
    std::ranges::copy_if(slice.slots, std::back_inserter(remembered), [&](int32_t slot) {
      return problem_->hidden_from.contains(solver::variable_of(slicer_.layout(), slot));
    });
  }
  const std::vector<Site> sights = sights_in(slice, memory);
  sites.insert(sites.end(), sights.begin(), sights.end());
  slice = slicer_.slice(effort, slots, sites);

  walk->has_secrets =
      std::ranges::any_of(slice.slots, [&](int32_t slot) { return is_hidden(slot); });
  for (size_t flag = 0; flag < sights.size(); flag += 2) {
    const Site value{sights[flag].place, slicer_[sights[flag]].operands[1].index};
    walk->has_secrets |= slicer_[value].range != ir::Range::exactly(1);
  }
  list_choices(slice, *walk);
  make_graph(*walk, slice, swaps_entities, remembered, effort);
  if (goal.timing == ir::Measure::Timing::AtEnd)
    walked_.insert(slice.sites.begin(), slice.sites.end());
  return walk;
}

void Slices::make_graph(Walk& walk, const Slice& slice, bool swaps_entities,
                        const std::vector<int32_t>& remembered, solver::Effort& effort) {
  const ir::Program& program = game_->program;
  const std::vector<int32_t>& first_slots = slicer_.layout().first_slot;
  walk.question.parts = slicer_.extract(slice);
  for (ir::Function& part : walk.question.parts) roll_one_by_one(program, game_->single_dice, part);
  if (swaps_entities) walk.question.symmetry = find_swaps(*game_, walk.question, problem_->side);
  solver::Machine machine(program, slicer_.layout(), walk.question, effort);
  // The cells of a choice's table stay alive until it is made.
  for (solver::Machine::Code& code : machine.code) {
    if (code.action != solver::Machine::Action::Choose) continue;
    const ChoiceSite& site = game_->sites.at(code.source->subject);
    const std::span<const ir::Instruction> part = walk.question.parts[site.place].code;
    for (const ir::Instruction& store :
         std::views::reverse(part.first(code.source - part.data()))) {
      if (store.op == Op::Choose) break;
      if (!is_sight_of(site, store)) continue;
      code.table.push_back(machine.slot_cells.at(first_slots[store.subject]));
      code.table.push_back(machine.slot_cells.at(first_slots[store.subject] + 1));
    }
    for (const int32_t slot : remembered) {
      if (const auto cell = machine.slot_cells.find(slot); cell != machine.slot_cells.end())
        code.table.push_back(cell->second);
    }
  }
  walk.graph = std::make_unique<Graph>(
      *game_, machine, walk.question.measure && problem_->options.fractions, effort, *pace_);
}

std::optional<ir::Span> Slices::rule_out_faults(bool only_of_policies) {
  const uint64_t most_states = problem_->options.most_states;
  const std::vector<Site> checks = slicer_.checks();
  solver::Ration ration(most_states / kShareOfFirstChecks, checks.size());
  std::optional<ir::Span> doubt;
  for (const Site check : checks) {
    if (walked_.contains(check) ||
        (only_of_policies && slicer_[check].stream != ir::Stream::Policies))
      continue;
    solver::Effort effort =
        ration.next(1 + (most_states / (doubt ? kShareOfLaterChecks : kShareOfFirstChecks)));
    try {
      Slice slice = slicer_.slice(effort, {}, {check});
      // Nothing that happens in the turns can reach back to the set-up.
      if (check.place == 0) std::erase_if(slice.sites, [](Site site) { return site.place > 0; });
      Walk walk;
      make_graph(walk, slice, true, {}, effort);
      walked_.insert(slice.sites.begin(), slice.sites.end());
    } catch (const solver::TooManyStates&) {
      ration.note_failure(effort);
      doubt = doubt.value_or(slicer_[check].span);
    }
  }
  return doubt;
}

}  // namespace muster::strategy
