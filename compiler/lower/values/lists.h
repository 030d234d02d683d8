// A list is never stored: it is code that visits its members, which is written out wherever the
// list is used.
#pragma once

#include <functional>
#include <optional>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

struct List {
  /// Takes a member, and how many times it is in the list. Only a pile has one more than once.
  using Visit = std::function<void(const Typed& member, ir::Value copies)>;

  Type member;
  /// The most members that it can have.
  int64_t most = 0;
  /// If the members can be picked from: they lie in 0 to `domain` - 1, each visited at most once.
  int32_t domain = 0;
  std::function<void(const Visit&)> visit_each;
  /// What the author calls a member.
  syntax::Name name;
};

class ListForValue : public Mistake {
 public:
  explicit ListForValue(Span span)
      : Mistake(Code::WrongType, span,
                "This is a list, where one value is needed. Go through it with 'for', or use "
                "'count', 'any', 'first' or 'random'.") {}
};

List lower_list(Emitter& emitter, const syntax::Expr& expr);
/// Applies the name, the `where` and the `with highest` of a selection.
List selected(Emitter& emitter, List list, const syntax::Expr& selection);
/// Every value of a type that has a fixed number of them.
List all_values(Emitter& emitter, const Type& type, int32_t count);
/// Those members for which `keep` gives 1.
List filtered(Emitter& emitter, List list, std::function<ir::Value(const Typed&)> keep);
/// The scope in which a condition or a value is worked out for one member.
Scope scope_for(const Scope& outer, const List& list, const Typed& member);

}  // namespace muster
