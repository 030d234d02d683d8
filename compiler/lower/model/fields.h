#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/check/type.h"
#include "compiler/lower/model/memo.h"

namespace muster {

struct Model;

/// A field of a kind, or a track or fact of the whole game. One that no rule sets is a column of
/// constants, a derived one is neither that nor a variable, and any other is a variable.
struct Field {
  const syntax::Declaration* declaration = nullptr;
  int32_t kind = ir::kNoId;
  Type type;
  int32_t variable = ir::kNoId;
  int32_t column = ir::kNoId;
  /// The column's values, which the program drops if no rule reads them.
  std::vector<int32_t> fixed_values;
  /// For a secret, the column of the side that knows each entity's value.
  int32_t known_to = ir::kNoId;
  /// For a secret that is not a pile, the variable that holds what was last revealed.
  int32_t seen = ir::kNoId;

  const std::string& name() const { return declaration->name.text; }
  const syntax::Field& syntax() const { return *declaration->as<syntax::Field>(); }
  bool is_derived() const { return syntax().role == syntax::Field::Role::Derived; }
};

/// Fields, tracks and facts, with the values that the rosters start them at.
class Fields {
 public:
  explicit Fields(Model& model) : model_(model) {}

  /// Builds every field, and reports its own mistakes.
  void check_rosters();
  const Field& of(const syntax::Declaration& declaration);
  /// These give null if the kind has no such field. The second notes what the name means.
  const Field* find(int32_t kind, const std::string& name);
  const Field* find(int32_t kind, const syntax::Name& name);
  /// The field by which entities of a kind belong to those of another.
  const Field& link(int32_t kind, int32_t owner_kind, Span span);

 private:
  /// The field that the `of` in a line's roster fills in, if it has one.
  const syntax::Declaration* owner_field(const syntax::Declaration& line);
  [[gnu::always_inline]] inline Field build(const syntax::Declaration& declaration);
  [[gnu::noinline]] std::vector<int32_t> initial_values(const Field& made);
  [[gnu::noinline]] void give_storage(Field& made, int32_t entities, std::vector<int32_t> initial);

  Model& model_;
  Memo<Field> fields_;
  /// A misspelt heading would otherwise be reported again on every line, as a missing value.
  bool rosters_are_sound_ = true;
};

}  // namespace muster
