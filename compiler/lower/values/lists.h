// A list is never stored: it is code that visits its members, which is written out wherever the
// list is used.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

struct List {
  /// Takes a member, and how many times it is in the list. Only a pile and a list that
  /// `is_bunched` give one more than once.
  using Visit = Callback<void(const Typed& member, ir::Value copies)>;

  /// The code that visits the members. A list holds copies of those that it is made from, so they
  /// share theirs. Otherwise, copying one could take time that doubles with each step.
  class Walk {
   public:
    template <std::invocable<const Visit&> Code>
    Walk& operator=(Code code) {
      code_ = std::make_shared<const Code>(std::move(code));
      call_ = [](const void* held, const Visit& visit) {
        (*static_cast<const Code*>(held))(visit);
      };
      return *this;
    }
    [[gnu::always_inline]] void operator()(const Visit& visit) const { call_(code_.get(), visit); }

   private:
    std::shared_ptr<const void> code_;
    void (*call_)(const void*, const Visit&) = nullptr;
  };

  Type member;
  /// The most members that it can have.
  int64_t most = 0;
  /// If the members can be picked from: they lie in 0 to `domain` - 1, each visited at most once.
  int32_t domain = 0;
  Walk visit_each;
  /// What the author calls a member.
  syntax::Name name;
  /// Whether its members come in an order of its own.
  bool is_reordered = false;
  /// Whether a member can be in it more than once.
  bool has_copies = false;
  /// Whether equal members are visited together, although each is a thing of its own. Whatever can
  /// roll or see a change for each member has to take them `one_by_one`.
  bool is_bunched = false;
  /// It has at least so many members.
  int64_t fewest = 0;
  /// What its members can be, if more is known of that than their type says.
  std::optional<ir::Range> values;
  /// If its members were thrown, the name of one die, such as `d6`.
  std::string die;

  ir::Range member_range() const { return values.value_or(member.storage()); }
};

/// Something that is sound stands where one value is needed.
class NotOneValue : public Mistake {
 public:
  explicit NotOneValue(Mistake why) : Mistake(std::move(why)) {}
};

/// It says what to write to get a value of the wanted type, if there is one.
NotOneValue list_for_value(const Emitter& emitter, Span list, const Type* wanted);

/// Throws `Mistake` with advice at a phrase such as `total of`, which is spelt as `Unit of` is.
void demand_kind_before_of(Model& model, const syntax::Expr& owned);

List lower_list(Emitter& emitter, const syntax::Expr& expr);
/// A throw is a list of its faces, a pile of its cards, and anything else of itself unless it is
/// none.
List list_of_value(Emitter& emitter, const Typed& value, Span span);
/// So many of one die, each thrown as it is visited.
List dice_in_turn(Emitter& emitter, ir::Value count, const syntax::Expr& die);

/// Applies the name, the `where`, the `with highest` and the order of a selection.
List selected(Emitter& emitter, List list, const syntax::Expr& selection);
/// Every value of a type that has a fixed number of them.
List all_values(Emitter& emitter, const Type& type, int32_t count);
/// Those members for which `keep` gives 1.
List filtered(Emitter& emitter, List list, std::function<ir::Value(const Typed&)> keep);
/// Narrows what is known of its size, for code that will visit only so many of its members.
List with_at_most(List list, ir::Range count);
/// The same list, with no members bunched.
List one_by_one(Emitter& emitter, List list);
/// The scope in which a condition or a value is worked out for one member.
Scope scope_for(const Scope& outer, const List& list, const Typed& member);

}  // namespace muster
