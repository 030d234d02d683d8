#include "compiler/check/vocabulary.h"

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

using Base = Type::Base;
using Style = ir::Format::Style;

}  // namespace

std::string with_article(std::string_view noun) {
  // Nouns in U are mostly like Unit, which takes "a".
  return fmt::format("{} {}", noun.find_first_of("AEIOaeio") == 0 ? "an" : "a", noun);
}

Vocabulary::Vocabulary(ir::Program& program, Units declared_units, References& references,
                       const std::vector<std::vector<syntax::Name>>& word_lists)
    : units(std::move(declared_units)),
      program_(&program),
      references_(&references),
      word_lists_(&word_lists),
      // The unit only keeps this format apart from other lists of labels, as it grows.
      text_format_(program.intern({.style = Style::Label, .unit = "text"})) {
  intern("");
}

int32_t Vocabulary::add_kind(const std::string& name) {
  names_.emplace_back();
  return ir::append(program_->kinds, {name, {}, {}});
}

void Vocabulary::add_entity(int32_t kind, const std::string& id, const syntax::Name& name,
                            int32_t side) {
  const int32_t entity = ir::append(program_->kinds[kind].entities, name.text);
  names_[kind].declarations.push_back(name.span);
  program_->kinds[kind].sides.push_back(side);
  names_[kind].ids.push_back(id);
  if (!id.empty()) names_[kind].by_id[id] = entity;
  names_[kind].by_name.emplace(name.text, entity);
  for (const std::string& spelling : {id, name.text}) {
    int32_t& known =
        names_[kind].by_spelling.try_emplace(spelling_key(spelling), entity).first->second;
    if (known != entity) known = ir::kNone;
  }
}

std::optional<int32_t> Vocabulary::find_kind(std::string_view name) const {
  const auto found = std::ranges::find(program_->kinds, name, &ir::Kind::name);
  return found == program_->kinds.end() ? std::nullopt
                                        : std::optional<int32_t>(found - program_->kinds.begin());
}

std::optional<int32_t> Vocabulary::find_entity(int32_t kind, const syntax::Name& name) const {
  const Names& names = names_[kind];
  const auto noted = [&](int32_t entity) {
    if (references_ != nullptr) references_->note(name.span, names.declarations[entity]);
    return entity;
  };
  if (const auto found = names.by_id.find(name.text); found != names.by_id.end()) {
    return noted(found->second);
  }
  const auto [first, last] = names.by_name.equal_range(name.text);
  if (first == last) return std::nullopt;
  if (std::next(first) != last) {
    throw Mistake(Code::Ambiguous, name.span,
                  "More than one {} is called '{}'. Give them ids to tell them apart.",
                  program_->kinds[kind].name, name.text);
  }
  return noted(first->second);
}

std::optional<int32_t> Vocabulary::find_word(const Type& type, const syntax::Name& word) const {
  const std::optional<int32_t> found = type.find_word(word.text);
  if (!found || references_ == nullptr || !references_->follows(word.span)) return found;
  // A type is no more than its words, so it is declared by each list that has those or, if it was
  // put together, by each that has this one.
  const auto is_whole = [&](const std::vector<syntax::Name>& list) {
    return std::ranges::equal(list, type.words, {}, &syntax::Name::text);
  };
  const bool has_own_list = std::ranges::any_of(*word_lists_, is_whole);
  for (const std::vector<syntax::Name>& list : *word_lists_) {
    const auto declared = std::ranges::find(list, word.text, &syntax::Name::text);
    if (declared != list.end() && (!has_own_list || is_whole(list)))
      references_->note(word.span, declared->span);
  }
  return found;
}

