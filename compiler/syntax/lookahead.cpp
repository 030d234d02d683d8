#include "compiler/syntax/lookahead.h"

#include <MusterLexer.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "compiler/syntax/effort.h"

namespace muster::syntax {
namespace {

using antlr4::atn::ATNState;
using antlr4::atn::ParserATNSimulator;
using antlr4::atn::RuleTransition;
using Lexer = muster_grammar::MusterLexer;

constexpr ssize_t kMostTokens = 16;
/// Where the grammar is ambiguous, the ways through it multiply.
constexpr int kMostSteps = 20'000;
/// What these cost, in steps of the short lookahead.
constexpr int kStepsInDecision = 100;
constexpr int kStepsInClosure = 100;
/// ANTLR recurses through every rule that is open, which can take more stack than a browser has.
constexpr int kDeepestClosure = 150;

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
  ShortLookahead(antlr4::Parser& owner, ParserATNSimulator& usual, const Tokens& tokens)
      : ParserATNSimulator(&owner, usual.atn, usual.decisionToDFA, usual.getSharedContextCache()),
        tokens_(&tokens) {}

  size_t adaptivePredict(antlr4::TokenStream* input, size_t decision,
                         antlr4::ParserRuleContext* context) override {
    const auto& ways = atn.decisionToState[decision]->transitions;
    std::vector<size_t> open(ways.size());
    std::iota(open.begin(), open.end(), 0);
    ahead_.clear();
    unseen_ = input->index();
    steps_ = 0;
    closures_open_ = 0;
    put_off_.clear();
    for (ssize_t reach = 1; open.size() > 1 && reach <= kMostTokens; reach *= 2) {
      while (std::ssize(ahead_) < reach) look_further();
      std::erase_if(open,
                    [&](size_t way) { return !fits(ways[way]->target, 0, nullptr, context); });
    }
    spend(steps_ + kStepsInDecision);
    if (open.size() == 1) return open.front() + 1;
    const size_t way = ParserATNSimulator::adaptivePredict(input, decision, context);
    spend(0);
    return way;
  }

 private:
  /// ANTLR's prediction does its work here, and some nests of ambiguous words would take it hours.
  void closure_(const std::shared_ptr<antlr4::atn::ATNConfig>& config,
                antlr4::atn::ATNConfigSet* configs, antlr4::atn::ATNConfig::Set& busy,
                bool collects_predicates, bool in_full_context, int depth,
                bool ends_freely) override {
    if (!in_full_context) {
      spend(kStepsInClosure);
    } else if (!ParsingEffort::afford(3 * kStepsInClosure)) {
      // Throwing here would leak ANTLR's sets. It caches nothing in this mode, so it can be left to
      // find no way on, and the next call of `spend` throws.
      return;
    }
    if (closures_open_ == kDeepestClosure) {
      put_off_.push_back({config, collects_predicates, depth});
      return;
    }
    ++closures_open_;
    ParserATNSimulator::closure_(config, configs, busy, collects_predicates, in_full_context, depth,
                                 ends_freely);
    // A closure is a set, so it comes to the same in any order.
    while (closures_open_ == 1 && !put_off_.empty()) {
      const PutOff next = std::move(put_off_.back());
      put_off_.pop_back();
      ParserATNSimulator::closure_(next.config, configs, busy, next.collects_predicates,
                                   in_full_context, next.depth, ends_freely);
    }
    --closures_open_;
  }

  struct PutOff {
    std::shared_ptr<antlr4::atn::ATNConfig> config;
    bool collects_predicates;
    int depth;
  };

  void spend(int64_t steps) const {
    const size_t at = std::min(parser->getTokenStream()->index(), tokens_->size() - 1);
    ParsingEffort::spend(steps, tokens_->empty() ? Span() : (*tokens_)[at].span);
  }

  struct Ahead {
    size_t token;
    /// It opens round brackets with others inside, and stands for all up to where they close.
    bool is_group = false;
  };

