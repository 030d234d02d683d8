#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/play/journal.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// A field of an entity, or a track or a fact of the game.
struct FieldOf {
  const Outline::Field* field = nullptr;
  int32_t entity = 0;

  bool operator==(const FieldOf&) const = default;
};

/// One thing that a host has done to a game, or that the game's own dice have.
struct Move {
  enum class Sort : uint8_t { Step, Event, Fact, Overrule, Answer, Chance, Reseed, Undo };
  enum class By : uint8_t { Players, PlayersByTotal, Default };

  Sort sort = Sort::Step;
  By by = By::Players;
  /// Whether a call of the host's began with it. That is what one undo takes back.
  bool opens_call = false;
  /// The side of a step, an event or a field of the outline, or the message that announced a
  /// chance.
  int32_t subject = 0;
  /// The turn of a step, the entity of a field, or whom a chance was about.
  int32_t about = 0;
  /// The place of a step, a value or an answer, or the number of the move's details.
  int32_t value = 0;
  /// The `Choose`, `Roll` or `Draw`.
  const ir::Instruction* instruction = nullptr;
};

/// What is too large for a `Move`.
struct MoveDetails {
  std::vector<int32_t> arguments;
  GameId seed;
  std::string undone;
};

/// Throws `Mistake` if only the rules may raise it.
void demand_for_players(const Outline::Event& event);

/// A game that a host steps. It is always just before a step, waiting for an answer, or over.
///
/// Input that makes no sense throws `Mistake`, and changes nothing. If the rules stop a step or an
/// event, the game goes back to just before it and `Stopped` is thrown.
class Session final : private Host {
 public:
  enum class Until : uint8_t {
    Step,
    /// The start of the next turn, or of the finish.
    Turn,
    /// The end of a step that has told someone something.
    News,
    End,
  };

  struct Question {
    ir::Op op = ir::Op::Choose;
    /// The name of the choice, or of the rule or table that rolls or draws.
    std::string name;
    /// The dice, or the pile. It is empty for a choice and for a random pick.
    std::string source;
    std::optional<std::string> about;
    /// Who may see the question: a side, `ir::kEveryone` or `ir::kUmpireOnly`.
    int32_t audience = ir::kEveryone;
    /// A roll has none.
    std::vector<std::string> options;
    std::optional<size_t> policy_option;
    /// Whether a roll's total is not enough.
    bool needs_faces = false;
    /// The author's own words for a choice, or those that name the die that it is about.
    std::string words;
    /// The side of whomever a chance is about, or `ir::kNone`.
    int32_t side = ir::kNone;
  };

  Session(SharedRules rules, GameId id, bool players_roll);
  Session(const Session& other);
  Session& operator=(const Session& other) = delete;
  ~Session() override = default;

  /// Stops early at a question.
  void advance(Until until);
  /// Plays a step, and more for as long as it is not told to stop.
  void advance(const std::function<bool()>& has_arrived);
  /// The values are spelt NAME=VALUE.
  void report(std::string_view event, const std::vector<std::string>& values);
  void set_fact(std::string_view path, std::string_view value);
  /// Sets a field or a track that is the rules' to change.
  void overrule(std::string_view path, std::string_view value);
  /// Each plays on to the end of the step, or to its next question.
  void answer(std::string_view text);
  void answer(size_t option);
  void answer_by_default();
  /// Gives the rest of the game other dice.
  void reseed(GameId id);
  /// Takes back the last of the calls above.
  void undo();
  /// Makes again what was last taken back, unless something else has been done since.
  void redo();
  bool can_redo() const { return !undone_.empty(); }
  /// Makes the next call part of the last, so that one undo takes back both.
  void run_on() { runs_on_ = true; }
  /// Sets a fact or overrules a value as of just before the step or the event in hand. That is
  /// played again with the answers so far, for as long as it asks the same questions.
  void set_in_time(const Move& setting);
  /// From now on, a requirement stops a step at the next question and not at its end, and only the
  /// last answer is taken back.
  void keep_answers() { keeps_answers_ = true; }

  /// The move that `set_fact` or `overrule` would make.
  Move read_setting(Move::Sort sort, std::string_view path, std::string_view value) const;

  /// Makes a move of the history again, with the chances that follow from it.
  void apply(Move move, const MoveDetails& details);

  bool is_over() const { return game_.status() == Game::Status::Over; }
  std::optional<Question> question() const;
  /// An answer as it is spelt.
  std::string spell(const ir::Instruction& question, int32_t answer) const;
  /// Whom an announced chance was about.
  std::optional<std::string> spell_subject(int32_t message, int32_t about) const;

  /// Finds "weather", "Sumner.stage" or "Huger Division.stage".
  std::optional<FieldOf> find_field(std::string_view path) const;
  std::string path_of(FieldOf place) const;
  /// Such as "Huger Division: entry hex".
  std::string title_of(FieldOf place) const;
  /// One for each entity that is in the game, or one for the whole game.
  std::vector<FieldOf> places_of(const Outline::Field& field) const;
  /// Whether an entity is in the game, and is not just room for one.
  bool exists(int32_t kind, int32_t entity) const;
  /// A side, or `ir::kEveryone` if it is no secret.
  int32_t knower_of(FieldOf place) const;

  const SharedRules& rules() const { return rules_; }
  const ir::Program& program() const { return attended_->program; }
  const Game& game() const { return game_; }
  const Journal& journal() const { return journal_; }
  GameId first_id() const { return first_id_; }
  bool players_roll() const { return players_roll_; }
  const std::vector<Move>& moves() const { return moves_; }
  const MoveDetails& details(const Move& move) const;

 private:
  /// The last `Asked` or `Put` message.
  struct Announcement {
    int32_t message = 0;
    int32_t audience = ir::kEveryone;
    int32_t about = 0;
    std::string words;
  };
  using Call = std::vector<std::pair<Move, MoveDetails>>;

  Call moves_from(size_t first) const;
  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override;
  void see_chance(const ir::Instruction& chance, int32_t result) override;

  void demand_between_steps() const;
  Game::Question demand_question() const;
  int32_t read(std::string_view text, const Outline::Named& wanted) const;
  /// Applies a move with which a call of the host's begins.
  void open(Move move, const MoveDetails& details = {});
  void play(const Move& move, const MoveDetails& details);
  void apply_setting(const Move& move);
  void apply_answer(const Move& move);
  /// Deals with what the game has come to after running.
  void settle(bool was_step);
  [[noreturn]] void stop(const Fault& fault);
  void rewind_to(size_t moves);

  SharedRules rules_;
  const CompiledRules::Attended* attended_;
  GameId first_id_;
  bool players_roll_;
  Game game_;
  Journal journal_;
  std::vector<Move> moves_;
  std::vector<MoveDetails> details_;
  Announcement announced_;
  /// The move that began the step or the event in hand.
  size_t opener_ = 0;
  bool measures_are_stale_ = false;
  bool has_news_ = false;
  /// Where a requirement has been broken in the step or the event in hand.
  std::optional<Span> refused_at_;
  bool keeps_answers_ = false;
  bool runs_on_ = false;
  /// The calls that have been taken back, the latest last.
  std::vector<Call> undone_;
};

}  // namespace muster
