#include "runtime/solver/totals.h"

#include <algorithm>
#include <array>

#include "runtime/passes/copy.h"
#include "runtime/solver/convolution.h"

namespace muster::solver {

using ir::Op;

namespace {

constexpr uint64_t kStepsToCountUser = 20;

/// Such as the term of a place in a roster that no rule can fill.
bool is_always_zero(const ir::Function& term) {
  return term[term.code.back().operands[0]].range == ir::Range::exactly(0) &&
         std::ranges::count(term.code, Op::Check, &ir::Instruction::op) == 0;
}

/// Whole numbers spare reducing a fraction at each step. Their denominator divides `of_one_way`.
Spread<mpz_class> in_ways(const Spread<mpq_class>& shares, mpq_class& of_one_way) {
  mpz_class common = 1;
  for (const auto& [value, share] : shares) common = lcm(common, share.get_den());
  of_one_way /= common;
  Spread<mpz_class> ways;
  ways.reserve(shares.size());
  for (const auto& [value, share] : shares) {
    ways.emplace_back(value, share.get_num() * (common / share.get_den()));
  }
  return ways;
}

Spread<double> in_ways(const Spread<double>& shares, double& /*of_one_way*/) { return shares; }

}  // namespace

std::optional<Total> Total::in(const ir::Program& program, const ir::Measure& measure,
                               int32_t subject) {
  if (measure.timing == ir::Measure::Timing::FirstTurnWhen || program.has_given) {
    return std::nullopt;
  }
  Total total;
  total.program_ = &program;
  total.measure_ = &measure;
  total.subject_ = subject;
  const ir::Function& function = measure.function;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    const bool is_inside = total.loop_ != ir::kNoId && at <= function.code[total.loop_].end;
    const bool uses_sum =
        total.sum_ && !instruction.operands.empty() && instruction.operands[0] == total.sum_;
    const bool can_stand_outside = ir::is_pure(instruction.op) || instruction.op == Op::Result ||
                                   (instruction.op == Op::Get && total.loop_ != ir::kNoId);
    if (is_inside) {
      if (uses_sum &&
          (instruction.op != Op::Fold || static_cast<Op>(instruction.detail) != Op::Add)) {
        return std::nullopt;
      }
    } else if (instruction.op == Op::Local && !total.sum_ && instruction.subject == 0) {
      total.sum_ = {at};
    } else if (instruction.op == Op::Each && total.sum_ && total.loop_ == ir::kNoId) {
      total.loop_ = at;
    } else if (instruction.op == Op::Turn || !can_stand_outside) {
      return std::nullopt;
    }
  }
  return total.loop_ == ir::kNoId ? std::nullopt : std::optional(total);
}

