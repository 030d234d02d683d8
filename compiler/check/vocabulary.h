#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/type.h"
#include "compiler/check/units.h"
#include "compiler/source/references.h"

namespace muster {

/// What a ruleset's values are called: its units, its entities, its texts and its dates.
class Vocabulary {
 public:
  /// It notes the entities and words that it finds. The lists are those that declare words.
  Vocabulary(ir::Program& program, Units declared_units, References& references,
             const std::vector<std::vector<syntax::Name>>& word_lists);

  /// A copy for a copy of the program, which notes nothing.
  Vocabulary(Vocabulary other, ir::Program& program) : Vocabulary(std::move(other)) {
    program_ = &program;
    references_ = nullptr;
  }

  int32_t add_kind(const std::string& name);
  /// The id may be empty.
  void add_entity(int32_t kind, const std::string& id, const syntax::Name& name,
                  int32_t side = ir::kNone);
  std::optional<int32_t> find_kind(std::string_view name) const;
  /// By id or else by name. Throws `Mistake` if several have the name.
  std::optional<int32_t> find_entity(int32_t kind, const syntax::Name& name) const;
  std::optional<int32_t> find_word(const Type& type, const syntax::Name& word) const;
  /// An entity or a word in any case and with any spaces, if only one is spelt so.
  std::optional<int32_t> find_loosely(const Type& type, std::string_view text) const;
  std::vector<std::string> entity_names(int32_t kind) const;
  Type entity_type(int32_t kind) const;

  int32_t intern(const std::string& text);
  bool knows_text(const std::string& text) const { return texts_.contains(text); }
  int32_t text_count() const { return static_cast<int32_t>(texts_.size()); }
  /// The id of an entity, or nothing.
  std::string id_of(int32_t kind, int32_t entity) const { return names_[kind].ids[entity]; }

  /// Such as "a distance in cm", for messages.
  std::string describe(const Type& type) const;
  /// The same with its limits, such as "a number from 1 to 4".
  std::string describe_fully(const Type& type) const;
  std::string describe(const Constant& constant) const;
  int32_t format_of(const Type& type) const;
  int32_t format_of_labels(std::vector<std::string> labels) const;

  /// Whether values of the two types can be compared, leaving their words aside.
  bool same_sort(const Type& a, const Type& b) const;

  const ir::Program& program() const { return *program_; }

  Units units;

 private:
  struct Names {
    std::vector<std::string> ids;
    std::vector<Span> declarations;
    std::map<std::string, int32_t> by_id;
    std::multimap<std::string, int32_t> by_name;
    /// `ir::kNone` for a spelling that several share.
    std::map<std::string, int32_t> by_spelling;
  };

  ir::Program* program_;
  References* references_;
  const std::vector<std::vector<syntax::Name>>* word_lists_;
  std::vector<Names> names_;
  std::map<std::string, int32_t> texts_;
  int32_t text_format_;
};

/// "a" or "an", and the noun.
std::string with_article(std::string_view noun);

}  // namespace muster
