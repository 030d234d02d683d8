#pragma once

#include <string>
#include <vector>

#include "compiler/check/type.h"
#include "compiler/lower/model/memo.h"

namespace muster {

struct Model;

/// Types as they are written, with their meanings.
class Types {
 public:
  explicit Types(Model& model) : model_(model) {}

  Type resolve(const syntax::Type& type);
  /// The type for something that is declared only by its first value.
  Type declared_like(const Type& type, Span span) const;
  std::vector<Type> of_parameters(const syntax::Declaration& event);

 private:
  Type resolve_named(const syntax::Name& name);

  Model& model_;
  Memo<Type> aliases_;
};

/// Throws `Mistake` if one is there twice.
std::vector<std::string> distinct_words(const std::vector<syntax::Name>& names);

}  // namespace muster
