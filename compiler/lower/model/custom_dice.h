#pragma once

#include <cstdint>
#include <vector>

#include "compiler/check/type.h"
#include "compiler/lower/model/memo.h"

namespace muster {

struct Model;

struct Die {
  Type type;
  std::vector<int32_t> faces;
};

/// The dice that a ruleset declares, with faces of their own.
class CustomDice {
 public:
  explicit CustomDice(Model& model) : model_(model) {}

  const Die& of(const syntax::Declaration& declaration);

 private:
  Model& model_;
  Memo<Die> dice_;
};

}  // namespace muster
