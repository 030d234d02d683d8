#include "runtime/outcomes/plan.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "runtime/outcomes/blame.h"
#include "runtime/outcomes/separate_scratch.h"
#include "runtime/outcomes/shared_values.h"
#include "runtime/outcomes/split.h"
#include "runtime/passes/prepare.h"
#include "runtime/passes/prove_checks.h"
#include "runtime/solver/odds.h"

namespace muster::outcomes {
namespace {

using solver::Gauge;
using Reason = Undrawable::Reason;
using Source = Plan::Source;

/// An entry of an alias table takes under 100 bytes, besides its remainder.
constexpr uint64_t kEntriesPerState = 4;

/// The places of the checks that are not marked as proven.
std::set<ir::Span> open_checks(const ir::Program& program) {
  std::set<ir::Span> spans;
  for (const ir::Function* function : program.sequence()) {
    for (const ir::Instruction& instruction : function->code) {
      if (instruction.op == ir::Op::Check && instruction.detail != ir::kProven) {
        spans.insert(instruction.span);
      }
    }
  }
  return spans;
}

/// A drawn game is never played, so it could not be seen to fault. Throws `Undrawable` if one can,
/// and gives the place of a check that it is too much to settle.
std::optional<ir::Span> look_for_faults(ir::Program program, uint64_t most_states,
                                        const std::function<void()>& pulse) {
  program.measures.clear();
  program.has_given = false;
  ir::Program proved = program;
  ir::prove_checks(proved);
  const std::set<ir::Span> open = open_checks(proved);
  if (open.empty()) return std::nullopt;
  const auto progress = [&](uint64_t, uint64_t) {
    pulse();
    return true;
  };
  const Odds odds = solve(program, {.most_states = most_states, .progress = progress});
  if (odds.fault) throw Undrawable(Reason::Faults, *odds.fault);
  for (const Odds::Unsolved& doubt : odds.unsolved) {
    if (open.contains(doubt.cause)) return doubt.cause;
  }
  return std::nullopt;
}

ir::Variable variable_for(const ir::Program& program, int32_t number) {
  const ir::Measure& measure = program.measures[number];
  const ir::Range values = measure.timing == ir::Measure::Timing::FirstTurnWhen
                               ? ir::Range{1, program.turns}
                               : measure.function.code.back().range;
  const size_t slots = std::max(program.subject_count(measure), 1) *
                       solver::width_of(program, {Gauge::Sort::Result, number});
  return {.range = values.or_none(), .initial = std::vector(slots, ir::kNone)};
}

class Planner {
 public:
  Planner(Plan& plan, const OutcomeTables::Measures& measures, uint64_t most_states,
          const std::function<void()>& pulse)
      : plan_(&plan),
        program_(&plan.program),
        measures_(measures),
        dependence_(plan.program, measures.own),
        solver_(plan.program, most_states, pulse),
        split_(dependence_, std::bind_front(&Planner::has_few_courses, this)),
        entries_left_(most_states * kEntriesPerState) {}

  /// Whether parts share any variable from this one on.
  bool shares_any_from(size_t variable) const {
    const int32_t first = dependence_.slicer().layout().first_slot[variable];
    return std::ranges::any_of(split_.shared,
                               [&](const auto& slots) { return slots.back() >= first; });
  }

  void run() {
    split_.find_parts();
    list_results();
    list_replay_inputs();
    std::map<int32_t, std::vector<const Item*>> parts;
    for (const Item& item : items_) parts[split_.part_of(item.node)].push_back(&item);
    for (auto& [part, items] : parts) {
      if (std::ranges::none_of(items, [](const Item* item) { return item->value != ir::kNoId; })) {
        continue;
      }
      std::ranges::stable_sort(items, {}, &Item::source);
      try {
        add_part(part, items);
      } catch (const solver::TooManyStates&) {
        throw too_large(part);
      }
    }
    std::ranges::stable_sort(
        plan_->draws, {}, [](const Plan::Draw& draw) { return std::pair(draw.source, draw.word); });
    if (!worked_out_.empty()) add_replay();
  }

 private:
  using Node = Dependence::Node;

  /// Something that a part draws. It has to be drawn for the sake of later ones even if it is not
  /// wanted, and then has no value.
  struct Item {
    int32_t node;
    Gauge gauge;
    Source source;
    uint32_t word;
    int32_t value = ir::kNoId;
  };

  const Node& node(int32_t number) const { return dependence_.nodes[number]; }
  uint32_t& words_of(Source source) { return words_[source]; }

  bool has_few_courses(std::span<const int32_t> slots) try {
    return solver_.has_few_courses(slots, kMostCourses);
  } catch (const solver::TooManyStates&) {
    throw blame_slots(dependence_, slots);
  }

