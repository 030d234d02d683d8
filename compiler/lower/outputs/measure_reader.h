// What a question can say and a rule cannot: the names of measures, and when a value is meant.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lower/emitter/emitter.h"
#include "compiler/lower/outputs/deadlines.h"
#include "compiler/lower/outputs/records.h"
#include "compiler/syntax/question.h"

namespace muster {

/// The ruleset's own measures, which a question may have taken the place of.
struct OwnMeasures {
  std::vector<ir::Measure> lowered;
  std::vector<Type> types;
};

/// A measure of a kind is named with no subject.
class SubjectMissing : public Mistake {
 public:
  SubjectMissing(Mistake why, int32_t of) : Mistake(std::move(why)), kind(of) {}

  int32_t kind;
};

/// A measure of each turn is named with no turn.
class TurnMissing : public Mistake {
 public:
  explicit TurnMissing(Mistake why) : Mistake(std::move(why)) {}
};

/// Lowers one question. Everything here throws `Mistake`.
class MeasureReader {
 public:
  /// What a name means if both a measure and something else have it.
  enum class Precedence : uint8_t { Rules, Measures };

  /// The first time that something holds.
  struct Occasion {
    /// The condition takes an entity of the kind, if there is one, and `slot` is the one in hand.
    int32_t kind;
    ir::Function condition;
    ir::Value slot;
    Span span;
  };

  using Look = std::function<ir::Value(Emitter&)>;

  MeasureReader(Model& model, const OwnMeasures& own, Precedence precedence);

  /// For a function that is about an entity of the kind, if there is one.
  Emitter emitter_about(int32_t kind, const std::string& name = "record");
  /// Whatever `look` gives, with measures of each turn as they stand in the turn in hand.
  ir::Function during_play(int32_t kind, const Look& look);
  /// A `first turn when` measure, or the earliest or the latest of several.
  std::optional<Occasion> occasion_in(Emitter& emitter, const syntax::Expr& expr);

  Records records;
  std::vector<Deadline> deadlines;
  /// Whether the function in hand is used during play, and not only when the game is over.
  bool is_during_play = false;

 private:
  struct Named {
    size_t measure;
    ir::Value subject;
  };

  // measure_reader.cpp
  std::optional<Typed> read(Emitter& emitter, const syntax::Expr& expr, const Type* hint);
  std::vector<size_t> called(const std::string& name) const;
  bool is_a_field(const syntax::Expr& word) const;
  bool mentions_one(const syntax::Expr& expr) const;
  std::optional<Named> named_by(Emitter& emitter, const syntax::Expr& expr);
  std::optional<Named> named_alone(Emitter& emitter, const syntax::Expr& word);
  std::optional<Named> named_for(Emitter& emitter, const syntax::Name& name,
                                 const syntax::Expr& owner);
  SubjectMissing missing_subject(size_t measure, Span span) const;
  Occasion occasion_of(Emitter& emitter, Named named, Span span);
  std::optional<Occasion> extreme_occasion(Emitter& emitter, const syntax::Expr& call);
  Typed value_of(Emitter& emitter, Named named, Span span);
  /// The turn in hand, or its time if turns are being set against times.
  Typed now(Emitter& emitter, Span span) const;
  /// A variable that has what `value` gave on the occasion, and is none until then.
  int32_t record(const Occasion& occasion, const Look& value);
  int32_t record_flag(const Occasion& occasion);
  Typed when(Emitter& emitter, const Occasion& occasion);
  ir::Value total_on_turn(Emitter& emitter, const ir::Function& total, ir::Value subject,
                          int32_t turn, const ir::Function& is_the_turn);
  Typed read_timed(Emitter& emitter, const syntax::Timed& timed, Span span);
  int32_t turn_meant(const syntax::Timed& timed) const;

  // measure_sums.cpp
  /// Arithmetic or a comparison that takes in a measure, which can be none.
  std::optional<Typed> read_sum(Emitter& emitter, const syntax::Expr& expr);
  bool gives_a_turn(const syntax::Expr& expr) const;
  /// The comparison with 930 as 0930, if it sets a turn against such a number, and else nothing. It
  /// warns of other numbers that are past the last turn.
  syntax::Expr with_times_in_full(const syntax::Expr& comparison) const;
  bool speaks_of_time(Emitter& emitter, const syntax::Expr& expr) const;
  Typed with_values(Emitter& emitter, const syntax::Expr& expr,
                    const std::vector<std::optional<Typed>>& values);
  Typed unless_none(Emitter& emitter, const syntax::Expr& expr,
                    std::vector<std::optional<Typed>> values);
  /// A comparison of the occasion, which is its operand `place`, with fixed values.
  Typed judged(Emitter& emitter, const syntax::Expr& comparison, size_t place,
               const Occasion& occasion);
  Typed in_which_order(Emitter& emitter, const syntax::Expr& comparison, const Occasion& left,
                       const Occasion& right);
  std::optional<Typed> compare_occasions(Emitter& emitter, const syntax::Expr& comparison);
  static Typed total_of_those_with_one(Emitter& emitter, const form::Aggregate& parts);

  Model* model_;
  const OwnMeasures* own_;
  Precedence precedence_;
  bool is_by_clock_ = false;
  /// What has been put together here, and is to be lowered as any rule's expression is.
  const syntax::Expr* passing_ = nullptr;
};

}  // namespace muster
