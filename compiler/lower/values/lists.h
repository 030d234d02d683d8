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
  /// Whether its members come in an order of its own.
  bool is_reordered = false;
  /// Whether a member can be in it more than once.
  bool has_copies = false;
};

/// Something that is sound stands where one value is needed.
class NotOneValue : public Mistake {
 public:
  explicit NotOneValue(Mistake why) : Mistake(std::move(why)) {}
};

/// It says what to write to get a value of the wanted type, if there is one.
NotOneValue list_for_value(const Emitter& emitter, Span list, const Type* wanted);

/// Throws `Mistake` with advice at a phrase such as `highest of`, which is spelt as `Unit of` is.
void demand_kind_before_of(Model& model, const syntax::Expr& owned);

List lower_list(Emitter& emitter, const syntax::Expr& expr);
/// A throw is a list of its faces, a pile of its cards, and anything else of itself unless it is
/// none.
List list_of_value(Emitter& emitter, const Typed& value, Span span);

/// Applies the name, the `where`, the `with highest` and the order of a selection.
List selected(Emitter& emitter, List list, const syntax::Expr& selection);
/// Every value of a type that has a fixed number of them.
List all_values(Emitter& emitter, const Type& type, int32_t count);
/// Those members for which `keep` gives 1.
List filtered(Emitter& emitter, List list, std::function<ir::Value(const Typed&)> keep);
/// The scope in which a condition or a value is worked out for one member.
Scope scope_for(const Scope& outer, const List& list, const Typed& member);

}  // namespace muster
