#include "compiler/lower/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "compiler/check/clock.h"
#include "compiler/lower/dice.h"
#include "compiler/lower/expressions.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "runtime/ir/spread.h"

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Expr;
using syntax::Name;

bool is_global(const Declaration& declaration) {
  if (const auto* field = declaration.as<syntax::Field>()) return !field->kind;
  const std::set<std::string_view> words{"setting", "deck",  "dice", "define",
                                         "action",  "table", "type", "kind"};
  return words.contains(declaration.word());
}

std::vector<std::string> distinct_words(const std::vector<Name>& names) {
  std::vector<std::string> words;
  for (const Name& name : names) {
    if (std::ranges::count(words, name.text) > 0) {
      throw Mistake(Code::Duplicate, name.span, "'{}' is in this list twice.", name.text);
    }
    words.push_back(name.text);
  }
  return words;
}

}  // namespace

Model::Model(const Ruleset& composed, const Sources& texts, Diagnostics& problems)
    : ruleset(composed),
      sources(texts),
      diagnostics(problems),
      usage(composed),
      program{.title = composed.title.text, .turns = kStandInTurns},
      vocabulary(program, Units(composed, problems)),
      budget(limits::kParts) {
  index_globals();
  diagnostics.attempt([&] { set_first_day(ruleset, program); });
  add_sides();
  for (const auto& [declaration, body] : ruleset.all<syntax::Kind>()) {
    if (declaration->name.text == "Side") continue;
    vocabulary.add_kind(declaration->name.text);
    kinds.emplace_back();
  }
  for (const Declaration& declaration : ruleset.declarations) {
    diagnostics.attempt([&] {
      const auto* field = declaration.as<syntax::Field>();
      if (field != nullptr && field->kind) {
        kinds[kind(field->kind)].fields[declaration.name.text] = &declaration;
      }
      if (declaration.as<syntax::Entity>() != nullptr) add_entity(declaration);
    });
  }
  for (const auto& room : ruleset.all<syntax::Room>()) {
    diagnostics.attempt([&] { add_room(*room.first); });
  }
  diagnostics.attempt([&] { start_clock(); });
  if (usage.ends_game) program.over = add_flag("over", ruleset.start);
  if (usage.reorders_sides) {
    program.first_side = add_variable({.name = "first side",
                                       .range = vocabulary.entity_type(ir::kSideKind).range,
                                       .initial = {0}},
                                      ruleset.start);
  }
  check_rosters();
}

void Model::index_globals() {
  const std::set<std::string> built_in{"turn",     "time",   "time_of_day", "last_turn",
                                       "opponent", "it",     "count",       "min",
                                       "max",      "number", "Side"};
  for (const Declaration& declaration : ruleset.declarations) {
    const Name& name = declaration.name;
    if (!is_global(declaration)) continue;
    if (built_in.contains(name.text)) {
      diagnostics.add(Mistake(
          Code::Duplicate, name.span, "'{}' is built in, so this needs another name.{}", name.text,
          name.text == "Side" ? " To give sides a field, write 'each side has ...'." : ""));
    } else if (const auto [other, is_new] = globals_.try_emplace(name.text, &declaration);
               !is_new) {
      diagnostics.add(
          Mistake(Code::Duplicate, name.span, "'{}' already names something else.", name.text)
              .with_note(other->second->name.span, "It is declared here."));
    }
  }
}

void Model::start_clock() {
  set_turns(
      ruleset, [&](const Expr& expr, const Type& type) { return constant(expr, &type).value; },
      program);
  const auto plays = ruleset.all<syntax::Play>();
  if (!program.calendar.turn_starts.empty() || !usage.advances_clock) return;
  const Type time = Type::time();
  const int32_t start = !plays.empty() && plays.front().second->from
                            ? constant(plays.front().second->from, &time).value
                            : 0;
  clock = add_variable({.name = "time",
                        .range = time.range,
                        .initial = {start},
                        .format = vocabulary.format_of(time)},
                       ruleset.start);
}

const Declaration* Model::global(const std::string& name) const {
  const auto found = globals_.find(name);
  return found == globals_.end() ? nullptr : found->second;
}

