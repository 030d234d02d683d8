// One game of a machine, from one station to the next.
#pragma once

#include <array>
#include <exception>
#include <map>
#include <vector>

#include "runtime/game/fault.h"
#include "runtime/solver/crowds.h"
#include "runtime/solver/machine.h"
#include "runtime/solver/powers.h"

namespace muster::solver {

struct ReachesFault : std::exception {
  explicit ReachesFault(Fault reached) : fault(std::move(reached)) {}
  Fault fault;
};

/// `Number` is `double` or `mpq_class`. Anything here can throw `TooManyStates` and `ReachesFault`.
template <class Number>
class Stepper {
 public:
  Stepper(const ir::Program& program, const Machine& machine, Work& work);

  /// Runs the game in `cells` up to a station, an `Observe`, a `Note` or a `Stop`, and gives the
  /// index of that, which has not been done.
  int32_t run(int32_t at);

  /// How the game can go on from a station that is no choice. It lasts until the next call.
  const Outcomes<Number>& outcomes_at(int32_t at);
  /// The same, with one outcome for all that differ only in which of some like entities has what.
  /// At a `Crowd` it tries the game out, and so leaves `cells` changed.
  const Outcomes<Number>& lumped_outcomes_at(int32_t at, const Machine::Station& station);
  /// Gives the game one of those outcomes, and says where it goes on. The turn is the caller's to
  /// count.
  int32_t take(int32_t at, std::span<const int32_t> outcome);

  std::vector<int32_t> cells;

 private:
  int32_t compute(const Machine::Code& code, int32_t a, int32_t b) const;
  const Outcomes<Number>& outcomes_of_crowd(int32_t at, const Machine::Station& station);
  const Outcomes<Number>& cards_of(const Machine::Code& code, const Machine::Station* station);
  const Outcomes<Number>& throws_of(const Machine::Code& code);
  const Outcomes<Number>& hits_of(int32_t at);
  const Outcomes<Number>& power_of(int32_t at);

  const ir::Program* program_;
  const Machine* machine_;
  Work* work_;
  Outcomes<Number> certain_{.values = {ir::kNone}, .ways = {1}};
  Outcomes<Number> drawn_;
  std::vector<int32_t> weights_;
  std::map<std::pair<const Machine::Code*, int32_t>, Outcomes<Number>> throws_;
  /// By the station and what its term reads, or for `Hits` by the chance alone.
  std::map<std::vector<int32_t>, Powers<Number>> powers_;
  std::map<std::pair<int32_t, Crowd<Number>>, Outcomes<Number>> crowds_;
  /// Those that are capped or dealt, by their operands.
  std::map<std::array<int32_t, 4>, Outcomes<Number>> hits_;
  std::vector<int32_t> key_;
  /// The one that the code for each turn was last run for.
  int32_t turn_ = ir::kNone;
  uint64_t bytes_of_powers_ = 0;
};

}  // namespace muster::solver
