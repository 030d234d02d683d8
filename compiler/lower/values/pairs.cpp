#include "compiler/lower/values/pairs.h"

#include <algorithm>

#include "compiler/lower/values/kept_lists.h"

namespace muster {
namespace {

KeptList side_of_pairs(Emitter& emitter, const syntax::Expr& selection) {
  const auto& parts = selection.parts<form::Selection>();
  const Binding* named = parts.condition || parts.ranking || parts.order
                             ? nullptr
                             : find_kept_list(emitter, parts.list);
  const List list = lower_list(emitter, selection);
  // A second copy would only give the solver more to remember.
  if (named != nullptr && named->list && named->list->size) return *named->list;
  return keep_in_order(emitter, list, selection.span);
}

}  // namespace

Pairs::Pairs(Emitter& emitter, const form::Loop& loop)
    : emitter_(&emitter),
      firsts_(side_of_pairs(emitter, loop.list)),
      seconds_(side_of_pairs(emitter, loop.partners)) {
  if (loop.list.name.text == loop.partners.name.text) {
    throw Mistake(Code::Ambiguous, loop.partners.name.span,
                  "The two of a pair need different names.");
  }
}

List Pairs::places() const {
  Emitter& emitter = *emitter_;
  List list{Type::number(), std::min(firsts_.most, seconds_.most)};
  list.visit_each = [&emitter,
                     count = emitter.ir.apply(ir::Op::Minimum, {firsts_.size, seconds_.size})](
                        const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    emitter.enclosing([&] {
      ir.repeat(count, [&](ir::Value place) { visit({Type::number(), place}, ir.constant(1)); });
    });
  };
  return list;
}

std::pair<Typed, Typed> Pairs::at(ir::Value place) const {
  Typed first = member_at(*emitter_, firsts_, place);
  return {std::move(first), member_at(*emitter_, seconds_, place)};
}

}  // namespace muster
