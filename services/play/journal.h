#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "runtime/interpreter/game.h"

namespace muster {

/// The side that looks on. With none, it is the umpire, who sees everything.
using Viewer = std::optional<int32_t>;

inline bool may_hear(Viewer viewer, int32_t audience) {
  return !viewer || audience == ir::kEveryone || audience == *viewer;
}

/// Such as "combat of Union", for a place in `Program::sequence`. It is empty for the set-up.
std::string step_name(const ir::Program& program, int32_t place, int32_t side);

/// A name from the rules, with spaces for its underscores.
std::string as_words(std::string name);

/// Keeps what is said in a game, with when it was said. It puts nothing into words until asked.
/// Hearing or putting into words too much throws `Mistake`.
class Journal : public Host {
 public:
  struct Line {
    int32_t turn;
    std::string step;
    ir::Message::Channel channel;
    /// A side, `ir::kEveryone` or `ir::kUmpireOnly`.
    int32_t audience;
    Span span;
    std::string text;
    /// Whether it gives the result of a roll or a draw.
    bool is_chance = false;
  };

  explicit Journal(const ir::Program& program) : program_(&program) {}

  /// The game has to outlive its use by the journal.
  void follow(const Game& game) { game_ = &game; }
  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override;
  /// Adds an explanation that does not come from the rules.
  void note(int32_t audience, std::string text);
  /// The dice that were last rolled are known only by their total.
  void hide_faces() { hides_faces_ = true; }

  size_t size() const { return records_.size(); }
  Line line(size_t number) const;
  int32_t audience(size_t number) const { return values_[records_[number].first_value]; }
  ir::Message::Channel channel(size_t number) const;
  std::vector<Line> lines(Viewer viewer = std::nullopt, size_t first = 0) const;

  /// Why a game stopped: each requirement that it broke, or else the fault itself.
  std::vector<Diagnostic> refusals(const Fault& fault) const;
  int32_t audience_of_refusals() const;
  /// What has been heard, under a heading for each turn and phase.
  std::string text(Viewer viewer = std::nullopt) const { return text(lines(viewer)); }
  std::string text(const std::vector<Line>& heard) const;

 protected:
  const ir::Program& program() const { return *program_; }

 private:
  struct Record {
    /// Null for a note, whose one value is its number.
    const ir::Instruction* say;
    /// Its audience, and then its values.
    uint32_t first_value;
    int32_t turn;
    int32_t place;
    int8_t side;
    bool hides_faces;
    bool is_chance;
  };

  void add(const ir::Instruction* say, std::span<const int32_t> operands);

  const ir::Program* program_;
  const Game* game_ = nullptr;
  std::vector<Record> records_;
  std::vector<int32_t> values_;
  std::vector<std::string> notes_;
  bool hides_faces_ = false;
  bool awaits_result_ = false;
};

}  // namespace muster
