#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/syntax/declarations.h"
#include "runtime/ir/program.h"

namespace muster {

struct Model;

struct Kind {
  /// Each entity's declaration, or null for a side or a spare that has none.
  std::vector<const syntax::Declaration*> lines;
  std::map<std::string, const syntax::Declaration*> fields;
  /// If there is room for more, the spares follow the roster in groups: one, or one for each side.
  /// The variable counts how many of each group have been made.
  int32_t made = ir::kNoId;
  int32_t first_spare = 0;
  int32_t group_size = 0;
  bool groups_by_side = false;
};

/// The sides, the kinds and their entities. The ids are the program's.
class Kinds {
 public:
  explicit Kinds(Model& model) : model_(model) {}

  /// Reports its own mistakes.
  void declare_all();
  std::optional<int32_t> find(const syntax::Name& name);
  int32_t id_of(const syntax::Name& name);
  const Kind& operator[](int32_t id) const { return kinds_[id]; }
  size_t size() const { return kinds_.size(); }

  /// Whether the rules name `Side`, or have a phase for each.
  bool need_sides = false;

 private:
  void add_sides();
  void add_entity(const syntax::Declaration& line);
  void add_room(const syntax::Declaration& declaration);

  Model& model_;
  std::vector<Kind> kinds_;
  int32_t entities_ = 0;
};

/// What a roster line gives for a field, or null. An empty cell gives nothing.
const syntax::Expr* given_value(const syntax::Declaration* line, const std::string& field);

}  // namespace muster
