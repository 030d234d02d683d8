#include "compiler/syntax/lookahead.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

namespace muster::syntax {
namespace {

using antlr4::atn::ATNState;
using antlr4::atn::ParserATNSimulator;
using antlr4::atn::RuleTransition;

constexpr ssize_t kMostTokens = 16;
/// Where the grammar is ambiguous, the ways through it multiply.
constexpr int kMostSteps = 20'000;

/// What can happen from a state of the grammar, within its rule, given the next token.
struct Prospect {
  bool is_known = false;
  bool takes_token = false;
  bool can_end = false;
};

/// The states to go on from when rules end, innermost first, and after them the parser's own.
struct Returns {
  const ATNState* state;
  const Returns* outer;
};

class ShortLookahead final : public ParserATNSimulator {
 public:
  ShortLookahead(antlr4::Parser& owner, ParserATNSimulator& usual)
      : ParserATNSimulator(&owner, usual.atn, usual.decisionToDFA, usual.getSharedContextCache()) {}

  size_t adaptivePredict(antlr4::TokenStream* input, size_t decision,
                         antlr4::ParserRuleContext* context) override {
    const auto& ways = atn.decisionToState[decision]->transitions;
    std::vector<size_t> open(ways.size());
    std::iota(open.begin(), open.end(), 0);
    ahead_.clear();
    steps_ = 0;
    for (ssize_t reach = 1; open.size() > 1 && reach <= kMostTokens; reach *= 2) {
      while (std::ssize(ahead_) < reach) ahead_.push_back(input->LA(std::ssize(ahead_) + 1));
      std::erase_if(open,
                    [&](size_t way) { return !fits(*ways[way]->target, 0, nullptr, context); });
    }
    return open.size() == 1 ? open.front() + 1
                            : ParserATNSimulator::adaptivePredict(input, decision, context);
  }

 private:
  bool is_end_of_rule(const ATNState& state) const {
    return atn.ruleToStopState[state.ruleIndex] == &state;
  }

  const RuleTransition* call_at(const ATNState& state) const {
    const auto& way = *state.transitions.front();
    return atn.ruleToStartState[way.target->ruleIndex] == way.target
               ? dynamic_cast<const RuleTransition*>(&way)
               : nullptr;
  }

  Prospect prospect(const ATNState& state, size_t token) const {
    const size_t columns = atn.maxTokenType + 2;
    static std::vector<Prospect> known(atn.states.size() * columns);
    // The end of the input is the largest size_t, and so has column 0.
    Prospect& found = known[(state.stateNumber * columns) + (token + 1)];
    if (found.is_known) return found;
    if (is_end_of_rule(state)) return found = {true, false, true};
    if (const RuleTransition* call = call_at(state)) {
      const Prospect inside = prospect(*call->target, token);
      const Prospect after = inside.can_end ? prospect(*call->followState, token) : Prospect{};
      return found = {true, inside.takes_token || after.takes_token, after.can_end};
    }
    for (const auto& way : state.transitions) {
      const Prospect next = way->isEpsilon()
                                ? prospect(*way->target, token)
                                : Prospect{true, way->matches(token, 1, atn.maxTokenType)};
      found = {true, found.takes_token || next.takes_token, found.can_end || next.can_end};
    }
    return found;
  }

  /// Whether the tokens ahead, from one of them on, can follow the state. In doubt, they can.
  bool fits(const ATNState& state, size_t at, const Returns* returns,
            const antlr4::ParserRuleContext* context) {
    if (at == ahead_.size() || ++steps_ > kMostSteps) return true;
    const Prospect here = prospect(state, ahead_[at]);
    if (here.takes_token)
      return at + 1 == ahead_.size() || fits_inside(state, at, returns, context);
    if (!here.can_end) return false;
    if (returns != nullptr) return fits(*returns->state, at, returns->outer, context);
    if (context->parent == nullptr) return ahead_[at] == antlr4::Token::EOF;
    return fits(*call_at(*atn.states[context->invokingState])->followState, at, nullptr,
                dynamic_cast<const antlr4::ParserRuleContext*>(context->parent));
  }

  bool fits_inside(const ATNState& state, size_t at, const Returns* returns,
                   const antlr4::ParserRuleContext* context) {
    if (const RuleTransition* call = call_at(state)) {
      const Returns inner{call->followState, returns};
      return fits(*call->target, at, &inner, context);
    }
    return std::ranges::any_of(state.transitions, [&](const auto& way) {
      return way->isEpsilon() ? fits(*way->target, at, returns, context)
                              : way->matches(ahead_[at], 1, atn.maxTokenType) &&
                                    fits(*way->target, at + 1, returns, context);
    });
  }

  std::vector<size_t> ahead_;
  int steps_ = 0;
};

}  // namespace

void use_short_lookahead(antlr4::Parser& parser) {
  // The parser owns its interpreter, through a plain pointer.
  parser.setInterpreter(
      std::make_unique<ShortLookahead>(parser, *parser.getInterpreter<ParserATNSimulator>())
          .release());
}

}  // namespace muster::syntax
