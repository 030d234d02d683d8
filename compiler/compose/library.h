#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Finds, reads and parses files, each only once.
class Library {
 public:
  struct Document {
    std::filesystem::path path;
    Span text;
    syntax::File syntax;
    /// Its syntax errors.
    std::vector<Diagnostic> problems;
  };

  /// The folders in which rulesets are found by name.
  explicit Library(std::vector<std::filesystem::path> search_path = {})
      : search_path_(std::move(search_path)) {}

  /// Makes a text available as though it were a file.
  void provide(const std::filesystem::path& path, std::string text);

  /// Looks for a ruleset, with or without `.rules`, in `folder` and then on the search path.
  /// These throw `Mistake` at the name's span.
  std::filesystem::path find(const syntax::Name& name, const std::filesystem::path& folder) const;
  const Document& open(const syntax::Name& name, const std::filesystem::path& folder);
  Span read(const std::filesystem::path& path, Span asked_at);

  /// The same for every spelling of one file's path.
  static std::filesystem::path identity(const std::filesystem::path& path);

  Sources& sources() { return sources_; }

 private:
  std::vector<std::string> names_in(const std::filesystem::path& folder,
                                    bool with_subfolders) const;

  std::vector<std::filesystem::path> search_path_;
  Sources sources_;
  std::map<std::filesystem::path, std::string> provided_;
  std::map<std::filesystem::path, Document> documents_;
};

}  // namespace muster
