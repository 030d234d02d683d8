#include "compiler/lower/model/types.h"

#include <algorithm>

#include "compiler/lower/model/model.h"
#include "compiler/source/text.h"

namespace muster {

using syntax::Declaration;
using syntax::Name;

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

Type Types::resolve(const syntax::Type& type) {
  using Form = syntax::Type::Kind;
  const auto deeper = model_.effort.nest();
  model_.effort.count_part(type.span);
  Type resolved = Type::yes_no();
  if (type.kind == Form::OneOf) resolved = Type::one_of({});
  if (type.kind == Form::Named) resolved = resolve_named(type.name);
  if (type.kind == Form::Numbers) {
    const Constant low = model_.constant(type.low);
    if (!low.type.is_quantity() || !low.type.words.empty()) {
      throw Mistake(Code::WrongType, type.low.span,
                    "A range runs between numbers, distances or times.");
    }
    resolved = low.type;
    resolved.range = ir::Range::any_number();
    resolved.range = {low.value, model_.constant(type.high, &resolved).value};
    if (resolved.range.low > resolved.range.high) {
      throw Mistake(Code::BadValue, type.span,
                    "This range runs backwards. Put the lower end first.");
    }
  }
  if (type.kind == Form::Cards) {
    const Declaration* deck = model_.globals.find(type.name);
    if (deck == nullptr || deck->as<syntax::Deck>() == nullptr) {
      throw Mistake(Code::UnknownName, type.name.span, "There is no deck '{}'.{}", type.name.text,
                    suggestion(type.name.text, model_.ruleset.names_of<syntax::Deck>()));
    }
    return {Type::Base::Pile, model_.decks.id_of(*deck), {}, {}};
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
    model_.effort.budget.spend_on_values(int64_t{std::ssize(words)} * std::ssize(words), type.span);
    resolved.words = distinct_words(words);
    if (resolved.base == Type::Base::Word) {
      resolved.range.high = static_cast<int32_t>(words.size()) - 1;
    }
  }
  return resolved.or_none(resolved.range.optional || type.optional);
}

Type Types::resolve_named(const Name& name) {
  if (name.text == "number") return Type::number();
  if (name.text == "text") return Type::text();
  if (name.text == "time") return Type::time();
  if (name.text == "minutes" || name.text == "hours") return Type::duration();
  if (const auto unit = model_.vocabulary.units.find(name.text)) {
    model_.globals.note_unit(name);
    return Type::distance(*unit);
  }
  if (const auto found = model_.kinds.find(name)) return model_.vocabulary.entity_type(*found);
  if (const Declaration* declared = model_.globals.find(name)) {
    if (const auto* alias = declared->as<syntax::TypeAlias>()) {
      return aliases_.get(*declared, model_.diagnostics, [&] { return resolve(alias->type); });
    }
    if (declared->as<syntax::Deck>() != nullptr)
      return model_.decks[model_.decks.id_of(*declared)].card;
  }
  std::vector<std::string> known{"number", "text", "time", "minutes", "Side"};
  for (const auto& more :
       {model_.ruleset.names_of<syntax::Kind>(), model_.ruleset.names_of<syntax::TypeAlias>(),
        model_.vocabulary.units.all_spellings()}) {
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

Type Types::declared_like(const Type& type, Span span) const {
  if (type.base == Type::Base::None || (type.base == Type::Base::Word && type.words.size() == 1)) {
    throw Mistake(Code::Incomplete, span,
                  "This value does not show what else it could be. Give a type, as in 'weather: "
                  "one of (dry, wet) = dry'.");
  }
  Type declared = type;
  if (type.is_quantity()) {
    declared.range = {type.base == Type::Base::Distance ? 0 : -ir::kNumberLimit, ir::kNumberLimit,
                      type.range.optional};
  }
  if (type.base == Type::Base::Entity) {
    declared = model_.vocabulary.entity_type(type.subject).or_none(type.range.optional);
  }
  return declared;
}

std::vector<Type> Types::of_parameters(const syntax::Declaration& event) {
  std::vector<Type> types;
  bool has_subject = false;
  for (const syntax::Parameter& parameter : event.as<syntax::Event>()->parameters) {
    const syntax::Name& name = parameter.name;
    if (name.text == "turn" || name.text == "time" || name.text == "phase" ||
        name.text == "chance") {
      throw Mistake(Code::Duplicate, name.span,
                    "'{}' says when an event happens, so this value needs another name.",
                    name.text);
    }
    if (parameter.is_subject && std::exchange(has_subject, true)) {
      throw Mistake(Code::Duplicate, name.span, "An event has only one subject.");
    }
    types.push_back(resolve(parameter.type));
    if (types.back().base == Type::Base::Pile) {
      throw Mistake(Code::WrongType, parameter.type.span, "An event cannot carry a pile of cards.");
    }
  }
  return types;
}

}  // namespace muster