std::optional<int32_t> Vocabulary::find_loosely(const Type& type, std::string_view text) const {
  const std::string key = spelling_key(text);
  if (key.empty()) return std::nullopt;
  if (type.base == Base::Entity) {
    const auto& known = names_[type.subject].by_spelling;
    const auto found = known.find(key);
    return found == known.end() || found->second == ir::kNone ? std::nullopt
                                                              : std::optional(found->second);
  }
  const auto found = std::ranges::find(type.words, key, spelling_key);
  const bool is_alone = found != type.words.end() &&
                        std::ranges::count(found, type.words.end(), key, spelling_key) == 1;
  return is_alone ? type.find_word(*found) : std::nullopt;
}

std::vector<std::string> Vocabulary::entity_names(int32_t kind) const {
  std::vector<std::string> all = program_->kinds[kind].entities;
  // A hint looks no further than this, and going through the ids for each mistake would be slow.
  constexpr size_t kMostHinted = 5'000;
  if (all.size() > kMostHinted) return all;
  for (const auto& [id, entity] : names_[kind].by_id) {
    if (id != all[entity]) all.push_back(id);
  }
  return all;
}

Type Vocabulary::entity_type(int32_t kind) const {
  return {Base::Entity, kind, {}, ir::Range::indices(program_->kinds[kind].size())};
}

int32_t Vocabulary::intern(const std::string& text) {
  const auto [entry, is_new] = texts_.try_emplace(text, texts_.size());
  if (is_new) program_->formats[text_format_].labels.push_back(text);
  return entry->second;
}

std::string Vocabulary::describe(const Type& type) const {
  std::vector<std::string> options;
  switch (type.base) {
    case Base::None: return "none";
    case Base::YesNo: return "yes or no";
    case Base::Text: return "text";
    case Base::Entity:
      return type.subject == ir::kSideKind ? "a side"
                                           : with_article(program_->kinds[type.subject].name);
    case Base::Row: return "a row of a table";
    case Base::Pile: return "a pile of cards";
    case Base::Number: options = {"a number"}; break;
    case Base::Distance: options = {"a distance in " + units.name(type.subject)}; break;
    case Base::Time: options = {"a time"}; break;
    case Base::Duration: options = {"a length of time"}; break;
    case Base::Word: break;
  }
  for (const std::string& word : type.words) options.push_back("'" + word + "'");
  return listed(options);
}

std::string Vocabulary::describe_fully(const Type& type) const {
  if (!type.is_quantity() || type.range.high == ir::kNumberLimit) return describe(type);
  std::vector<std::string> options{fmt::format("from {} to {}",
                                               describe(Constant{type, type.range.low}),
                                               describe(Constant{type, type.range.high}))};
  if (type.base == Base::Number) options.front().insert(0, "a number ");
  for (const std::string& word : type.words) options.push_back("'" + word + "'");
  return listed(options);
}

std::string Vocabulary::describe(const Constant& constant) const {
  const int32_t format = format_of(constant.type);
  return ir::describe(*program_, program_->formats[format], constant.value);
}

int32_t Vocabulary::format_of(const Type& type) const {
  switch (type.base) {
    case Base::YesNo: return program_->intern({.style = Style::YesNo});
    case Base::Distance:
      return program_->intern(
          {Style::Number, type.words, units[type.subject].steps, units.name(type.subject)});
    case Base::Time: return program_->intern({Style::Time, type.words});
    case Base::Duration: return program_->intern({Style::Duration, type.words});
    case Base::Word: return format_of_labels(type.words);
    case Base::Text: return text_format_;
    case Base::Entity: return program_->intern({.style = Style::Entity, .subject = type.subject});
    default:
      return program_->intern(
          {.style = Style::Number, .labels = type.words, .digits = type.digits});
  }
}

int32_t Vocabulary::format_of_labels(std::vector<std::string> labels) const {
  return program_->intern({Style::Label, std::move(labels)});
}

bool Vocabulary::same_sort(const Type& a, const Type& b) const {
  if (a.base != b.base) return false;
  return a.base == Base::Distance ? units[a.subject].family == units[b.subject].family
                                  : a.subject == b.subject;
}

}  // namespace muster
