#include "services/authoring/formatter.h"

#include <algorithm>
#include <vector>

#include "compiler/grid/inline_rows.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"
#include "runtime/ir/program.h"
#include "services/authoring/table_alignment.h"

namespace muster {
namespace {

using Words = std::vector<std::string_view>;

struct Line {
  Words words;
  std::string_view comment;
  size_t indent = 0;
  bool is_row = false;
  /// Whether it belongs to the statement before.
  bool continues = false;

  bool is_blank() const { return words.empty() && comment.empty(); }
};

std::vector<Line> lines_of(const Sources& sources, Span text) {
  const Words unmarked = find_unmarked_rows(sources.text(text));
  std::vector<Line> lines(1);
  uint32_t read = text.begin;
  const auto take_gap = [&](uint32_t end) {
    const std::string_view gap = sources.text({text.file, read, end});
    if (lines.back().words.empty()) {
      for (const char byte : gap.substr(0, gap.find('#')))
        lines.back().indent += byte == '\t' ? 2 : 1;
    }
    if (gap.find('#') != std::string_view::npos)
      lines.back().comment = trimmed(gap.substr(gap.find('#')));
  };
  for (const auto [token, continues] : syntax::find_pieces(sources, text)) {
    take_gap(token.begin);
    read = token.end;
    const std::string_view word = sources.text(token);
    if (word.front() == '\n' || word.front() == '\r') {
      lines.emplace_back();
      continue;
    }
    const bool is_unmarked = std::ranges::binary_search(
        unmarked, word.data(), {}, [](std::string_view row) { return row.data(); });
    lines.back().is_row = lines.back().words.empty() && (word.starts_with('|') || is_unmarked);
    lines.back().continues |= continues;
    lines.back().words.push_back(word);
  }
  take_gap(text.end);
  return lines;
}

bool wants_space(std::string_view before, std::string_view word) {
  const bool had_space = std::to_address(before.end()) != std::to_address(word.begin());
  if (is_among(word, {",", ")", ":"}) || before == "(" || (before == "{" && word == "}"))
    return false;
  // The results before a colon are read like a cell, where 2,5cm is not 2, 5cm.
  if (before == "," && is_digit(word.front())) return had_space;
  return had_space || is_among(before, {",", ":", "=", "+=", "-=", "{", "}"}) ||
         is_among(word, {"=", "+=", "-=", "{", "}"});
}

std::string joined_words(const Line& line) {
  std::string text;
  for (size_t at = 0; at < line.words.size(); ++at) {
    if (at > 0 && wants_space(line.words[at - 1], line.words[at])) text += ' ';
    text += line.words[at];
  }
  if (line.comment.empty()) return text;
  return text + (text.empty() ? "" : "  ") + std::string(line.comment);
}

class Formatter {
 public:
  explicit Formatter(std::vector<Line> lines) : lines_(std::move(lines)) {}

  std::vector<std::string> write() {
    for (size_t at = 0; at < lines_.size(); ++at) {
      const Line& line = lines_[at];
      if (line.is_row) {
        at = write_table(at);
      } else if (line.is_blank()) {
        if (!written_.empty() && !written_.back().empty()) written_.emplace_back();
      } else if (line.words.empty()) {
        const auto next = std::find_if(lines_.begin() + static_cast<ptrdiff_t>(at), lines_.end(),
                                       [](const Line& each) { return !each.words.empty(); });
        const bool is_inside = next != lines_.end() && (next->is_row || next->continues);
        add((2 * depth_) + (is_inside ? 2 : 0), line);
      } else {
        write_statement(line);
      }
    }
    if (!written_.empty() && written_.back().empty()) written_.pop_back();
    return written_;
  }

 private:
  void add(size_t indent, const Line& line) {
    written_.push_back(std::string(indent, ' ') + joined_words(line));
  }

  void write_statement(const Line& line) {
    const bool closes = line.words.front() == "}";
    if (!closes && last_word_ != "{" && line.continues) {
      // The author's own depth is kept, since it shows how the parts of a long statement nest.
      const size_t own = line.indent - std::min(line.indent, written_indent_);
      add(start_indent_ +
              std::max<size_t>(
                  own, last_word_ == "," || last_word_ == "}" || line.words.front() == ")" ? 0 : 2),
          line);
    } else {
      start_indent_ = 2 * (depth_ - (closes ? 1 : 0));
      written_indent_ = line.indent;
      add(start_indent_, line);
    }
    depth_ += std::ranges::count(line.words, "{") - std::ranges::count(line.words, "}");

    last_word_ = line.words.back();
  }

  /// Gives the place of its last row.
  size_t write_table(size_t first) {
    Words rows;
    size_t last = first;
    for (size_t at = first; at < lines_.size() && (lines_[at].is_row || lines_[at].words.empty());
         ++at) {
      if (!lines_[at].is_row) continue;
      rows.push_back(lines_[at].words.front());
      last = at;
    }
    const std::vector<std::string> texts = aligned_rows(rows, (2 * depth_) + 2);
    auto next = texts.begin();
    for (size_t at = first; at <= last; ++at) {
      if (lines_[at].is_row) written_.push_back(*next++);
      if (!lines_[at].comment.empty()) add((2 * depth_) + 2, lines_[at]);
    }
    last_word_ = "|";
    return last;
  }

  std::vector<Line> lines_;
  std::vector<std::string> written_;
  size_t depth_ = 0;

  std::string_view last_word_;
  /// Of the first line of the statement in hand: as it was, and as it is now.
  size_t written_indent_ = 0;
  size_t start_indent_ = 0;
};

/// All that a text means, apart from the spaces within its lines.
std::vector<std::string> essence_of(const std::vector<Line>& lines) {
  std::vector<std::string> essence;
  Words rows;
  const auto end_table = [&] {
    for (const Row& row : split_rows(std::exchange(rows, {}))) {
      if (is_rule_line(row)) continue;
      for (const Row::Cell& cell : row.cells) essence.emplace_back(cell.written);
    }
  };
  for (const Line& line : lines) {
    if (line.is_row) rows.push_back(line.words.front());
    if (!line.is_row && !line.words.empty()) {
      end_table();
      essence.insert(essence.end(), line.words.begin(), line.words.end());
      essence.emplace_back("\n");
    }
  }
  end_table();
  return essence;
}

}  // namespace

std::string formatted(const Sources& sources, Span text) {
  const std::vector<Line> lines = lines_of(sources, text);
  const std::string_view ending =
      sources.text(text).find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  std::string result;
  for (const std::string& line : Formatter(lines).write()) result.append(line).append(ending);
  Sources check;
  if (essence_of(lines_of(check, check.add("", result))) != essence_of(lines)) {
    throw ir::InternalError("formatting would have changed what this file says");
  }
  return result;
}

}  // namespace muster
