#include <fcntl.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/queries/row_answers.h"

namespace muster {
namespace {

/// After this many, bad rows are still marked in the output, and counted.
constexpr uint64_t kMostMessages = 20;

/// A file, or for an empty path or "-" standard input. It throws `Mistake`.
class Input {
 public:
  explicit Input(const std::string& path)
      : name_(path.empty() || path == "-" ? "(standard input)" : path) {
    file_ = path.empty() || path == "-" ? Descriptor::copy_of(STDIN_FILENO)
                                        : Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file_) throw unreadable();
  }

  const std::string& name() const { return name_; }

  /// What has arrived, which is nothing only at the end. So a tool can write a row to a pipe and
  /// wait for its answer.
  std::string next_block() const {
    std::string block(size_t{1} << 16U, '\0');
    ssize_t size = 0;
    while ((size = read(file_.number(), block.data(), block.size())) < 0) {
      if (!file_.may_retry(POLLIN)) throw unreadable();
    }
    block.resize(size);
    return block;
  }

 private:
  Mistake unreadable() const {
    return {Code::MissingFile,
            {},
            "'{}' cannot be read: {}.",
            name_,
            std::generic_category().message(errno)};
  }

  std::string name_;
  Descriptor file_;
};

void print_at_line(const Input& input, uint64_t line, std::string_view message) {
  print_message(printable(fmt::format("{}:{}:1: error: {} [{}]", input.name(), line, message,
                                      name_of(Code::BadInput))) +
                "\n");
}

/// Gives the number of rows that have no answer.
uint64_t answer_rows(const Options& options, const SharedRules& rules, const Input& input) {
  RowAnswers answers(rules,
                     {options.query, input.name(), options.game, options.engine, options.format});
  std::optional<Output> output;
  uint64_t bad_rows = 0;
  for (bool goes_on = true; goes_on;) {
    const std::string text = input.next_block();
    goes_on = !text.empty();
    const RowAnswers::Block block = answers.take(text);
    for (const RowAnswers::Problem& problem : block.problems) {
      if (++bad_rows <= kMostMessages)
        print_at_line(input, problem.line, fmt::format("Row {}: {}", problem.row, problem.message));
    }
    if (block.text.empty()) continue;
    if (!output) output.emplace(options.output);
    output->write(block.text);
  }
  if (output) output->finish();
  return bad_rows;
}

}  // namespace

Status eval_command(const Options& options) {
  const SharedRules rules = sound_rules(options, options.request);
  try {
    Query::find(*rules, options.query);
  } catch (const Mistake& mistake) {
    throw in_option("QUERY", options.query, mistake);
  }
  const Input input(options.input);
  try {
    const uint64_t bad_rows = answer_rows(options, rules, input);
    if (bad_rows > kMostMessages) {
      fmt::print(stderr,
                 "muster: error: {} rows in all have no answer. Each says why under '{}'.\n",
                 with_commas(bad_rows), kProblemColumn);
    }
    return bad_rows == 0 ? kDone : kFailed;
  } catch (const BadHeader& bad) {
    print_at_line(input, bad.line, bad.what());
    return kFailed;
  }
}

}  // namespace muster
