#include "services/rule_tests/scripted_chance.h"

#include <algorithm>
#include <numeric>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "services/play/throws.h"

namespace muster {

const syntax::Name* ScriptedChance::Script::next(Span wanted_at, std::string_view what) {
  if (used < supply->results.size()) return &supply->results[used++];
  if (supply->thereafter) {
    return supply->thereafter.text == "random" ? nullptr : &supply->thereafter;
  }
  if (supply->results.empty()) return nullptr;
  throw Mistake(Code::FailedTest, supply->results.back().span,
                "The game needs another {} after this one.", what)
      .with_note(wanted_at, "It is wanted here.");
}

std::optional<int32_t> ScriptedChance::supply_throw(const ir::Instruction& roll) {
  const ir::Dice& dice = program().dice[roll.subject];
  const syntax::Name* given =
      roll.stream == ir::Stream::Rules ? rolls_.next(roll.span, "roll of " + dice.name()) : nullptr;
  if (given == nullptr) return std::nullopt;
  if (const auto thrown = read_throw(dice, given->text)) return thrown->number;
  throw Mistake(Code::FailedTest, given->span, "{} cannot roll {}.", dice.name(), given->text)
      .with_note(roll.span, "It is rolled here.");
}

std::optional<int32_t> ScriptedChance::supply_draw(const ir::Instruction& draw,
                                                   std::span<const int32_t> weights) {
  const ir::Variable& variable = program().variables[draw.subject];
  const bool is_lone_candidate = variable.role == ir::Variable::Role::Scratch &&
                                 std::reduce(weights.begin(), weights.end()) == 1;
  const syntax::Name* given = is_lone_candidate || draw.stream == ir::Stream::Events
                                  ? nullptr
                                  : draws_.next(draw.span, "draw");
  if (given == nullptr) return std::nullopt;
  std::vector<std::string> open;
  for (int32_t index = 0; index < std::ssize(weights); ++index) {
    if (weights[index] == 0) continue;
    open.push_back(ir::describe(program(), program().formats[variable.index_format], index));
    if (open.back() == given->text) return index;
  }
  throw Mistake(Code::FailedTest, given->span, "'{}' cannot be drawn at this point, only {}.",
                given->text, listed(open))
      .with_note(draw.span, "The draw is here.");
}

void ScriptedChance::demand_all_used() const {
  for (const Script* script : {&rolls_, &draws_}) {
    if (script->used < script->supply->results.size()) {
      throw Mistake(Code::FailedTest, script->supply->results[script->used].span,
                    "The game never used this.");
    }
  }
}

}  // namespace muster
