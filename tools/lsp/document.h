#pragma once

#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "services/results/json.h"

namespace muster::lsp {

/// An open file as the real compiler sees it, and the answers to an editor's requests about it.
class Document {
 public:
  /// The library has the text of every open file. `earlier` lends its names while errors hide
  /// these.
  Document(Library library, const std::string& path, const Document* earlier);

  Json diagnostics() const;
  Json completions(const Json& position) const;
  Json definitions(const Json& position);
  Json hover(const Json& position) const;
  Json outline() const;
  Json formatting() const;

  bool reads(const std::string& path) const;

 private:
  struct Name {
    std::string text;
    std::string sort;
    std::string owner;
  };

  std::string_view text() const { return library_.sources().text(file_->text); }
  /// The run of letters and digits at an offset.
  std::string_view word_at(size_t offset) const;
  std::vector<const Symbol*> symbols_at(size_t offset) const;

  Library library_;
  Compilation compilation_;
  std::optional<Library::Document> unparsed_;
  const Library::Document* file_;
  std::vector<Name> names_;
};

}  // namespace muster::lsp
