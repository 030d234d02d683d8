#include "compiler/lower/values/dice.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "compiler/grid/headings.h"
#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using Faces = std::vector<std::vector<int32_t>>;

struct Handful {
  std::string name;
  Faces faces;
};

std::vector<int32_t> counting(int32_t faces, int32_t step = 1) {
  std::vector<int32_t> numbers(faces);
  for (int32_t face = 0; face < faces; ++face) numbers[face] = (face + 1) * step;
  return numbers;
}

/// Dice such as `12d6`, split from the left into handfuls that one word can decide.
std::vector<Handful> read_dice(const syntax::Name& written) {
  const size_t letter = written.text.find_first_of("dD");
  const int64_t count =
      letter == 0 ? 1 : read_hundredths(written.text.substr(0, letter)).value_or(0) / 100;
  const int64_t faces = read_hundredths(written.text.substr(letter + 1)).value_or(0) / 100;
  if (count < 1 || count > limits::kDiceInPool) {
    throw Mistake(Code::Limit, written.span, "A throw has from 1 to {} dice.", limits::kDiceInPool);
  }
  if (faces < 1 || faces > ir::kMostThrows) {
    throw Mistake(Code::Limit, written.span, "A die has from 1 to {} faces.", ir::kMostThrows);
  }
  if (faces == 66) {
    if (count > 1) {
      throw Mistake(
          Code::BadValue, written.span,
          "d66 is one throw of two dice, read as tens and units. Roll it once for each result.");
    }
    return {{"d66", {counting(6, 10), counting(6)}}};
  }
  std::vector<Handful> handfuls;
  int64_t throws = ir::kMostThrows + 1;
  for (int64_t die = 0; die < count; ++die) {
    throws *= faces;
    if (throws > ir::kMostThrows) {
      handfuls.emplace_back();
      throws = faces;
    }
    Handful& last = handfuls.back();
    last.faces.push_back(counting(static_cast<int32_t>(faces)));
    last.name = fmt::format("{}d{}",
                            last.faces.size() == 1 ? "" : std::to_string(last.faces.size()), faces);
  }
  return handfuls;
}

/// Rolling again until the total is allowed is the same as one die with only the allowed throws.
Handful without_totals(Emitter& emitter, const Expr& expr, const std::vector<Handful>& handfuls) {
  const auto& parts = expr.parts<form::Except>();
  if (handfuls.size() > 1) {
    throw Mistake(Code::Limit, expr.span,
                  "'except' works on a throw that can fall in at most {} ways.", ir::kMostThrows);
  }
  const Type number = Type::number();
  const ir::Range barred{emitter.model.constant(parts.low, &number).value,
                         emitter.model.constant(parts.high, &number).value};
  std::vector<int32_t> totals = ir::Dice("", handfuls.front().faces).totals();
  std::erase_if(totals, [&](int32_t total) { return barred.contains(total); });
  if (totals.empty())
    throw Mistake(Code::BadValue, expr.span, "This leaves nothing that the dice can roll.");
  const std::string ends = barred.is_single() ? std::to_string(barred.low)
                                              : fmt::format("{} to {}", barred.low, barred.high);
  return {fmt::format("{} except {}", handfuls.front().name, ends), {totals}};
}

}  // namespace

bool names_dice(const Model& model, const std::string& word) {
  const syntax::Declaration* declared = model.globals.find(word);
  if (declared != nullptr) return declared->as<syntax::CustomDice>() != nullptr;
  return !word.empty() && leading_dice(word) == word.size();
}

bool is_pool(const Emitter& emitter, const Expr& expr) {
  return expr.is<form::Quantity>() && names_dice(emitter.model, expr.name.text);
}

bool is_plain_dice(const Emitter& emitter, const Expr& expr) {
  if (expr.is<form::Word>()) {
    return emitter.scope.find(expr.name.text) == nullptr &&
           names_dice(emitter.model, expr.name.text);
  }
  return expr.is<form::Dice, form::Except>();
}