std::vector<std::string> Model::global_names() const {
  std::vector<std::string> names;
  names.reserve(globals_.size());
  for (const auto& [name, declaration] : globals_) names.push_back(name);
  return names;
}

const Declaration& Model::event(const Name& name) const {
  for (const auto& [declaration, body] : ruleset.all<syntax::Event>()) {
    if (declaration->name.text == name.text) return *declaration;
  }
  const auto events = names_of<syntax::Event>();
  std::string hint = suggestion(name.text, events);
  if (hint.empty()) {
    hint = events.empty() ? fmt::format(" Declare it with 'event {}'.", name.text)
                          : fmt::format(" It can be '{}'.", fmt::join(events, "' or '"));
  }
  throw Mistake(Code::UnknownName, name.span, "There is no event '{}'.{}", name.text, hint);
}

Constant Model::constant(const Expr& expr, const Type* wanted, std::string_view what) {
  if (expr.kind == Expr::Kind::Cell && wanted != nullptr) {
    return {*wanted, read_value(vocabulary, expr.name, *wanted, what)};
  }
  Emitter emitter(*this, "constant", Purpose::Constant);
  const Typed result =
      wanted == nullptr ? lower(emitter, expr) : lower_as(emitter, expr, *wanted, what);
  return {wanted == nullptr ? result.type : *wanted, emitter.demand_known(result.value, expr.span)};
}

const Constant& Model::setting(const Declaration& declaration) {
  return settings_.get(declaration, diagnostics, [&] {
    const auto& written = *declaration.as<syntax::Setting>();
    const Type type = written.type
                          ? resolve(written.type)
                          : declared_like(*this, constant(written.value).type, written.value.span);
    const std::string what = "'" + declaration.name.text + "'";
    const Constant usual = constant(written.value, &type, what);
    return written.chosen ? constant(written.chosen, &type, what) : usual;
  });
}

Type Model::resolve(const syntax::Type& type) {
  using Form = syntax::Type::Kind;
  const Restore deeper(nesting, nesting + 1);
  count_part(type.span);
  Type resolved = Type::yes_no();
  if (type.kind == Form::OneOf) resolved = Type::one_of({});
  if (type.kind == Form::Named) resolved = resolve_named(type.name);
  if (type.kind == Form::Numbers) {
    const Constant low = constant(type.low);
    if (!low.type.is_quantity() || !low.type.words.empty()) {
      throw Mistake(Code::WrongType, type.low.span,
                    "A range runs between numbers, distances or times.");
    }
    resolved = low.type;
    resolved.range = ir::Range::any_number();
    resolved.range = {low.value, constant(type.high, &resolved).value};
    if (resolved.range.low > resolved.range.high) {
      throw Mistake(Code::BadValue, type.span,
                    "This range runs backwards. Put the lower end first.");
    }
  }
  if (type.kind == Form::Cards) {
    const Declaration* deck = global(type.name.text);
    if (deck == nullptr || deck->as<syntax::Deck>() == nullptr) {
      throw Mistake(Code::UnknownName, type.name.span, "There is no deck '{}'.{}", type.name.text,
                    suggestion(type.name.text, names_of<syntax::Deck>()));
    }
    return {Type::Base::Pile, deck_id(*deck), {}, {}};
  }
  if (!type.words.empty()) {
    if (!resolved.is_quantity() && resolved.base != Type::Base::Word) {
      throw Mistake(
          Code::WrongType, type.words.front().span,
          "Only a number, a distance, a time or a list of words can take another word with 'or'.");
    }
    std::vector<Name> words;
    words.reserve(resolved.words.size() + type.words.size());
    for (const std::string& word : resolved.words) words.push_back({word, type.span});
    words.insert(words.end(), type.words.begin(), type.words.end());
    budget.spend_on_values(std::ssize(words) * std::ssize(words), type.span);
    resolved.words = distinct_words(words);
    if (resolved.base == Type::Base::Word) {
      resolved.range.high = static_cast<int32_t>(words.size()) - 1;
    }
  }
  return resolved.or_none(resolved.range.optional || type.optional);
}