  void list_results() {
    std::vector<int32_t> first_values(program_->measures.size(), ir::kNoId);
    for (size_t measure = measures_.first_wanted; measure < first_values.size(); ++measure) {
      first_values[measure] = plan_->values;
      plan_->values += plan_->measured.emplace_back(variable_for(*program_, measure)).size();
    }
    for (int32_t result = 0; result < std::ssize(dependence_.results); ++result) {
      const Gauge gauge{Gauge::Sort::Result, node(result).of, node(result).entity};
      const int32_t width = solver::width_of(*program_, gauge);
      const Source source = node(result).is_own ? Source::Measures : Source::Questions;
      const uint32_t word = std::exchange(words_of(source), words_of(source) + width);
      const bool is_wanted = first_values[gauge.of] != ir::kNoId;
      const int32_t value =
          is_wanted ? first_values[gauge.of] + (gauge.subject * width) : ir::kNoId;
      if (!split_.is_worked_out(result)) {
        items_.push_back({result, gauge, source, word, value});
        continue;
      }
      if (node(result).is_own) own_worked_out_.push_back(result);
      if (!is_wanted) continue;
      worked_out_.push_back(result);
      for (int32_t turn = 0; turn < width; ++turn) plan_->replay_results.push_back(value + turn);
    }
  }

  /// By slot, what has to be drawn for some results to be worked out.
  std::map<int32_t, Item> inputs_of(std::vector<int32_t> readers, Source source) const {
    std::map<int32_t, Item> inputs;
    std::set<int32_t> seen;
    while (!readers.empty()) {
      const Node& reader = node(readers.back());
      readers.pop_back();
      for (const Dependence::Input& input : reader.inputs) {
        const int32_t slot = node(input.node).of;
        if (split_.is_worked_out(input.node)) {
          if (seen.insert(input.node).second) readers.push_back(input.node);
          continue;
        }
        const Item last_value{input.node, {Gauge::Sort::LastValue, slot}, source, 0};
        Item& item = inputs.try_emplace(slot, last_value).first->second;
        if (input.is_in_play) item.gauge.sort = Gauge::Sort::Course;
      }
    }
    return inputs;
  }

  /// One that chance cannot reach takes no word of its own.
  Item& list(Item input) {
    input.word = words_of(input.source);
    words_of(input.source) += node(input.node).is_random ? 1 : 0;
    return items_.emplace_back(input);
  }

  void list_replay_inputs() {
    std::map<int32_t, Item*> own;
    for (const auto& [slot, input] : inputs_of(own_worked_out_, Source::Measures)) {
      own[slot] = &list(input);
    }
    for (const auto& [slot, input] : inputs_of(worked_out_, Source::Questions)) {
      const bool is_drawn = own.contains(slot) && own[slot]->gauge.sort >= input.gauge.sort;
      Item& item = is_drawn ? *own[slot] : list(input);
      item.value = plan_->values++;
      plan_->replay_inputs.push_back(item.value);
      replay_inputs_.push_back(&item);
    }
  }

  const AliasTree* tree_for(const solver::JointOdds& joint, size_t known) {
    const AliasTree*& tree = trees_[{&joint, known}];
    if (tree == nullptr) tree = &plan_->trees.emplace_back(joint.rows, known, entries_left_);
    return tree;
  }

  void add_courses_of(int32_t shared, std::vector<Gauge>& gauges) const {
    for (const int32_t slot : split_.shared[shared]) gauges.push_back({Gauge::Sort::Course, slot});
  }

  /// Gives its part, and its number of rows.
  std::pair<int32_t, uint32_t> part_for_shared(int32_t shared) {
    if (const auto known = shared_parts_.find(shared); known != shared_parts_.end()) {
      return known->second;
    }
    std::vector<Gauge> gauges;
    add_courses_of(shared, gauges);
    const solver::JointOdds& joint = solver_.solve(gauges);
    const int32_t part = ir::append(plan_->parts, {tree_for(joint, 0), {}, true});
    for (const Gauge& gauge : gauges) {
      uint32_t word = 0;
      for (const std::vector<int32_t>& slots : split_.shared) {
        word += std::ranges::lower_bound(slots, gauge.of) - slots.begin();
      }
      plan_->draws.push_back({Source::Shared, word, part, &gauge == gauges.data(), unwanted()});
    }
    return shared_parts_[shared] = {part, joint.rows.size()};
  }

  int32_t unwanted() {
    if (unwanted_ == ir::kNoId) unwanted_ = plan_->values++;
    return unwanted_;
  }