Typed lower_dice(Emitter& emitter, const Expr& expr, bool explained) {
  emitter.demand_chance(expr.span, "roll dice");
  Model& model = emitter.model;
  const Expr& named = expr.is<form::Except>() ? expr.parts<form::Except>().dice : expr;
  if (!names_dice(model, named.name.text) ||
      !named.is<form::Dice, form::Word, form::Call, form::This>() || !arguments_of(named).empty()) {
    throw Mistake(Code::Syntax, named.span, "'except' follows dice, as in '2d6 except 11 to 12'.");
  }
  Typed total{Type::number(), emitter.ir.constant(0)};
  std::vector<Handful> handfuls;
  if (const syntax::Declaration* declared = model.globals.find(named.name)) {
    const Die& die = model.custom_dice.of(*declared);
    total.type = die.type;
    handfuls = {{named.name.text, {die.faces}}};
  } else {
    handfuls = read_dice(named.name);
  }
  std::set<std::string> paid_for;
  for (const Handful& handful : handfuls) {
    int64_t throws = 1;
    for (const std::vector<int32_t>& faces : handful.faces) throws *= std::ssize(faces);
    // Dice that are new to the program have their throws sorted.
    const bool is_new =
        paid_for.insert(handful.name).second &&
        (expr.is<form::Except>() ||
         std::ranges::count(model.program.dice, handful.name, &ir::Dice::name) == 0);
    model.effort.budget.spend_on_values(
        (throws * (is_new ? 16 : 1)) + std::ssize(model.program.dice), expr.span);
  }
  if (expr.is<form::Except>()) handfuls = {without_totals(emitter, expr, handfuls)};

  ir::Builder& ir = emitter.ir;
  emitter.announce_chance(who_knows(emitter), expr.span);
  ir.at(expr.span);
  for (const Handful& handful : handfuls) {
    const int32_t dice = model.storage.dice(handful.name, handful.faces, total.type.words);
    const Value number = ir.emit({.op = Op::Roll,
                                  .subject = dice,
                                  .stream = emitter.stream,
                                  .range = ir::Range::indices(model.program.dice[dice].throws())});
    total.throws.push_back({dice, number});
    total.value = ir.apply(
        Op::Add, {total.value, ir.emit({.op = Op::Total, .operands = {number}, .subject = dice})});
  }
  if (explained) {
    Saying account = emitter.account() << "rolls ";
    describe_roll(emitter, account, total);
    emitter.explain(account, expr.span);
  }
  return total;
}

void describe_roll(Emitter& emitter, Saying& account, const Typed& total) {
  ir::Program& program = emitter.model.program;
  for (const Typed::Throw& thrown : total.throws) {
    account << program.dice[thrown.dice].name() << " = ";
    account.add(thrown.number,
                program.intern({.style = ir::Format::Style::Throw, .subject = thrown.dice}));
    if (total.throws.size() == 1) return;
    account << (&thrown == &total.throws.back() ? ", making " : " and ");
  }
  account << total;
}

Value pool_size(Emitter& emitter, const Expr& expr) {
  return lower_as(emitter, expr.parts<form::Quantity>().amount,
                  Type::number({0, limits::kDiceInPool}), "The number of dice")
      .value;
}

Expr die_of_pool(const Expr& expr) { return {form::Dice{}, expr.name.span, expr.name}; }

ir::Range range_of_die(Model& model, const syntax::Name& die) {
  const syntax::Declaration* declared = model.globals.find(die.text);
  const std::vector<Handful> handfuls =
      declared == nullptr ? read_dice(die)
                          : std::vector<Handful>{{"", {model.custom_dice.of(*declared).faces}}};
  ir::Range totals;
  for (const Handful& handful : handfuls) {
    for (const std::vector<int32_t>& faces : handful.faces) {
      model.effort.budget.spend_on_values(std::ssize(faces), die.span);
      totals.low += std::ranges::min(faces);
      totals.high += std::ranges::max(faces);
    }
  }
  return totals;
}

std::string die_of_throw(const Model& model, const Typed& total) {
  const ir::Dice& dice = model.program.dice[total.throws.front().dice];
  if (dice.name() == "d66" || !names_dice(model, dice.name())) return "";
  return dice.count() == 1 ? dice.name() : dice.name().substr(dice.name().find('d'));
}

std::pair<int32_t, Expr> split_dice(Model& model, const Expr& dice) {
  if (model.globals.find(dice.name) != nullptr) return {1, dice};
  const std::vector<Handful> handfuls = read_dice(dice.name);
  if (handfuls.front().name == "d66") return {1, dice};
  size_t count = 0;
  for (const Handful& handful : handfuls) count += handful.faces.size();
  const std::string die = fmt::format("d{}", handfuls.front().faces.front().size());
  return {static_cast<int32_t>(count), {form::Dice{}, dice.span, {die, dice.span}}};
}

Typed lower_pool(Emitter& emitter, const Expr& expr) {
  const List faces = lower_list(emitter, expr);
  if (!faces.member.is_quantity()) throw list_for_value(emitter, expr.span, nullptr);
  return total_of(emitter, faces, [](const Typed& face) { return face; }, expr.span);
}

std::vector<Value> faces_of(Emitter& emitter, const Typed& total) {
  std::vector<Value> faces;
  for (const Typed::Throw& thrown : total.throws) {
    for (int32_t die = 0; die < emitter.model.program.dice[thrown.dice].count(); ++die) {
      const Value face = emitter.ir.emit(
          {.op = Op::Face, .operands = {thrown.number}, .subject = thrown.dice, .detail = die});
      const bool counts_tens = die == 0 && emitter.model.program.dice[thrown.dice].name() == "d66";
      faces.push_back(counts_tens ? emitter.ir.apply(Op::Divide, {face, emitter.ir.constant(10)})
                                  : face);
    }
  }
  return faces;
}

