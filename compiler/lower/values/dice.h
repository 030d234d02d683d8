#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// Whether a word is like `d6`, or names a die that the ruleset declares.
bool names_dice(const Model& model, const std::string& word);
/// Whether an expression is one throw and nothing more.
bool is_plain_dice(const Emitter& emitter, const syntax::Expr& expr);

/// `2d6`, a declared die, or either with `except`.
Typed lower_dice(Emitter& emitter, const syntax::Expr& expr, bool explained);

/// `(count) d6`, whose dice are thrown one at a time. This gives their total.
Typed lower_pool(Emitter& emitter, const syntax::Expr& expr);
/// Whether the expression is such a pool.
bool is_pool(const Emitter& emitter, const syntax::Expr& expr);
/// The number of dice in such a pool.
ir::Value pool_size(Emitter& emitter, const syntax::Expr& expr);
/// One die of such a pool.
syntax::Expr die_of_pool(const syntax::Expr& expr);
/// What one throw of dice such as `d6` or `average` can come to.
ir::Range range_of_die(Model& model, const syntax::Name& die);
/// The name of one die of a fixed throw, or none if its dice cannot be thrown alone.
std::string die_of_throw(const Model& model, const Typed& total);
/// A throw such as `4d6` as a count and one die. A d66 and a declared die are one die.
std::pair<int32_t, syntax::Expr> split_dice(Model& model, const syntax::Expr& dice);

/// `chance 1 in 4`, which rolls a d4 as players would.
Typed lower_chance(Emitter& emitter, const syntax::Expr& expr);
/// A part of a chance that is fixed before play. It can have two decimal places.
int64_t hundredths_of(Model& model, const syntax::Expr& expr);

std::vector<ir::Value> faces_of(Emitter& emitter, const Typed& total);
/// `first`, `second`, `third`, `highest`, `lowest` or `doubles`.
Typed throw_part(Emitter& emitter, const Typed& total, const syntax::Name& part);

/// Adds "2d6 = 9 (4+5)" to an account, or only the number if it is not one throw.
void describe_roll(Emitter& emitter, Saying& account, const Typed& total);

/// The totals that a throw can give, or else the whole range of the value.
std::vector<ir::Range> possible_values(const Emitter& emitter, const Typed& value);

}  // namespace muster
