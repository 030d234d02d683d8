// Simulating without playing. Each independent part of a game is solved once, and a game's results
// are then drawn from those odds.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/batch/simulator.h"

namespace muster {

namespace outcomes {

/// The most courses that are drawn for what parts share, or for a slot that is read across them.
/// It decides which results a seed produces, and so cannot change.
inline constexpr size_t kMostCourses = 10'000;

struct Plan;

}  // namespace outcomes

/// Why the results of some rules cannot be drawn.
struct Undrawable : std::exception {
  enum class Reason : uint8_t {
    /// The rules are too long to take apart.
    TooLong,
    /// One part has too many outcomes.
    LargePart,
    /// The same, for several that would be independent if what they share took fewer courses.
    MuchShared,
    /// Some game has the fault.
    Faults,
    /// It was too much to rule out the fault.
    MayFault,
  };

  /// Code by which several entities of a kind come to be in one part.
  struct Tie {
    /// The likeliest to be at fault comes first.
    enum class Sort : uint8_t {
      /// A pick or a deck serves several.
      Draw,
      /// One reads another.
      Dependence,
      /// Something reads several.
      Summary,
      /// Several read one slot.
      Value,
      /// A roll serves several.
      Roll,
    };

    Sort sort;
    ir::Span span;
    int32_t kind;
  };

  explicit Undrawable(Reason why, Fault found = {}) : reason(why), fault(std::move(found)) {}

  Reason reason;
  /// One that is only in doubt has just its place.
  Fault fault;
  /// These are for a part. The results are the measures and subjects that rest on it.
  std::optional<Tie> tie;
  std::vector<std::pair<int32_t, int32_t>> results;
};

/// Any number of threads can use it at once.
class OutcomeTables {
 public:
  /// A program's measures are the ruleset's own and then questions. A game's own results are the
  /// same whatever it is asked.
  struct Measures {
    size_t own = 0;
    /// Those before it are not reported.
    size_t first_wanted = 0;
  };

  /// It calls `pulse` now and then. Throws `Undrawable`, and whatever `pulse` does.
  OutcomeTables(const ir::Program& compiled, const Measures& measures, uint64_t most_states,
                const std::function<void()>& pulse);
  OutcomeTables(const OutcomeTables&) = delete;
  OutcomeTables& operator=(const OutcomeTables&) = delete;
  ~OutcomeTables();

  /// The batch's engine is of no account. Only a measure that reads several parts can fault.
  Simulation simulate(const Batch& batch, const Accelerators& accelerators) const;

  const outcomes::Plan& plan() const { return *plan_; }

 private:
  std::unique_ptr<const outcomes::Plan> plan_;
};

}  // namespace muster