Typed throw_part(Emitter& emitter, const Typed& total, const syntax::Name& part) {
  ir::Builder& ir = emitter.ir;
  const std::vector<Value> faces = faces_of(emitter, total);
  const std::vector<std::string> parts{"first", "second", "third", "highest", "lowest", "doubles"};
  const size_t which = std::ranges::find(parts, part.text) - parts.begin();
  if (which == parts.size()) {
    throw Mistake(Code::UnknownName, part.span, "A throw has {}, but no '{}'.",
                  listed(parts, "and"), part.text);
  }
  if (which < 3) {
    if (which >= faces.size())
      throw Mistake(Code::UnknownName, part.span, "This throw has no {} die.", part.text);
    return {total.type, faces[which]};
  }
  if (part.text != "doubles") {
    const Op op = part.text == "highest" ? Op::Maximum : Op::Minimum;
    return {total.type, std::accumulate(faces.begin() + 1, faces.end(), faces.front(),
                                        [&](Value a, Value b) { return ir.apply(op, {a, b}); })};
  }
  if (faces.size() == 1) {
    emitter.model.diagnostics.warn(Code::DeadRule, part.span,
                                   "This is one die, so it is never doubles.");
  }
  Value matched = ir.constant(0);
  for (size_t a = 0; a < faces.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      matched = ir.apply(Op::Or, {matched, ir.apply(Op::Equal, {faces[a], faces[b]})});
    }
  }
  return {Type::yes_no(), matched};
}

std::vector<ir::Range> possible_values(const Emitter& emitter, const Typed& value) {
  if (value.throws.size() != 1) {
    const ir::Range range = emitter.ir.range(value.value);
    std::vector<ir::Range> runs{{range.low, std::min(range.high, value.type.range.high)}};
    if (range.low >= ir::kFirstWord || range.only_none()) runs = {{range.low, range.high}};
    if (range.low < ir::kFirstWord && range.high >= ir::kFirstWord) {
      runs.push_back({ir::kFirstWord, range.high});
    }
    if (range.optional && !range.only_none()) {
      runs.insert(runs.begin(), ir::Range::exactly(ir::kNone));
    }
    return runs;
  }
  std::vector<ir::Range> runs;
  for (const int32_t total : emitter.model.program.dice[value.throws.front().dice].totals()) {
    if (runs.empty() || total > runs.back().high + 1) runs.push_back(ir::Range::exactly(total));
    runs.back().high = total;
  }
  return runs;
}

int64_t hundredths_of(Model& model, const Expr& expr) {
  const Type number = Type::number();
  if (!expr.is<form::Number>()) return int64_t{model.constant(expr, &number).value} * 100;
  if (const auto hundredths = read_hundredths(expr.name.text)) return *hundredths;
  throw Mistake(Code::BadValue, expr.span,
                "This has to be a number, with at most two decimal places.");
}

Typed lower_chance(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Chance>();
  const int64_t out_of = hundredths_of(emitter.model, parts.out_of);
  const std::optional<int64_t> fixed = parts.ways.is<form::Number>()
                                           ? std::optional(hundredths_of(emitter.model, parts.ways))
                                           : std::nullopt;
  if (out_of <= 0 || fixed > out_of)
    throw Mistake(Code::BadValue, expr.span, "A chance lies between never and always.");
  // The die is the one that the words name, unless a fraction needs more faces. A d66 has only 36.
  int64_t hundredths_to_a_face = std::gcd(std::gcd(fixed.value_or(0), out_of), int64_t{100});
  if (out_of / hundredths_to_a_face == 66) hundredths_to_a_face /= 2;
  if (hundredths_to_a_face == 0 || out_of / hundredths_to_a_face > ir::kMostThrows) {
    throw Mistake(Code::Limit, parts.out_of.span, "A chance can be no finer than 1 in {}.",
                  ir::kMostThrows);
  }
  ir::Builder& ir = emitter.ir;
  const Value ways =
      fixed
          ? ir.constant(static_cast<int32_t>(*fixed / hundredths_to_a_face))
          : ir.apply(Op::Multiply, {lower_number(emitter, parts.ways).value,
                                    ir.constant(static_cast<int32_t>(100 / hundredths_to_a_face))});
  const Expr die{
      form::Dice{}, expr.span, {fmt::format("d{}", out_of / hundredths_to_a_face), expr.span}};
  return {Type::yes_no(), ir.at_least(ways, lower_dice(emitter, die, true).value)};
}

}  // namespace muster
