#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <utility>

#include "compiler/check/table.h"
#include "compiler/lower/model/memo.h"
#include "runtime/ir/spread.h"

namespace muster {

struct Model;

class Tables {
 public:
  explicit Tables(Model& model) : model_(model) {}

  int32_t id_of(const syntax::Declaration& declaration);
  const Table& operator[](int32_t id) const { return tables_[id]; }
  /// What checking a table needs, and the chance of each total of its dice if that is simple to
  /// work out. Throws `Mistake`.
  std::pair<TableContext, ir::Spread> context_for(const syntax::Declaration& declaration);
  auto begin() const { return tables_.begin(); }
  auto end() const { return tables_.end(); }

  /// Those that some rule rolls on with other dice or with a modifier.
  std::set<const syntax::Declaration*> modified;

 private:
  Table build(const syntax::Declaration& declaration);

  Model& model_;
  std::deque<Table> tables_;
  Memo<int32_t> ids_;
};

}  // namespace muster
