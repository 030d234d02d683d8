// The throws that a question spells out, and which of them are spelt alike.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/lower/model/model.h"

namespace muster {

/// Dice with their re-rolls, explosions and exceptions, a `chance`, or a random pick.
struct AskedThrow {
  syntax::Expr expr;
  /// The same for throws that mean the same, such as `d6` and `1D6`.
  std::string key;
  /// The keys of its dice before each re-roll, explosion or exception.
  std::vector<std::string> steps;
  /// Throws that no `and` or `or` parts have the same number.
  int32_t clause = 0;
  /// Whether it is made afresh for each member of a list.
  bool is_repeated = false;
  /// The keys of the throws that it is a part of, as a pool's number of dice can be.
  std::vector<std::string> within;
};

/// Each comes after any that are a part of it.
std::vector<AskedThrow> throws_in(const Model& model, const syntax::Expr& question);

/// The question with a name in place of each throw whose key has one. With `keeps_outermost`, only
/// the throws inside it are named.
syntax::Expr with_throws_named(const Model& model, const syntax::Expr& question,
                               const std::map<std::string, std::string>& names,
                               bool keeps_outermost = false);

}  // namespace muster
