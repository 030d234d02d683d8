#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compose/allowance.h"
#include "compiler/compose/bundle.h"
#include "compiler/compose/reach.h"
#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Finds, reads and parses files, each only once, and keeps a ruleset from those that are not its
/// own.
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

  /// Looks for a ruleset, with or without `.rules`, in the folder and then on the search path. One
  /// file always gets the same path, however it is reached. These throw `Mistake` at the name's
  /// span, and the last two count against the allowance.
  std::filesystem::path find(const syntax::Name& name, const Reach& from);
  const Document& open(const syntax::Name& name, const Reach& from = {});
  Span read_data(const syntax::Name& name, const Reach& from);

  /// A file that the user named for the last compilation, if that got as far as parsing it.
  const Document* opened(const std::string& name);

  /// The reach of a document, given that of whatever opened it.
  Reach reach_of(const Document& document, const Reach& opener = {}) const;

  /// What the compilation in hand has taken in.
  Allowance allowance;

  Sources& sources() { return sources_; }
  const Sources& sources() const { return sources_; }
  const Bundle& bundle() const { return bundle_; }

 private:
  /// Asks the loader the first time.
  const std::string* in_memory(const std::filesystem::path& path);
  bool may_use_disk(const std::filesystem::path& path) const;
  bool may_read(const std::filesystem::path& path, const Reach& from) const;
  std::string fetch(const std::filesystem::path& path, Span asked_at);
  Span read(const std::filesystem::path& path, Span asked_at);
  Mistake missing(const syntax::Name& name, const Reach& from) const;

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
