#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "compiler/check/vocabulary.h"

namespace muster {

/// Reads and spells a ruleset's values once it has been compiled. Threads can share it.
class Glossary {
 public:
  explicit Glossary(const Vocabulary& vocabulary);

  /// A value as it is typed in a roster or an option. Throws `Mistake`, which calls it `what`.
  int32_t read(std::string_view text, const Type& type, std::string_view what) const;
  /// Such as "a number from 1 to 4".
  std::string describe(const Type& type) const;
  ir::Format format_of(const Type& type) const;
  /// The type with no more texts in its range than the rules have.
  Type narrowed(Type type) const;
  std::string id_of(int32_t kind, int32_t entity) const { return vocabulary_.id_of(kind, entity); }
  Type entity_type(int32_t kind) const { return vocabulary_.entity_type(kind); }

 private:
  /// Asking a vocabulary about a type can add a format to its program.
  mutable std::mutex mutex_;
  mutable ir::Program names_;
  mutable Vocabulary vocabulary_;
};

}  // namespace muster
