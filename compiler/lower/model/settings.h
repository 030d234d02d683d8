#pragma once

#include <cstdint>
#include <set>

#include "compiler/check/type.h"
#include "compiler/lower/model/memo.h"

namespace muster {

struct Model;

class Settings {
 public:
  explicit Settings(Model& model) : model_(model) {}

  const Constant& value(const syntax::Declaration& declaration);

  /// Those that some value has read, and how often any was.
  std::set<const syntax::Declaration*> used;
  int64_t reads = 0;

 private:
  Model& model_;
  Memo<Constant> values_;
};

}  // namespace muster