  /// Going into nested brackets would take time that doubles with each pair.
  void look_further() {
    const auto type_at = [&](size_t at) {
      return at < tokens_->size() ? (*tokens_)[at].type : antlr4::Token::EOF;
    };
    const size_t token = type_at(unseen_++);
    size_t end = unseen_;
    bool is_group = false;
    for (int depth = token == Lexer::OPEN_BRACKET ? 1 : 0; depth > 0;) {
      const size_t inner = type_at(end++);
      is_group |= inner == Lexer::OPEN_BRACKET;
      depth += inner == Lexer::OPEN_BRACKET ? 1 : 0;
      depth -= inner == Lexer::CLOSE_BRACKET || inner == antlr4::Token::EOF ? 1 : 0;
    }
    if (is_group) unseen_ = end;
    ahead_.push_back({token, is_group});
  }

  /// Every rule closes the brackets that it opens, and has no others inside them.
  [[gnu::noinline]] const ATNState& past_closing_bracket(const ATNState& inside) const {
    std::vector reached{&inside};
    for (size_t at = 0;; ++at) {
      const RuleTransition* call = call_at(*reached.at(at));
      for (const auto& way : reached[at]->transitions) {
        if (way->matches(Lexer::CLOSE_BRACKET, 1, atn.maxTokenType)) return *way->target;
        const ATNState* next = call == nullptr ? way->target : call->followState;
        if (std::ranges::count(reached, next) == 0) reached.push_back(next);
      }
    }
  }

  bool is_end_of_rule(const ATNState& state) const {
    return atn.ruleToStopState[state.ruleIndex] == &state;
  }

  const RuleTransition* call_at(const ATNState& state) const {
    const auto& way = *state.transitions.front();
    return atn.ruleToStartState[way.target->ruleIndex] == way.target
               ? static_cast<const RuleTransition*>(&way)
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
  bool fits(const ATNState* state, size_t at, const Returns* returns,
            const antlr4::ParserRuleContext* context) {
    while (at < ahead_.size() && ++steps_ <= kMostSteps) {
      const Prospect here = prospect(*state, ahead_[at].token);
      if (here.takes_token) {
        if (at + 1 == ahead_.size()) return true;
        if (const RuleTransition* call = call_at(*state)) {
          const Returns inner{call->followState, returns};
          return fits(call->target, at, &inner, context);
        }
        if (state->transitions.size() > 1) return fits_any_way(*state, at, returns, context);
        // The only way on is the one that takes the token, or leads to it.
        const auto& way = *state->transitions.front();
        state = way.isEpsilon() ? way.target : past_token(way.target, at++);
      } else if (!here.can_end) {
        return false;
      } else if (returns != nullptr) {
        state = std::exchange(returns, returns->outer)->state;
      } else if (context->parent == nullptr) {
        return ahead_[at].token == antlr4::Token::EOF;
      } else {
        state = call_at(*atn.states[context->invokingState])->followState;
        context = static_cast<const antlr4::ParserRuleContext*>(context->parent);
      }
    }
    return true;
  }

  bool fits_any_way(const ATNState& state, size_t at, const Returns* returns,
                    const antlr4::ParserRuleContext* context) {
    return std::ranges::any_of(state.transitions, [&](const auto& way) {
      if (way->isEpsilon()) return fits(way->target, at, returns, context);
      return way->matches(ahead_[at].token, 1, atn.maxTokenType) &&
             fits(past_token(way->target, at), at + 1, returns, context);
    });
  }

  const ATNState* past_token(const ATNState* next, size_t at) const {
    return ahead_[at].is_group ? &past_closing_bracket(*next) : next;
  }

  const Tokens* tokens_;
  std::vector<Ahead> ahead_;
  size_t unseen_ = 0;
  int steps_ = 0;
  int closures_open_ = 0;
  std::vector<PutOff> put_off_;
};

}  // namespace

void use_short_lookahead(antlr4::Parser& parser, const Tokens& tokens) {
  // The parser owns its interpreter, through a plain pointer.
  parser.setInterpreter(
      std::make_unique<ShortLookahead>(parser, *parser.getInterpreter<ParserATNSimulator>(), tokens)
          .release());
}

}  // namespace muster::syntax
