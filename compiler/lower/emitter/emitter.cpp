#include "compiler/lower/emitter/emitter.h"

#include <algorithm>
#include <limits>
#include <span>

#include "compiler/lower/emitter/secrets.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/dead_code.h"

namespace muster {

using ir::Op;
using ir::Value;

Saying& Saying::operator<<(std::string_view words) {
  parts.back().text += words;
  return *this;
}

Saying& Saying::add(Value value, int32_t format) {
  parts.back().format = format;
  parts.emplace_back();
  values.push_back(value);
  return *this;
}

Emitter::Emitter(Model& owner, std::string name, Purpose use)
    : model(owner),
      ir(owner.program, std::move(name), &owner.effort.budget),
      purpose(use),
      turns{0, owner.program.turns} {}

Value Emitter::turn() { return ir.turn(turns); }

const Binding* Emitter::find_binding(const syntax::Name& name) const {
  const Binding* binding = scope.find(name.text);
  if (binding != nullptr) model.references.note(name.span, binding->declared);
  return binding;
}

Value Emitter::surely(Value value) {
  const ir::Range range = ir.range(value);
  if (range.only_none()) return ir.constant(0);
  return range.optional ? ir.apply(Op::Maximum, {value, ir.constant(range.low)}) : value;
}

Value Emitter::check(Value value, ir::Range allowed, Span span, std::string before, int32_t format,
                     std::string after) {
  if (allowed.contains(ir.range(value))) return value;
  model.effort.budget.spend_on_values(256 + std::ssize(before) + std::ssize(after), span);
  ir.at(span);
  return ir.emit({.op = Op::Check,
                  .operands = {value},
                  .subject = model.storage.fault(std::move(before), format, std::move(after)),
                  .stream = stream,
                  .range = allowed});
}

void Emitter::fail_if(Value condition, Value shown, Span span, std::string before, int32_t format,
                      std::string after) {
  if (ir.known(condition) == 0) return;
  const ir::Range nothing_allowed = ir::Range::exactly(std::numeric_limits<int32_t>::max());
  ir.when(condition, [&] {
    check(shown, nothing_allowed, span, std::move(before), format, std::move(after));
  });
}

int32_t Emitter::demand_known(Value value, Span span) const {
  for (const ir::Instruction& instruction : ir.function().code) {
    if (ir::opens_block(instruction.op)) break;
    const auto failed =
        instruction.op == Op::Check ? ir.known(instruction.operands[0]) : std::nullopt;
    if (failed) {
      throw Mistake(
          Code::BadValue, instruction.span, "{}",
          ir::describe(model.program, model.program.faults[instruction.subject], {&*failed, 1}));
    }
  }
  if (const auto known = ir.known(value)) return *known;
  throw Mistake(Code::OutOfPlace, span,
                "This has to be a fixed value, which cannot be worked out from a list.");
}

void Emitter::demand_game(Span span, std::string_view name) const {
  if (purpose == Purpose::Constant) {
    throw Mistake(Code::OutOfPlace, span,
                  "This value is needed before play, but '{}' changes during it.", name);
  }
}

void Emitter::demand_chance(Span span, std::string_view doing) const {
  if (purpose == Purpose::Constant) {
    throw Mistake(Code::OutOfPlace, span,
                  "This value is needed before play, so it cannot {}. A rule in setup can.", doing);
  }
  if (purpose == Purpose::Observation) {
    throw Mistake(Code::OutOfPlace, span, "{} only looks at the game, so it cannot {}.", observer,
                  doing);
  }
}

void Emitter::demand_rule(Span span, std::string_view doing) const {
  demand_chance(span, doing);
  if (purpose == Purpose::Assumption) {
    throw Mistake(Code::OutOfPlace, span,
                  "An assumption can set facts and report events, but it cannot {}.", doing);
  }
}

void Emitter::forget_enclosed(size_t first_secret, int32_t first_value) {
  // Code that was thrown away has read nothing.
  if (ir.function().size() == first_value) secrets.resize(first_secret);
  for (size_t at = first_secret; at < secrets.size(); ++at) {
    if (secrets[at].entity.index >= first_value) secrets[at].entity = {};
    if (secrets[at].knower.index >= first_value) secrets[at].knower = {};
  }
}

bool Emitter::has_chance_from(int32_t first) const {
  return std::ranges::any_of(
      std::span(ir.function().code).subspan(first), [](const ir::Instruction& each) {
        return each.op == Op::Roll || each.op == Op::Draw || each.op == Op::Choose;
      });
}

ir::Function Emitter::finish(std::vector<Value> results) {
  ir::Function function = ir.finish_with(std::move(results));
  ir::remove_dead_code(function);
  return function;
}

Saying Emitter::account() const {
  Saying start = saying();
  if (scope.actor) start << *scope.actor << ": ";
  return start;
}

void Emitter::say(ir::Message::Channel channel, Value audience, const Saying& message, Span span) {
  for (const ir::Message::Part& part : message.parts)
    model.effort.budget.spend_on_values(32 + std::ssize(part.text), span);
  std::vector<Value> operands{audience};
  operands.insert(operands.end(), message.values.begin(), message.values.end());
  ir.at(span);
  ir.emit({.op = Op::Say,
           .operands = operands,
           .subject = ir::append(model.program.messages, {channel, message.parts}),
           .stream = stream});
}

void Emitter::explain(const Saying& message, Span span) {
  say(ir::Message::Channel::Explained, who_knows(*this), message, span);
}

void Emitter::announce_chance(Value audience, Span span) {
  if (stream != ir::Stream::Rules) return;
  const bool is_table = !expanding.empty() && expanding.back()->as<syntax::Table>() != nullptr;
  Saying purpose_of_it = saying() << (is_table ? expanding.back()->name.text : rule);
  if (scope.actor) purpose_of_it << *scope.actor;
  say(ir::Message::Channel::Asked, audience, purpose_of_it, span);
  note_chance(*this);
}

}  // namespace muster