std::optional<std::vector<std::pair<Slice, Question>>> Total::questions(Grounder& grounder,
                                                                        Slicer& slicer,
                                                                        Effort& effort) const {
  ir::Function sum = measure_->function;
  sum.code.resize(sum.code[loop_].end + 1);
  const ir::Value result{
      ir::append(sum.code, {.op = Op::Get, .operands = {sum_}, .range = sum[sum_].range})};
  sum.code.push_back({.op = Op::Result, .operands = {result}, .range = sum[sum_].range});
  const int32_t kind = sum.code[loop_].subject;

  std::vector<std::pair<Slice, Question>> terms;
  std::map<int32_t, int32_t> slot_users;
  std::map<Site, int32_t> site_users;
  for (int32_t entity = 0; entity < program_->kinds[kind].size(); ++entity) {
    Question question{
        .measure = {{measure_->timing, grounder.ground(sum, std::array{subject_}, loop_, entity)}}};
    if (is_always_zero(question.measure->function)) continue;
    Slice slice = slicer.slice(effort, slicer.slots_read_by(question.measure->function));
    effort.spend(slice.sites.size() * kStepsToCountUser);
    for (const int32_t slot : slice.slots) {
      const bool is_shared = ++slot_users[slot] == 2;
      if (is_shared && program_->variables[variable_of(slicer.layout(), slot)].kind == kind) {
        return std::nullopt;
      }
    }
    for (const Site site : slice.sites) ++site_users[site];
    terms.emplace_back(std::move(slice), std::move(question));
  }

  std::vector<int32_t> shared;
  for (const auto& [slot, users] : slot_users) {
    if (users > 1) shared.push_back(slot);
  }
  // A shared draw may reach the entities only through shared slots, which the history then holds.
  std::set<int32_t> noting;
  for (const auto& [site, users] : site_users) {
    if (users > 1 && ir::is_chance(slicer[site].op)) {
      noting.insert(site.place);
    }
  }
  if (noting.empty()) return terms;
  for (const auto& [site, users] : site_users) {
    if (slicer[site].op != Op::Store || !noting.contains(site.place)) continue;
    for (const int32_t slot : slicer.slots_of(site)) {
      if (slot_users.contains(slot) && !std::ranges::binary_search(shared, slot)) {
        return std::nullopt;
      }
    }
  }
  for (auto& [slice, question] : terms) {
    slice.slots.insert(slice.slots.end(), shared.begin(), shared.end());
    slice = slicer.slice(effort, slice.slots);
    question.shared_slots = shared;
    question.noting_places.assign(noting.begin(), noting.end());
  }
  return terms;
}

int32_t Total::value_for(int32_t sum) const {
  ir::Function after = measure_->function;
  std::fill(after.code.begin() + loop_, after.code.begin() + after.code[loop_].end + 1,
            ir::Instruction{});
  ir::Builder builder(*program_, "total");
  const ir::Value result = ir::copy_into(
      builder, after, std::array{builder.constant(subject_)},
      [&](const ir::Instruction& instruction) {
        return instruction.op == Op::Get ? std::optional(builder.constant(sum)) : std::nullopt;
      });
  return builder.range(result).low;
}

template <class Number>
Observations<Number> Total::combine(const std::vector<const Observations<Number>*>& terms,
                                    Effort& effort) const {
  const bool of_each_turn = measure_->timing == ir::Measure::Timing::EachTurn;
  Observations<Number> totals;
  std::map<std::pair<int32_t, int32_t>, Number> occasions;
  for (const auto& [observation, chance] : *terms.front()) {
    // For a measure of each turn, turn 0 says when the game ends, which every term has alike.
    if (of_each_turn && observation.turn == 0) {
      totals[{0, 0, observation.value}] += chance;
    } else {
      occasions[{observation.turn, observation.history}] += chance;
    }
  }

  std::map<int32_t, int32_t> values;
  using Ways = Outcomes<Number>::Ways;
  Convolver<Ways> convolver(effort);
  for (const auto& [occasion, likelihood] : occasions) {
    const auto [turn, history] = occasion;
    if (likelihood == 0) continue;
    Spread<Ways> sums{{0, 1}};
    Number of_one_way = likelihood;
    for (const Observations<Number>* term : terms) {
      Spread<Number> shares;
      for (auto part = term->lower_bound({turn, history, ir::kNone});
           part != term->end() && part->first.turn == turn && part->first.history == history;
           ++part) {
        shares.emplace_back(part->first.value, part->second / likelihood);
      }
      sums = convolver.add(sums, in_ways(shares, of_one_way));
    }
    for (const auto& [sum, ways] : sums) {
      if (!values.contains(sum)) values[sum] = value_for(sum);
      totals[{turn, 0, values[sum]}] += ways * of_one_way;
    }
  }
  return totals;
}

template Observations<double> Total::combine(const std::vector<const Observations<double>*>&,
                                             Effort&) const;
template Observations<mpq_class> Total::combine(const std::vector<const Observations<mpq_class>*>&,
                                                Effort&) const;

}  // namespace muster::solver
