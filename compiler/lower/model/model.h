#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "compiler/check/usage.h"
#include "compiler/lower/model/custom_dice.h"
#include "compiler/lower/model/decks.h"
#include "compiler/lower/model/evaluator.h"
#include "compiler/lower/model/fields.h"
#include "compiler/lower/model/globals.h"
#include "compiler/lower/model/kinds.h"
#include "compiler/lower/model/lowering_effort.h"
#include "compiler/lower/model/settings.h"
#include "compiler/lower/model/storage.h"
#include "compiler/lower/model/tables.h"
#include "compiler/lower/model/types.h"
#include "compiler/outline/outline.h"

namespace muster {

/// A ruleset's declarations with their meanings, in a part for each sort, and the program that is
/// being made of them. A part works a declaration out when it is first asked for, and throws
/// `Mistake` if it is wrong.
struct Model {
  Model(const Ruleset& composed, const Sources& texts, Diagnostics& problems, References& meanings,
        const Evaluator& values);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() = default;

  /// The value of an expression that has to be known before play, as `wanted` if that is given.
  Constant constant(const syntax::Expr& expr, const Type* wanted = nullptr,
                    std::string_view what = "This") {
    return evaluator.constant(*this, expr, wanted, what);
  }

  const Ruleset& ruleset;
  const Sources& sources;
  Diagnostics& diagnostics;
  References& references;
  const Evaluator& evaluator;
  const Usage usage;

  ir::Program program;
  /// Its events, choices, queries and measures are added as they are lowered.
  Outline outline;
  Vocabulary vocabulary;
  Storage storage{program};
  LoweringEffort effort{ruleset.apart_from_rosters.size()};

  Globals globals{ruleset, diagnostics, references};
  Types types{*this};
  Settings settings{*this};
  Kinds kinds{*this};
  Fields fields{*this};
  Decks decks{*this};
  Tables tables{*this};
  CustomDice custom_dice{*this};
  /// The variable that holds the time, if rules advance it.
  int32_t clock = ir::kNoId;

  /// The variable that is 1 from `end the game at once` until the finish, if a rule says that.
  int32_t halted = ir::kNoId;
  /// The variable of each measure that counts turns.
  std::map<const syntax::Declaration*, int32_t> tallies;
  /// Every choice that has been met, including those in code that never runs.
  std::set<std::string> choices;
  /// The decks whose face-down piles have sizes that depend on a secret.
  std::set<int32_t> decks_of_secret_size;
  /// Whether a leak is only warned of.
  bool bears_leaks = false;
  /// The actions that have been checked where they are used.
  std::set<const syntax::Declaration*> performed;

 private:
  void start_clock();
};

}  // namespace muster
