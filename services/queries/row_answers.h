#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "services/formats/output_format.h"
#include "services/queries/query.h"
#include "services/queries/row_splitter.h"

namespace muster {

struct RowRequest {
  std::string query;
  /// What messages call the input.
  std::string input_name;
  /// The seed, and the number of the first row.
  GameId first;
  Engine engine = Engine::Auto;
  /// Text means the form of the input.
  OutputFormat format = OutputFormat::AsText;
};

/// The column in which a row says why it has no answer.
inline constexpr std::string_view kProblemColumn = "problem";

/// The first line of the input does not suit the query.
class BadHeader : public Mistake {
 public:
  BadHeader(Mistake why, uint64_t at_line) : Mistake(std::move(why)), line(at_line) {}

  uint64_t line;
};

/// Answers a query for each row of CSV, Markdown or JSON Lines, as the text arrives.
class RowAnswers {
 public:
  struct Problem {
    uint64_t line;
    uint64_t row;
    std::string message;
  };
  struct Block {
    std::string text;
    std::vector<Problem> problems;
  };

  RowAnswers(SharedRules rules, RowRequest request);
  RowAnswers(const RowAnswers&) = delete;
  RowAnswers& operator=(const RowAnswers&) = delete;
  ~RowAnswers();

  /// For the rows that this text completes. No text is the end. Throws `Mistake`, with no position.
  Block take(std::string_view text);

 private:
  class Evaluation;

  SharedRules rules_;
  RowRequest request_;
  RowSplitter splitter_;
  std::unique_ptr<Evaluation> evaluation_;
};

}  // namespace muster
