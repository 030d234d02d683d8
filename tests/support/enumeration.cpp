#include "tests/support/enumeration.h"

#include <numeric>

#include "runtime/interpreter/game.h"
#include "runtime/passes/prepare.h"

namespace muster::testing {
namespace {

/// Supplies every sequence of outcomes in turn, with the last changing fastest.
class Odometer final : public Host {
 public:
  explicit Odometer(const ir::Program& program) : program_(&program) {}

  void hear(const ir::Instruction& /*say*/, std::span<const int32_t> /*operands*/) override {}
  std::optional<int32_t> supply_throw(const ir::Instruction& roll) override {
    return take(std::vector(program_->dice[roll.subject].throws(), 1));
  }
  std::optional<int32_t> supply_draw(const ir::Instruction& /*draw*/,
                                     std::span<const int32_t> weights) override {
    return take({weights.begin(), weights.end()});
  }

  mpq_class chance() const {
    mpq_class product = 1;
    for (const Wheel& wheel : wheels_) {
      product *= wheel.weights[wheel.at];
      product /= std::reduce(wheel.weights.begin(), wheel.weights.end());
    }
    return product;
  }

  /// Returns false once every sequence has been supplied.
  bool turn() {
    used_ = 0;
    while (!wheels_.empty() && !wheels_.back().turn()) wheels_.pop_back();
    return !wheels_.empty();
  }

 private:
  struct Wheel {
    bool turn() {
      ++at;
      while (at < std::ssize(weights) && weights[at] == 0) ++at;
      return at < std::ssize(weights);
    }

    std::vector<int32_t> weights;
    int32_t at = -1;
  };

  int32_t take(std::vector<int32_t> weights) {
    if (used_ == wheels_.size()) wheels_.emplace_back(Wheel{std::move(weights)}).turn();
    return wheels_[used_++].at;
  }

  const ir::Program* program_;
  std::vector<Wheel> wheels_;
  size_t used_ = 0;
};

std::vector<int32_t> position_of(const ir::Program& program, const Game& game) {
  std::vector position{game.turn(), game.place()};
  for (int32_t variable = 0; variable < std::ssize(program.variables); ++variable)
    std::ranges::copy(game.slots(variable), std::back_inserter(position));
  return position;
}

void count(const ir::Program& program, const Game& game, const mpq_class& chance,
           Enumeration& all) {
  std::vector<int32_t> results;
  for (const ir::Measure& measure : program.measures)
    std::ranges::copy(game.slots(measure.variable), std::back_inserter(results));
  all.games[results] += chance;
  if (program.has_given && !ir::meets_given(game.slots(program.measures.back().variable).front()))
    return;
  all.counted += chance;
  all.measures.resize(program.result_count());
  for (size_t measure = 0; measure < all.measures.size(); ++measure) {
    const std::span<const int32_t> values = game.slots(program.measures[measure].variable);
    all.measures[measure].resize(values.size());
    for (size_t slot = 0; slot < values.size(); ++slot)
      all.measures[measure][slot][values[slot]] += chance;
  }
}

void leave_out_the_rest(Enumeration& all) {
  for (std::vector<Fractions>& slots : all.measures) {
    for (Fractions& fractions : slots) {
      for (auto& [value, chance] : fractions) chance /= all.counted;
    }
  }
}

}  // namespace

std::optional<Enumeration> enumerate(const ir::Program& compiled, int64_t most_plays) {
  const ir::Program program = ir::prepare_for_watching(compiled);
  const Bytecode bytecode(program);
  Odometer odometer(program);
  Enumeration all;
  using Positions = std::map<std::vector<int32_t>, std::pair<Game, mpq_class>>;
  for (Positions now{{{}, {Game(bytecode, {}, &odometer), 1}}}; !now.empty();) {
    Positions next;
    for (const auto& [position, start] : now) {
      do {
        if (--most_plays < 0) return std::nullopt;
        Game game = start.first;
        const Game::Status status = game.advance();
        const mpq_class chance = start.second * odometer.chance();
        if (status == Game::Status::Faulted) all.faults.insert(game.fault().span);
        if (status == Game::Status::Over) count(program, game, chance, all);
        if (status == Game::Status::Going)
          next.try_emplace(position_of(program, game), game, 0).first->second.second += chance;
      } while (odometer.turn());
    }
    now = std::move(next);
  }
  if (program.has_given) leave_out_the_rest(all);
  return all;
}

}  // namespace muster::testing
