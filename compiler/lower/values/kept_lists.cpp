#include "compiler/lower/values/kept_lists.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/list_parts.h"

namespace muster {

using ir::Op;
using ir::Value;

int32_t add_notes(Emitter& emitter, int32_t slots, Span span) {
  emitter.model.effort.budget.spend_on_values(slots, span);
  const int32_t notes = emitter.model.storage.add_variable(
      {.name = fmt::format("notes {}", emitter.model.program.variables.size()),
       .role = ir::Variable::Role::Scratch,
       .range = ir::Range::exactly(ir::kNone),
       .initial = std::vector<int32_t>(slots, ir::kNone)},
      span);
  ir::Builder& ir = emitter.ir;
  ir.repeat(ir.constant(slots),
            [&](Value place) { ir.store(notes, place, ir.constant(ir::kNone)); });
  return notes;
}

void note_down(Emitter& emitter, int32_t variable, Value place, Value value) {
  ir::Range& held = emitter.model.program.variables[variable].range;
  held = held.joined(emitter.ir.range(value));
  emitter.ir.store(variable, place, value);
}

KeptList keep_copies(Emitter& emitter, const List& list, Span span) {
  KeptList kept{list.member, list.most, list.domain, add_marks(emitter, list, "members", span)};
  clear_marks(emitter, list, kept.variable);
  list.visit_each([&](const Typed& member, Value copies) {
    note_down(emitter, kept.variable, member.value, copies);
  });
  return kept;
}

KeptList keep(Emitter& emitter, const List& list, Span span) {
  if (list.domain > 0 && !list.is_reordered && !list.member.is_quantity())
    return keep_copies(emitter, list, span);
  return keep_in_order(emitter, list, span);
}

KeptList keep_in_order(Emitter& emitter, const List& list, Span span) {
  ir::Builder& ir = emitter.ir;
  const auto slots = static_cast<int32_t>(std::clamp<int64_t>(list.most, 1, limits::kSlots + 1));
  // Each copy gets a place of its own, and a pick needs a member to come only once.
  KeptList kept{list.member, list.most, list.has_copies ? 0 : list.domain,
                add_notes(emitter, slots, span)};
  const Value size = ir.local(0, ir::Range{0, slots});
  list.visit_each([&](const Typed& member, Value copies) {
    ir.repeat(copies, [&](Value) {
      const Value place = ir.apply(Op::Minimum, {ir.get(size), ir.constant(slots - 1)});
      note_down(emitter, kept.variable, place, member.value);
      ir.set(size, ir.apply(Op::Add, {place, ir.constant(1)}));
    });
  });
  kept.size = ir.get(size);
  kept.fewest = list.fewest;
  kept.die = list.die;
  return kept;
}

List filled_places(Emitter& emitter, const KeptList& kept) {
  ir::Builder& ir = emitter.ir;
  const int32_t slots = emitter.model.program.variables[kept.variable].size();
  return filtered(emitter, all_values(emitter, kept.size ? Type::number() : kept.member, slots),
                  [&ir, kept](const Typed& place) {
                    return kept.size ? ir.apply(Op::Less, {place.value, kept.size})
                                     : ir.negate(ir.equals(ir.load(kept.variable, place.value), 0));
                  });
}

Typed member_at(Emitter& emitter, const KeptList& kept, Value place) {
  return {kept.member, kept.size ? emitter.surely(emitter.ir.load(kept.variable, place)) : place};
}

Value copies_at(Emitter& emitter, const KeptList& kept, Value place) {
  const bool has_copies =
      !kept.size && emitter.model.program.variables[kept.variable].range.high > 1;
  return has_copies ? emitter.ir.load(kept.variable, place) : emitter.ir.constant(1);
}

List members_of(Emitter& emitter, const KeptList& kept) {
  List list{
      .member = kept.member,
      .most = kept.most,
      .domain = kept.domain,
      .is_reordered = static_cast<bool>(kept.size),
      .has_copies = !kept.size && emitter.model.program.variables[kept.variable].range.high > 1,
      .fewest = kept.fewest,
      .die = kept.die};
  if (kept.size) {
    const ir::Range noted = emitter.model.program.variables[kept.variable].range;
    list.values = noted.only_none() ? ir::Range() : ir::Range{noted.low, noted.high};
  }
  list.visit_each = [&emitter, kept](const List::Visit& visit) {
    filled_places(emitter, kept).visit_each([&](const Typed& place, Value) {
      const Typed member = member_at(emitter, kept, place.value);
      visit(member, copies_at(emitter, kept, place.value));
    });
  };
  return list;
}

List members_of(Emitter& emitter, const Binding& binding) {
  if (!binding.list) throw ir::InternalError("this name has no list");
  note_binding(emitter, binding);
  return members_of(emitter, *binding.list);
}

const Binding* find_kept_list(const Emitter& emitter, const syntax::Expr& expr) {
  const Binding* binding = expr.is<form::Word>() ? emitter.find_binding(expr.name) : nullptr;
  return binding != nullptr && binding->list ? binding : nullptr;
}

Typed kept_part(Emitter& emitter, const Binding& binding, const syntax::Name& part) {
  if (is_part_of_list(part)) return list_part(emitter, members_of(emitter, binding), part);
  throw Mistake(Code::UnknownName, part.span,
                "'{0}' is a list, which has first, second, third, highest and lowest but no '{1}'. "
                "To reach others, write 'die 4 of {0}' or 'for name in {0}'.",
                binding.name, part.text);
}

}  // namespace muster
