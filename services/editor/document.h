#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compilation.h"
#include "services/rules/platform.h"

namespace muster::editor {

/// An open file as the real compiler sees it, and the answers to an editor's questions about it.
/// Places in it are offsets in bytes.
class Document {
 public:
  struct Name {
    std::string text;
    /// Such as "table" or "keyword".
    std::string sort;
    std::string owner;
  };

  /// The library has been provided with the text of every open file. `earlier` lends its names
  /// while errors hide these.
  Document(Library library, const std::string& path, const Document* earlier);

  const Sources& sources() const { return library_.sources(); }
  Span whole() const { return file_->text; }
  std::string_view text() const { return sources().text(whole()); }
  bool reads(const std::string& path) const;
  /// Whether it could be affected by a file that it does not read, if that has just been made.
  bool could_read(const std::string& path) const;

  /// Each has its place in this file.
  std::vector<Diagnostic> diagnostics() const;
  std::vector<Name> completions(size_t offset) const;
  /// Where the name or the file there is declared.
  std::vector<Span> definitions(size_t offset);
  /// In Markdown.
  std::optional<std::string> hover(size_t offset);
  /// In the order of the text.
  std::vector<Symbol> outline() const;
  /// The whole text, if formatting changes it.
  std::optional<std::string> formatting() const;

 private:
  /// The run of letters and digits at an offset.
  std::string_view word_at(size_t offset) const;
  std::vector<Span> declarations_at(size_t offset);
  std::vector<Span> namesakes_at(size_t offset) const;

  Library library_;
  Request request_;
  Compilation compilation_;
  std::optional<Library::Document> unparsed_;
  const Library::Document* file_;
  std::vector<Name> names_;
};

}  // namespace muster::editor
