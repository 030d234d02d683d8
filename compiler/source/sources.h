#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/renames.h"
#include "runtime/ir/instruction.h"

namespace muster {

using ir::Span;

/// The texts that spans point into: rulesets, rosters and the values of command-line options.
class Sources {
 public:
  struct Location {
    std::string_view name;
    /// From 1. Columns count characters.
    size_t line;
    size_t column;
    std::string_view line_text;
    /// The part of the line before the span.
    std::string_view before;
  };

  /// Gives the span of the whole text.
  Span add(std::string name, std::string text, Renames renames = {});
  /// They go with the text, since its cells and its messages are parsed long after the rest.
  const Renames& renames(Span span) const { return files_[span.file].renames; }

  const std::string& name(Span span) const { return files_[span.file].name; }
  std::string_view text(Span span) const;
  /// The span of a view that `text` gave, or of a part of one.
  Span span_of(Span within, std::string_view part) const;
  Location locate(Span span) const;
  /// "FILE:LINE:COLUMN".
  std::string position(Span span) const;

 private:
  struct Line {
    size_t number = 1;
    size_t start = 0;
  };

  struct File {
    /// The line that holds `to`, given the one that holds `from`.
    Line line_at(size_t to, size_t from, Line line) const;

    std::string name;
    std::string text;
    /// The line at each of many even steps through the text, so that none is far from a known one.
    std::vector<Line> landmarks;
    Renames renames;
  };

  // A deque, because views into earlier files must outlive the adding of later ones.
  std::deque<File> files_;
};

inline Span joined(Span first, Span last) { return {first.file, first.begin, last.end}; }

}  // namespace muster
