#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "runtime/ir/layout.h"
#include "runtime/solver/effort.h"
#include "runtime/solver/ground.h"
#include "runtime/solver/symmetry.h"

namespace muster::solver {

/// What is asked of a slice.
struct Question {
  struct Observer {
    ir::Measure::Timing timing;
    ir::Function function;
    /// Only in `joint`: its value is noted after every function that changes it.
    bool is_course = false;
  };

  /// The slice's part of each function of the sequence.
  std::vector<ir::Function> parts;
  /// With no measure, the question is only whether a check can fail.
  std::optional<Observer> measure;
  std::optional<Observer> given;
  /// In place of those two, several that are observed together, as the notes of a history. A note
  /// of a change has the observer's number, the turn, the place and the value. The last note has
  /// `ir::kNoId`, the last turn, and the value of each observer that has only one.
  std::vector<Observer> joint;
  /// With a `given`, a measure of each turn is asked about one turn at a time.
  int32_t turn = 0;
  Symmetry symmetry;
  /// Slots whose history is told apart in the answer, and the functions after which it is noted.
  std::vector<int32_t> shared_slots;
  std::vector<int32_t> noting_places;
  MergedCards merged_cards;
  /// Whether only the odds are wanted, and not each position that a game goes through. That allows
  /// a `Crowd`, `settled` cells and code `for_each_turn`.
  bool wants_only_odds = false;

  /// The parts, and then the observers' functions, with the measure's last.
  std::vector<ir::Function*> functions();
};

/// A whole game as one list of instructions over numbered cells, which stand for slots and values.
class Machine {
 public:
  enum class Action : uint8_t {
    /// The IR's operation, on cells a, b and c.
    Compute,
    Copy,
    /// These reach a slot through `table`, by the index in a.
    Load,
    Store,
    /// To `target` if a is 0, or if it is not.
    JumpUnless,
    JumpIf,
    /// Games wait at these, up to `NextTurn`, so that equal ones can merge.
    Roll,
    Draw,
    /// If they have a cap, it is in `table`.
    Hits,
    /// Folds a turns of the `term` into the first cells of `table`. The rest are its inputs.
    Sum,
    /// Comes before the turns of a class of entities, which end at `target` and have a `Roll` each.
    /// The
    /// `target` of each of those is its place among them.
    Crowd,
    /// For side a, whose policy answers b. `table` has a cell for each option, if it has a list.
    Choose,
    NextTurn,
    /// Counts the game as having the value a, for this turn if c is 1.
    Observe,
    /// Replaces the history in the result with one that ends in the cells of `table`.
    Note,
    /// In a term, `table` has what it yields.
    Stop,
  };

  struct Term;

  struct Code {
    Action action = Action::Compute;
    ir::Op op = ir::Op::Nothing;
    int32_t result = 0;
    int32_t a = 0;
    int32_t b = 0;
    int32_t c = 0;
    int32_t target = 0;
    std::vector<int32_t> table;
    const ir::Instruction* source = nullptr;
    /// For a roll whose total is only looked up in one row of a table: that look-up. Its row is in
    /// a.
    const ir::Instruction* band = nullptr;
    /// Where games wait: the entity whose turn of a loop it is, and that loop.
    int32_t in_turn_of = ir::kNoId;
    int32_t loop = ir::kNoId;
    std::shared_ptr<const Term> term;

    bool is_station() const { return action >= Action::Roll && action <= Action::NextTurn; }
    bool can_jump() const {
      return action == Action::JumpUnless || action == Action::JumpIf || action == Action::NextTurn;
    }
    /// The cells that it writes besides its result.
    std::span<const int32_t> written_in_table() const;
  };

  /// What a waiting game has to keep: its live cells. Those of entities that can be swapped come
  /// first, in groups, and are kept sorted.
  struct Station {
    struct Group {
      int32_t entities;
      int32_t cells_each;
    };
    std::vector<int32_t> cells;
    std::vector<Group> groups;
    /// Live cells that are sure to have their first values here, and so are not kept.
    std::vector<int32_t> settled;
    /// At a `Crowd`, the group of its entities and where that starts, unless they cannot be
    /// swapped.
    Group crowd{};
    int32_t crowd_start = 0;
    /// At a pick among entities, for each one that follows another in a group.
    struct Follower {
      int32_t entity;
      int32_t follows;
      /// Where its cells start, just after those of the other.
      int32_t start;
      int32_t cells;
    };
    std::vector<Follower> followers;

    /// Puts the entities of each group in order, in a row of those cells.
    void sort(std::span<int32_t> row) const;
  };
  /// By the index of their code.
  using Stations = std::map<int32_t, Station>;

  /// These cells exist in every machine.
  static constexpr int32_t kUnused = 0;
  static constexpr int32_t kTurn = 1;
  static constexpr int32_t kHistory = 2;

  /// Throws `TooManyStates`.
  Machine(const ir::Program& program, const ir::SlotLayout& layout, const Question& question,
          Effort& effort);

  /// The same for machines that give the same answers.
  std::vector<int32_t> key() const;
  /// Throws `TooManyStates`.
  Stations stations(Effort& effort) const;

  std::vector<Code> code;
  /// Computes what follows from the turn alone, and so is the same for all games in it.
  std::vector<Code> for_each_turn;
  std::vector<int32_t> initial{0, 0, 0};
  /// The cell of each slot that has one.
  std::map<int32_t, int32_t> slot_cells;

 private:
  friend class Assembler;

  Machine() = default;

  /// Takes the code from there on out, and gives a `Sum` of it into the cells, with no count yet.
  Code cut_term(int32_t from, const std::map<int32_t, ir::Op>& sums,
                const std::set<int32_t>& constants, Effort& effort);

  /// `kept` is in ascending order.
  Station station_at(int32_t at, const std::vector<int32_t>& kept,
                     std::vector<bool>& is_ungrouped) const;

  /// For each entity that can be swapped, its class and its cells by variable.
  std::map<int32_t, std::pair<int32_t, std::map<int32_t, int32_t>>> entity_cells_;
  /// Cells that can hold the number of such an entity, and so pin them all in place.
  std::set<int32_t> pinning_cells_;
  /// For each loop over such entities, the place of each in its order.
  std::vector<std::map<int32_t, int32_t>> loop_orders_;
  /// For each `Crowd`, its class and its number of entities.
  std::map<int32_t, std::pair<int32_t, int32_t>> crowds_;
  bool settles_cells_ = false;
};

/// One turn of a loop whose turns all roll alike.
struct Machine::Term {
  Machine machine;
  Stations stations;
  /// Its own cells for what it reads of the game.
  std::vector<int32_t> inputs;
  /// How each value that it yields is combined.
  std::vector<ir::Op> folds;
};

}  // namespace muster::solver