Type Model::resolve_named(const Name& name) {
  if (name.text == "number") return Type::number();
  if (name.text == "text") return Type::text();
  if (name.text == "time") return Type::time();
  if (name.text == "minutes" || name.text == "hours") return Type::duration();
  if (const auto unit = vocabulary.units.find(name.text)) return Type::distance(*unit);
  if (const auto found = find_kind(name.text)) return vocabulary.entity_type(*found);
  if (const Declaration* declared = global(name.text)) {
    if (const auto* alias = declared->as<syntax::TypeAlias>()) {
      return types_.get(*declared, diagnostics, [&] { return resolve(alias->type); });
    }
    if (declared->as<syntax::Deck>() != nullptr) return decks[deck_id(*declared)].card;
  }
  std::vector<std::string> known{"number", "text", "time", "minutes", "Side"};
  for (const auto& more : {names_of<syntax::Kind>(), names_of<syntax::TypeAlias>(),
                           vocabulary.units.all_spellings()}) {
    known.insert(known.end(), more.begin(), more.end());
  }
  std::string hint = suggestion(name.text, known);
  if (hint.empty()) {
    hint =
        " A type is like 'number', '1 to 4', 'yes or no', 'cm', 'one of (a, b)' or the name of a "
        "kind.";
  }
  throw Mistake(Code::UnknownName, name.span, "There is no type '{}'.{}", name.text, hint);
}

int32_t Model::deck_id(const Declaration& declaration) {
  return deck_ids_.get(declaration, diagnostics, [&] {
    decks.push_back(build_deck(declaration));
    return static_cast<int32_t>(decks.size()) - 1;
  });
}

Deck Model::build_deck(const Declaration& declaration) {
  Deck deck{&declaration};
  const Type count = Type::number({0, limits::kCardsInDeck});
  if (deck.syntax().kind) {
    const int32_t cards = kind(deck.syntax().kind);
    deck.card = vocabulary.entity_type(cards);
    deck.counts.assign(program.kinds[cards].size(), 1);
    if (const Field* copies = find_field(cards, "copies")) {
      if (copies->column == ir::kNoId || copies->type.base != Type::Base::Number ||
          !count.range.contains(copies->type.storage())) {
        throw Mistake(Code::WrongType, copies->declaration->span,
                      "'copies' counts the cards of {}, so it has to be a range such as '0 to 9' "
                      "that no rule changes.",
                      declaration.name.text);
      }
      std::copy_n(program.columns[copies->column].values.begin(), deck.counts.size(),
                  deck.counts.begin());
    }
  } else {
    std::vector<Name> names;
    for (const Expr& card : deck.syntax().counts) {
      names.push_back(card.name);
      deck.counts.push_back(
          constant(card[0], &count, fmt::format("The count of '{}' cards", card.name.text)).value);
    }
    deck.card = Type::one_of(distinct_words(names));
  }
  if (deck.counts.empty()) deck.counts = {0};
  const ir::Range range{0, std::ranges::max(deck.counts)};
  if (std::reduce(deck.counts.begin(), deck.counts.end(), int64_t{0}) > limits::kCardsInDeck ||
      int64_t{range.high} * deck.types() > ir::kNumberLimit) {
    throw Mistake(Code::Limit, declaration.name.span, "A deck can have at most {} cards.",
                  with_commas(limits::kCardsInDeck));
  }
  const std::string& name = declaration.name.text;
  deck.cards = add_variable({.name = name,
                             .width = deck.types(),
                             .range = range,
                             .initial = deck.counts,
                             .index_format = vocabulary.format_of(deck.card)},
                            declaration.span);
  ir::Variable discards = program.variables[deck.cards];
  discards.name += ".discards";
  std::ranges::fill(discards.initial, 0);
  deck.discards = add_variable(discards, declaration.span);
  return deck;
}

int32_t Model::table_id(const Declaration& declaration) {
  return table_ids_.get(declaration, diagnostics, [&] {
    tables.push_back(build_table(declaration));
    return static_cast<int32_t>(tables.size()) - 1;
  });
}