  void add_part(int32_t number, const std::vector<const Item*>& items) {
    Plan::Part part{};
    std::vector<Gauge> gauges;
    uint64_t starts = 1;
    for (const int32_t shared : split_.shared_by(number)) {
      add_courses_of(shared, gauges);
      starts *= part.within.emplace_back(part_for_shared(shared)).second;
    }
    const size_t known = gauges.size();
    for (const Item* item : items) gauges.push_back(item->gauge);
    const solver::JointOdds& joint = solver_.solve(gauges);
    part.tree = tree_for(joint, known);
    if (part.tree->starts() != starts) throw ir::InternalError("shared courses do not match");

    const int32_t id = ir::append(plan_->parts, std::move(part));
    for (const Item* item : items) {
      joints_[item] = &joint;
      for (int32_t turn = 0; turn < solver::width_of(*program_, item->gauge); ++turn) {
        plan_->draws.push_back({item->source, item->word + turn, id,
                                item == items.front() && turn == 0,
                                item->value == ir::kNoId ? unwanted() : item->value + turn});
      }
    }
  }

  void add_replay() {
    std::vector<Replay::Input> inputs;
    std::set<int32_t> given;
    std::map<const solver::JointOdds*, const std::vector<solver::Course>*> kept;
    for (const Item* item : replay_inputs_) {
      given.insert(inputs.emplace_back(Replay::Input{item->gauge.of, nullptr}).slot);
      if (item->gauge.sort != Gauge::Sort::Course) continue;
      const auto [entry, is_new] = kept.try_emplace(joints_.at(item));
      if (is_new) entry->second = &plan_->courses.emplace_back(entry->first->courses);
      inputs.back().courses = entry->second;
    }
    std::vector<solver::Question::Observer> results;
    std::vector<int32_t> slots;
    for (const int32_t result : worked_out_) {
      results.push_back({program_->measures[node(result).of].timing, dependence_.results[result]});
      for (const Dependence::Input& input : node(result).inputs) {
        slots.push_back(node(input.node).of);
      }
    }
    solver::Slice slice =
        dependence_.slice(std::move(slots), [&](int32_t slot) { return given.contains(slot); });
    std::erase_if(slice.slots, [&](int32_t slot) { return given.contains(slot); });
    plan_->replay.emplace(*program_, dependence_.slicer().extract(slice), results,
                          std::move(slice.slots), std::move(inputs));
  }

  Undrawable too_large(int32_t part) const {
    std::vector<bool> is_member(dependence_.nodes.size());
    for (int32_t at = 0; at < std::ssize(is_member); ++at)
      is_member[at] = split_.part_of(at) == part;
    Undrawable refusal = blame_part(dependence_, std::move(is_member),
                                    [&](int32_t reader) { return split_.is_worked_out(reader); });
    if (split_.shares_too_much(part)) refusal.reason = Reason::MuchShared;
    return refusal;
  }

  Plan* plan_;
  const ir::Program* program_;
  OutcomeTables::Measures measures_;
  Dependence dependence_;
  solver::JointSolver solver_;
  Split split_;
  uint64_t entries_left_;

  std::deque<Item> items_;
  /// How many words of each stream have been given out.
  std::map<Source, uint32_t> words_;
  std::vector<int32_t> own_worked_out_;
  /// Those that are wanted.
  std::vector<int32_t> worked_out_;
  std::vector<const Item*> replay_inputs_;
  std::map<const Item*, const solver::JointOdds*> joints_;
  std::map<std::pair<const solver::JointOdds*, size_t>, const AliasTree*> trees_;
  std::map<int32_t, std::pair<int32_t, uint32_t>> shared_parts_;
  int32_t unwanted_ = ir::kNoId;
};

void fill_in(Plan& plan, const ir::Program& separated, const OutcomeTables::Measures& measures,
             uint64_t most_states, const std::function<void()>& pulse) {
  // Holding values hides pools and picks from the solver, so it is kept only if it splits.
  if (std::optional<ir::Program> held = with_shared_values_held(separated)) {
    plan.program = std::move(*held);
    Planner planner(plan, measures, most_states, pulse);
    if (planner.shares_any_from(separated.variables.size())) {
      planner.run();
      return;
    }
  }
  plan.program = ir::prepare_unattended(separated);
  Planner(plan, measures, most_states, pulse).run();
}

}  // namespace

Plan::Plan(const ir::Program& compiled, const OutcomeTables::Measures& measures,
           uint64_t most_states, const std::function<void()>& pulse) {
  ir::Program separated = compiled;
  separated.entries.clear();
  ir::remove_audience(separated);
  separate_scratch(separated);
  const std::optional<ir::Span> doubt =
      look_for_faults(ir::prepare_unattended(separated), most_states, pulse);
  try {
    fill_in(*this, separated, measures, most_states, pulse);
  } catch (const solver::TooManyStates&) {
    throw Undrawable(Reason::TooLong);
  } catch (const solver::ReachesFault& reached) {
    throw Undrawable(Reason::Faults, reached.fault);
  }
  // A doubt mostly comes of a part that is too large, and that is the better reason to give.
  if (doubt) throw Undrawable(Reason::MayFault, {.span = *doubt});
}

}  // namespace muster::outcomes
