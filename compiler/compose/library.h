#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compose/allowance.h"
#include "compiler/compose/bundle.h"
#include "compiler/compose/file_access.h"
#include "compiler/grid/sheet.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/files.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// Finds, reads and parses files, each only once, and keeps a ruleset from those that are not its
/// own.
class Library {
 public:
  struct Document {
    std::string path;
    Span text;
    syntax::File syntax;
    /// Its syntax errors.
    std::vector<Diagnostic> problems;
  };

  /// The search path has the folders in which rulesets are found by name.
  Library(std::shared_ptr<const Files> files, std::vector<std::string> search_path)
      : files_(std::move(files)), search_path_(std::move(search_path)) {}
  /// A library that has nothing but what is in the bundle.
  static Library from(Bundle bundle);

  /// From now on it has only what it has read. What it has parsed is let go.
  void close();

  /// Makes a text available as though it were a file.
  void provide(const std::string& path, std::string text);

  /// Looks for a ruleset, with or without `.rules`, in the folder and then on the search path. One
  /// file always gets the same path, however it is reached. These throw `Mistake` at the name's
  /// span, and the last two count against the allowance.
  std::string find(const syntax::Name& name, const FileAccess& from);
  const Document& open(const syntax::Name& name, const FileAccess& from = {});
  Sheet read_data(const syntax::Name& name, const FileAccess& from);

  /// The document as it reads with other names. It counts against the allowance too.
  const Document& renamed(const Document& document, const Renames& renames);
  /// A file that the user named for the last compilation, if that got as far as parsing it.
  const Document* opened(const std::string& name);

  /// The reach of a document, given that of whatever opened it.
  FileAccess access_of(const Document& document, const FileAccess& opener = {}) const;

  /// What the compilation in hand has taken in.
  Allowance allowance;

  const Files& files() const { return *files_; }
  Sources& sources() { return *sources_; }
  const Sources& sources() const { return *sources_; }
  /// For messages that outlive the library.
  std::shared_ptr<const Sources> shared_sources() const { return sources_; }
  const Bundle& bundle() const { return bundle_; }

 private:
  /// Without their endings.
  std::vector<std::string> rulesets_in(const std::string& folder, bool with_subfolders) const;
  bool may_read(const std::string& path, const FileAccess& from) const;
  std::string fetch(const std::string& path, Span asked_at) const;
  Span read(const std::string& path, Span asked_at);
  Document parsed(const std::string& path, Span text) const;
  Mistake missing(const syntax::Name& name, const FileAccess& from) const;

  std::shared_ptr<const Files> files_;
  std::vector<std::string> search_path_;
  bool is_closed_ = false;
  std::shared_ptr<Sources> sources_ = std::make_shared<Sources>();
  Bundle bundle_;
  /// These two are by identity.
  std::map<std::string, std::string> provided_;
  std::map<std::string, std::string> spellings_;
  std::map<std::string, Document> documents_;
  std::map<std::pair<std::string, Renames>, Document> renamed_;
};

}  // namespace muster