Table Model::build_table(const Declaration& declaration) {
  const syntax::Grid& grid = declaration.as<syntax::Table>()->grid;
  const size_t cells = grid.size() * grid.front().size();
  if (cells > limits::kCellsInTable) {
    throw Mistake(Code::Limit, declaration.name.span, "A table can have at most {} cells.",
                  with_commas(limits::kCellsInTable));
  }
  // Each heading is compared with every other.
  const auto longer_side = static_cast<int64_t>(std::max(grid.size(), grid.front().size()));
  budget.spend_on_values((longer_side * longer_side / 4) + static_cast<int64_t>(cells * 128),
                         declaration.name.span);
  TableContext context{&sources,
                       &vocabulary,
                       &diagnostics,
                       [&](const syntax::Type& type) { return resolve(type); },
                       {}};
  std::optional<ir::Spread> totals;
  if (const Expr& rolled = declaration.as<syntax::Table>()->dice) {
    Emitter trial(*this, "trial", Purpose::Rule);
    const Typed total = lower_number(trial, rolled);
    context.totals = possible_values(trial, total);
    budget.spend_on_values(std::ssize(context.totals) * static_cast<int64_t>(cells), rolled.span);
    totals = ir::spread_of(program, trial.ir.function(), total.value);
  }
  Table table = check_table(declaration, context);
  table.totals = totals.value_or(ir::Spread{});
  return table;
}

const Die& Model::die(const Declaration& declaration) {
  return dice_.get(declaration, diagnostics, [&] {
    const std::vector<Expr>& faces = declaration.as<syntax::CustomDice>()->faces;
    Die made{Type::number({-limits::kCardsInDeck, limits::kCardsInDeck}), {}};
    if (faces.front().kind == Expr::Kind::Name && global(faces.front().name.text) == nullptr) {
      std::vector<std::string> words;
      for (const Expr& face : faces) {
        if (face.kind == Expr::Kind::Name && std::ranges::count(words, face.name.text) == 0) {
          words.push_back(face.name.text);
        }
      }
      made.type = Type::one_of(words);
    }
    for (const Expr& face : faces) {
      made.faces.push_back(constant(face, &made.type, "This face").value);
    }
    return made;
  });
}

void Model::count_part(Span span) {
  if (nesting > limits::kNesting) {
    throw Mistake(Code::Limit, span,
                  "Values, actions and definitions are nested more than {} deep here.",
                  limits::kNesting);
  }
  budget.spend(1, span);
  // Several sorts of name are found by going through all the declarations.
  budget.spend_on_values(std::ssize(ruleset.apart_from_rosters) / 4, span);
}

void Model::reserve_slots(int64_t count, Span span) {
  if (slots_ + count > limits::kSlots) {
    throw Mistake(Code::Limit, span, "With this, a game has more than {} values to keep track of.",
                  with_commas(limits::kSlots));
  }
  slots_ += count;
}

int32_t Model::add_variable(ir::Variable variable, Span span) {
  reserve_slots(variable.size(), span);
  return ir::append(program.variables, std::move(variable));
}

int32_t Model::add_flag(std::string name, Span span) {
  return add_variable({.name = std::move(name), .range = ir::Range::yes_or_no(), .initial = {0}},
                      span);
}

int32_t Model::column(const std::string& name, std::vector<int32_t> values) {
  const auto [entry, is_new] = columns_.try_emplace({name, values}, program.columns.size());
  if (is_new) program.columns.push_back({name, std::move(values)});
  return entry->second;
}

int32_t Model::dice(const std::string& name, const std::vector<std::vector<int32_t>>& faces,
                    const std::vector<std::string>& words) {
  const auto known = std::ranges::find(program.dice, name, &ir::Dice::name);
  return known == program.dice.end() ? ir::append(program.dice, {name, faces, words})
                                     : static_cast<int32_t>(known - program.dice.begin());
}

int32_t Model::fault(std::string before, int32_t format, std::string after) {
  return ir::append(program.faults, {.parts = {{std::move(before), format}, {std::move(after)}}});
}

}  // namespace muster
