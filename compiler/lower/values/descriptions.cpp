#include "compiler/lower/values/descriptions.h"

#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Expr;
using Base = Type::Base;

/// A state is a field that is yes or no, or a word that only one of the kind's fields can hold.
Value is_in_state(Emitter& emitter, const Typed& entity, const Expr& word, bool may_be_derived) {
  Model& model = emitter.model;
  const auto read = [&](const Field& field) {
    return read_field(emitter, field, demand_value(emitter, entity, word.span), word.span);
  };
  if (const Field* field = model.fields.find(entity.type.subject, word.name)) {
    if (field->is_derived() ? !may_be_derived : field->type.base != Base::YesNo) return {};
    return convert(emitter, read(*field), Type::yes_no(), word.span, "A condition").value;
  }
  const Field* holder = nullptr;
  for (const auto& [name, declaration] : model.kinds[entity.type.subject].fields) {
    const Field& field = model.fields.of(*declaration);
    if (!field.type.find_word(word.name.text)) continue;
    if (holder != nullptr) {
      throw Mistake(Code::Ambiguous, word.span,
                    "Both '{0}' and '{1}' can be {2}. Say which, as in '({0} is {2})'.",
                    holder->name(), name, word.name.text);
    }
    holder = &field;
  }
  if (holder == nullptr) return {};
  return emitter.ir.equals(read(*holder).value,
                           model.vocabulary.find_word(holder->type, word.name).value_or(0));
}

}  // namespace

Value fits_description(Emitter& emitter, const Typed& value, const Expr& word, bool is_plural) {
  const std::string& text = word.name.text;
  if (!word.is<form::Word>() || value.type.find_word(text)) return {};
  ir::Builder& ir = emitter.ir;
  if (value.type.base == Base::Entity) {
    const Model& model = emitter.model;
    const bool is_field = model.kinds[value.type.subject].fields.contains(text);
    const bool is_named = emitter.scope.find(text) != nullptr ||
                          model.globals.find(text) != nullptr ||
                          model.vocabulary.find_entity(value.type.subject, word.name);
    const bool is_free = !is_named && !is_declared(emitter, word.name);
    if (is_free || (is_field && (is_plural || !is_named))) {
      if (const Value state = is_in_state(emitter, value, word, is_free || is_plural)) return state;
    }
  }
  if (!is_among(text, {"empty", "odd", "even"}) || value.type.base == Base::Text ||
      is_declared(emitter, word.name))
    return {};
  if (text == "empty") {
    const bool can_be = value.type.base == Base::Pile || value.type.range.optional;
    return can_be ? ir.negate(any_of(emitter, list_of_value(emitter, value, word.span))) : Value{};
  }
  if (value.type.base != Base::Number) return {};
  return ir.equals(
      remainder_of(emitter, demand_value(emitter, value, word.span, false).value, ir.constant(2)),
      text == "odd" ? 1 : 0);
}

Typed lower_neighbour(Emitter& emitter, const syntax::Name& which, const Expr& word) {
  const Typed value = demand_value(emitter, lower(emitter, word), word.span);
  if (value.type.base != Base::Word || value.type.words.size() < 2) {
    throw Mistake(Code::WrongType, word.span,
                  "'{}' needs a field or a track whose type is a list of words, from 'one of'.",
                  which.text);
  }
  const auto count = static_cast<int32_t>(value.type.words.size());
  std::vector<int32_t> neighbours;
  for (int32_t at = 0; at < count; ++at) {
    const int32_t other = at + (which.text == "next" ? 1 : -1);
    neighbours.push_back(other < 0 || other == count ? ir::kNone : other);
  }
  return {value.type.or_none(),
          emitter.ir.lookup(emitter.model.storage.column(which.text + " word", neighbours),
                            value.value)};
}

}  // namespace muster
