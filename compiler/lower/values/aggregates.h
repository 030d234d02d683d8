// What can be worked out from a list.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "compiler/lower/values/lists.h"

namespace muster {

using MemberValue = std::function<Typed(const Typed& member)>;

ir::Value any_of(Emitter& emitter, const List& list);
Typed count_of(Emitter& emitter, const List& list, Span span);
Typed total_of(Emitter& emitter, const List& list, const MemberValue& value, Span span);
/// It passes over members whose value is none, and is none if no others are left.
Typed extreme_of(Emitter& emitter, const List& list, const MemberValue& value, bool highest,
                 Span span);
/// Throws `Mistake` unless values of the type have an order.
void demand_rank(const Emitter& emitter, const Type& type, Span span);
Typed lower_aggregate(Emitter& emitter, const syntax::Expr& expr);
/// The member that a `Pick` takes, or none if there are none.
Typed pick(Emitter& emitter, const List& list, const syntax::Expr& how);
Typed first_of(Emitter& emitter, const List& list);

/// A variable with a slot for each value of a list's domain. Its user leaves it all zeros.
int32_t add_marks(Emitter& emitter, const List& list, const std::string& name, Span span);
void clear_marks(Emitter& emitter, const List& list, int32_t marks);

}  // namespace muster
