#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compose/bundle.h"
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

  /// Gives the text of a path, if the host has such a file.
  using Loader = std::function<std::optional<std::string>(const std::string&)>;

  /// Takes the folders in which rulesets are found by name. With a loader, those are the only
  /// places on disk that are read.
  explicit Library(std::vector<std::filesystem::path> search_path = {}, Loader loader = {})
      : search_path_(std::move(search_path)), loader_(std::move(loader)) {}
  /// A library that has nothing but what is in the bundle.
  static Library from(Bundle bundle);

  /// From now on it has only what it has read. What it has parsed is let go.
  void close();

  /// Makes a text available as though it were a file.
  void provide(const std::filesystem::path& path, std::string text);

  /// Looks for a ruleset, with or without `.rules`, in `folder` and then on the search path. One
  /// file always gets the same path, however it is reached. These throw `Mistake` at the name's
  /// span.
  std::filesystem::path find(const syntax::Name& name, const std::filesystem::path& folder);
  const Document& open(const syntax::Name& name, const std::filesystem::path& folder);
  Span read(const std::filesystem::path& path, Span asked_at);

  /// The same for every spelling of one file's path.
  static std::filesystem::path identity(const std::filesystem::path& path);

  Sources& sources() { return sources_; }
  const Sources& sources() const { return sources_; }
  const Bundle& bundle() const { return bundle_; }

 private:
  /// Asks the loader the first time.
  const std::string* in_memory(const std::filesystem::path& path);
  bool may_use_disk(const std::filesystem::path& path) const;
  std::string fetch(const std::filesystem::path& path, Span asked_at);
  Mistake missing(const syntax::Name& name, const std::filesystem::path& folder) const;

  std::vector<std::filesystem::path> search_path_;
  Loader loader_;
  bool is_closed_ = false;
  Sources sources_;
  Bundle bundle_;
  /// These two are by identity.
  std::map<std::filesystem::path, std::optional<std::string>> provided_;
  std::map<std::filesystem::path, std::filesystem::path> spellings_;
  std::map<std::filesystem::path, Document> documents_;
};

}  // namespace muster
