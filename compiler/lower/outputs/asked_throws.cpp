#include "compiler/lower/outputs/asked_throws.h"

#include <functional>
#include <tuple>
#include <typeinfo>

#include "compiler/lower/values/dice.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using syntax::Expr;
using PartChange = std::function<Expr(const Expr&)>;

/// The part belongs to a copy, which `tied` shows only as constant.
template <class Part>
void change_held(const Part& part, const PartChange& change) {
  if constexpr (std::same_as<Part, Expr>) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the copy is not constant.
    if (part) const_cast<Expr&>(part) = change(part);
  } else if constexpr (requires { part.tied(); }) {
    std::apply([&](const auto&... inner) { (change_held(inner, change), ...); }, part.tied());
  } else if constexpr (requires { part.begin(); }) {
    for (const auto& inner : part) change_held(inner, change);
  }
}

Expr with_each_part(const Expr& expr, const PartChange& change) {
  return expr.visit([&](auto parts) {
    change_held(parts, change);
    return Expr{std::move(parts), expr.span, expr.name};
  });
}

bool is_dice_or_pool(const Model& model, const Expr& expr) {
  return expr.is<form::Dice, form::Word, form::Quantity>() && names_dice(model, expr.name.text);
}

/// The dice that a re-roll, an explosion or an exception works on.
Expr dice_under(const Expr& expr) {
  if (const auto* again = expr.as<form::Reroll>()) return again->dice;
  if (const auto* again = expr.as<form::Explode>()) return again->dice;
  if (const auto* barred = expr.as<form::Except>()) return barred->dice;
  return {};
}

bool is_asked_throw(const Model& model, const Expr& expr) {
  // `first 2 d6` has its dice in two places, so it is taken whole.
  const auto* few = expr.as<form::Few>();
  const auto* among = few == nullptr ? nullptr : few->list.as<form::Selection>();
  if (among != nullptr && among->list.is<form::Word>() && is_dice_or_pool(model, among->list))
    return true;
  return is_dice_or_pool(model, expr) || dice_under(expr) || expr.is<form::Chance>() ||
         (expr.is<form::Pick, form::Few>() && expr.name.text == "random");
}

std::string key_of_throw(const Model& model, const Expr& expr) {
  std::string name = expr.name.text;
  if (is_dice_or_pool(model, expr)) {
    name = lower_case(name);
    if (name.starts_with("1d")) name.erase(0, 1);
    const auto* pool = expr.as<form::Quantity>();
    if (pool == nullptr) return name;
    if (pool->amount.is<form::Number>() && name.starts_with('d'))
      return pool->amount.name.text == "1" ? name : pool->amount.name.text + name;
  }
  if (const auto* explosion = expr.as<form::Explode>())
    name = std::to_string(static_cast<int32_t>(explosion->into));
  std::string key = expr.visit([](const auto& parts) { return std::string(typeid(parts).name()); });
  key += " " + name + "(";
  with_each_part(expr, [&](const Expr& part) {
    key += key_of_throw(model, part) + ",";
    return part;
  });
  return key + ")";
}

/// Whether the part is worked out once for each member of a list, or for each die.
bool is_for_each_member(const Expr& whole, const Expr& part) {
  if (const auto* selection = whole.as<form::Selection>()) return part.span != selection->list.span;
  if (const auto* total = whole.as<form::Aggregate>()) return part.span != total->list.span;
  if (const auto* again = whole.as<form::Reroll>()) return part.span == again->condition.span;
  if (const auto* again = whole.as<form::Explode>()) return part.span == again->condition.span;
  return false;
}

/// Whether the part is only an earlier step of the throw that the whole is.
bool is_step_of(const Model& model, const Expr& whole, const Expr& part) {
  const Expr dice = dice_under(whole);
  return (dice && dice.span == part.span && is_asked_throw(model, part)) ||
         (whole.is<form::Few>() && is_asked_throw(model, whole) && whole.name.text != "random");
}

class ThrowFinder {
 public:
  explicit ThrowFinder(const Model& model) : model_(&model) {}

  /// `place` has what a throw here would take from its surroundings.
  void search(const Expr& expr, const AskedThrow& place, bool is_step = false) {
    const bool is_whole = !is_step && is_asked_throw(*model_, expr);
    AskedThrow own = place;
    AskedThrow inside = place;
    if (is_whole) {
      own.expr = expr;
      own.key = key_of_throw(*model_, expr);
      for (Expr dice = dice_under(expr); dice; dice = dice_under(dice))
        own.steps.push_back(key_of_throw(*model_, dice));
      inside.within.push_back(own.key);
    }
    with_each_part(expr, [&](const Expr& part) {
      const bool is_part_a_step = is_step_of(*model_, expr, part);
      if (is_part_a_step && expr.is<form::Few>()) return part;
      if (expr.is<form::And, form::Or>()) inside.clause = ++clauses_;
      inside.is_repeated = place.is_repeated || is_for_each_member(expr, part);
      search(part, inside, is_part_a_step);
      return part;
    });
    if (is_whole) found.push_back(std::move(own));
  }

  std::vector<AskedThrow> found;

 private:
  const Model* model_;
  int32_t clauses_ = 0;
};

}  // namespace

std::vector<AskedThrow> throws_in(const Model& model, const Expr& question) {
  ThrowFinder finder(model);
  finder.search(question, {});
  return std::move(finder.found);
}

Expr with_throws_named(const Model& model, const Expr& question,
                       const std::map<std::string, std::string>& names, bool keeps_outermost) {
  if (!keeps_outermost && is_asked_throw(model, question)) {
    if (const auto named = names.find(key_of_throw(model, question)); named != names.end())
      return syntax::word({named->second, question.span});
  }
  return with_each_part(question, [&](const Expr& part) {
    const bool is_step = is_step_of(model, question, part);
    if (is_for_each_member(question, part) || (is_step && question.is<form::Few>())) return part;
    return with_throws_named(model, part, names, is_step);
  });
}

}  // namespace muster
