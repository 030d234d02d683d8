#include "compiler/syntax/parse_run.h"

#include <exception>
#include <memory>

#include "compiler/syntax/lookahead.h"

namespace muster::syntax {
namespace {

std::vector<std::unique_ptr<antlr4::Token>> antlr_tokens(const Tokens& tokens) {
  std::vector<std::unique_ptr<antlr4::Token>> converted;
  converted.reserve(tokens.size() + 1);
  for (const Token& token : tokens) {
    converted.push_back(std::make_unique<antlr4::CommonToken>(token.type, " "));
  }
  converted.push_back(std::make_unique<antlr4::CommonToken>(antlr4::Token::EOF, " "));
  return converted;
}

/// Stops at the first error, and remembers where it was.
class StopAtError final : public antlr4::DefaultErrorStrategy {
 public:
  struct Stop : std::exception {
    explicit Stop(size_t index) : token(index) {}
    size_t token;
  };

  void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& error) override {
    throw Stop(error.getOffendingToken()->getTokenIndex());
  }
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw Stop(parser->getCurrentToken()->getTokenIndex());
  }
  void sync(antlr4::Parser* /*parser*/) override {}
};

}  // namespace

ParseRun::ParseRun(const Tokens& tokens, Goal goal, Prediction prediction)
    : source_(antlr_tokens(tokens)), stream_(&source_), parser_(&stream_) {
  using antlr4::atn::PredictionMode;
  if (prediction == Prediction::ShortLookahead) use_short_lookahead(parser_, tokens);
  parser_.removeErrorListeners();
  parser_.setErrorHandler(std::make_shared<StopAtError>());
  // The quick mode is right whenever it succeeds. Only the full one can be trusted to fail.
  for (const PredictionMode mode : {PredictionMode::SLL, PredictionMode::LL}) {
    parser_.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(mode);
    try {
      if (goal == Goal::Declaration) tree_ = parser_.wholeDeclaration();
      if (goal == Goal::Expression) tree_ = parser_.wholeExpression();
      if (goal == Goal::Policy) tree_ = parser_.wholePolicy();
      return;
    } catch (const StopAtError::Stop& stop) {
      stuck_at_ = std::max(stuck_at_, stop.token);
      parser_.reset();
    }
  }
}

}  // namespace muster::syntax
