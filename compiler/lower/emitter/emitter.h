#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/lower/emitter/reveals.h"
#include "compiler/lower/emitter/scope.h"
#include "compiler/syntax/forms.h"
#include "runtime/ir/builder.h"

namespace muster {

class Steps;

/// What a function is for, which decides what it may do.
enum class Purpose : uint8_t {
  /// It may not look at the game.
  Constant,
  /// It may look, but not roll, draw or change anything.
  Observation,
  Rule,
  /// It stands in for the players: it may roll, set facts and report events.
  Assumption,
};

/// A message for `Emitter::say`, put together from words and values.
class Saying {
 public:
  explicit Saying(const Vocabulary& vocabulary) : vocabulary_(&vocabulary) {}

  Saying& operator<<(std::string_view words);
  Saying& operator<<(const Typed& value) {
    return add(value.value, vocabulary_->format_of(value.type));
  }
  Saying& add(ir::Value value, int32_t format);

  std::vector<ir::Message::Part> parts{{}};
  std::vector<ir::Value> values;

 private:
  const Vocabulary* vocabulary_;
};

/// One function in the making, with the names and the secrets in force where it has got to.
class Emitter {
 public:
  Emitter(Model& owner, std::string name, Purpose use);

  Typed literal(const Constant& constant) { return {constant.type, ir.constant(constant.value)}; }
  Typed parameter(int32_t number, const Type& type) {
    return {type, ir.parameter(number, type.storage())};
  }
  ir::Value turn();
  /// The author's own name in force, with a note of what it means, or null.
  const Binding* find_binding(const syntax::Name& name) const;
  /// The value of a one-slot variable.
  ir::Value load(int32_t variable) { return ir.load(variable, ir.constant(0)); }
  void store(int32_t variable, ir::Value value) { ir.store(variable, ir.constant(0), value); }

  /// A value that the code around it has shown not to be none.
  ir::Value surely(ir::Value value);
  /// The value, with a fault at `span` if it is outside the range. The fault shows the value
  /// between the two texts if there is a format.
  ir::Value check(ir::Value value, ir::Range allowed, Span span, std::string before,
                  int32_t format = ir::kNoId, std::string after = "");
  /// A fault that shows `shown`, if the condition holds.
  void fail_if(ir::Value condition, ir::Value shown, Span span, std::string before,
               int32_t format = ir::kNoId, std::string after = "");
  /// For a `Purpose::Constant`, which turns a fault into an error.
  int32_t demand_known(ir::Value value, Span span) const;

  /// These throw `Mistake` if the purpose forbids it. `doing` is like "roll dice".
  void demand_game(Span span, std::string_view name) const;
  void demand_chance(Span span, std::string_view doing) const;
  void demand_rule(Span span, std::string_view doing) const;

  /// Runs code that opens blocks, and then forgets the values that the secrets held inside them.
  [[gnu::always_inline]] void enclosing(const auto& body) {
    const size_t first_secret = secrets.size();
    const int32_t first_value = ir.function().size();
    body();
    forget_enclosed(first_secret, first_value);
  }
  [[gnu::always_inline]] ir::Value guarded(ir::Value condition, const auto& compute) {
    const size_t first_secret = secrets.size();
    const int32_t first_value = ir.function().size();
    const ir::Value result = ir.guarded(condition, compute);
    if (ir.known(condition) != 1) forget_enclosed(first_secret, first_value);
    return result;
  }

  /// Whether the code from that instruction on rolls, draws or puts a choice.
  bool has_chance_from(int32_t first) const;

  /// Runs `body` for as long as the loop in hand has not been left, if there is one.
  [[gnu::always_inline]] void unless_left(const auto& body) {
    const auto block = scope.loop ? ir.open_when(ir.get(scope.loop->going)) : ir::Builder::Block{};
    body();
    ir.close(block);
  }

  /// What `work` gives, or nothing, with none of its code left, if it throws a `Refusal`.
  template <class Refusal>
  std::optional<Typed> unless_refused(const auto& work) {
    const ir::Builder::Mark start = ir.mark();
    const size_t secrets_before = secrets.size();
    try {
      return work();
    } catch (const Refusal&) {
      ir.go_back(start);
      secrets.resize(secrets_before);
      return std::nullopt;
    }
  }

  /// The function, with its results and without dead code.
  ir::Function finish(std::vector<ir::Value> results);

  Saying saying() const { return Saying(model.vocabulary); }
  /// Starts with the actor's name, if there is one.
  Saying account() const;
  void say(ir::Message::Channel channel, ir::Value audience, const Saying& message, Span span);
  /// Adds to the account of the game, for whoever knows all that it depends on.
  void explain(const Saying& message, Span span);
  /// Comes before a roll or a draw, so that players can be asked for it and a saved game can name
  /// it.
  void announce_chance(ir::Value audience, Span span);

  Model& model;
  ir::Builder ir;
  Purpose purpose;
  /// Why chance is not allowed here, such as "A measure".
  std::string observer = "This";
  ir::Stream stream = ir::Stream::Rules;
  /// The turns on which the function can run. The set-up is turn 0.
  ir::Range turns;
  Scope scope;
  /// What the statement in hand has read, with what the conditions around it read.
  std::vector<Secret> secrets;
  Reveals reveals;
  /// The definitions that are being written out, for catching one that uses itself.
  std::vector<const syntax::Declaration*> expanding;

  /// Only for a query that takes an entity's fields in its place: the value of such a field.
  std::function<std::optional<Typed>(const Field&, ir::Value entity)> supplied_field;

  /// Only for a question from outside the rules: what it makes of an expression, if that is more
  /// than a rule could say.
  std::function<std::optional<Typed>(Emitter&, const syntax::Expr&, const Type* hint)> lower_first;

  /// The name of the rule or the query that is being written.
  std::string rule;
  bool is_query = false;
  /// Whether it is inside a loop that nothing stops early.
  bool is_in_full_loop = false;
  /// Only for rules: the steps, and the one that the rule is in, if it is in one.
  Steps* steps = nullptr;
  int32_t step = ir::kNoId;

 private:
  void forget_enclosed(size_t first_secret, int32_t first_value);
};

}  // namespace muster
