#include "compiler/compose/library.h"

#include <fstream>
#include <sstream>
#include <system_error>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {

namespace fs = std::filesystem;

fs::path Library::identity(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved;
}

void Library::provide(const fs::path& path, std::string text) {
  provided_[identity(path)] = std::move(text);
  documents_.erase(identity(path));
}

std::vector<std::string> Library::names_in(const fs::path& folder, bool with_subfolders) const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    if (entry.path().extension() == ".rules") names.push_back(entry.path().stem().string());
    if (!with_subfolders || !entry.is_directory(error)) continue;
    for (const std::string& inner : names_in(entry.path(), false)) {
      names.push_back((entry.path().filename() / inner).string());
    }
  }
  return names;
}

fs::path Library::find(const syntax::Name& name, const fs::path& folder) const {
  std::vector<fs::path> folders{folder};
  folders.insert(folders.end(), search_path_.begin(), search_path_.end());
  for (const fs::path& place : folders) {
    for (const char* ending : {".rules", ""}) {
      const fs::path path = (place / (name.text + ending)).lexically_normal();
      std::error_code error;
      if (provided_.contains(identity(path)) || fs::is_regular_file(path, error)) return path;
    }
  }
  const fs::path wanted = fs::path(name.text).replace_extension();
  std::vector<std::string> known;
  for (const std::string& near : names_in(folder / wanted.parent_path(), false)) {
    known.push_back((wanted.parent_path() / near).string());
  }
  for (const fs::path& place : search_path_) {
    for (std::string& shipped : names_in(place, true)) known.push_back(std::move(shipped));
  }
  throw Mistake(name.span, "There is no ruleset '{}', here or on the search path.{}", name.text,
                suggestion(wanted.string(), known));
}

Span Library::read(const fs::path& path, Span asked_at) {
  if (const auto provided = provided_.find(identity(path)); provided != provided_.end()) {
    return sources_.add(path.string(), provided->second);
  }
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw Mistake(asked_at, "'{}' cannot be read: {}.", path.string(), error.message());
  if (size > limits::kFileBytes) {
    throw Mistake(asked_at, "'{}' is larger than {} MB.", path.string(), limits::kFileBytes >> 20U);
  }
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw Mistake(asked_at, "'{}' cannot be opened. Check its permissions.", path.string());
  }
  std::ostringstream text;
  text << file.rdbuf();
  return sources_.add(path.string(), std::move(text).str());
}

const Library::Document& Library::open(const syntax::Name& name, const fs::path& folder) {
  const fs::path path = find(name, folder);
  if (const auto known = documents_.find(identity(path)); known != documents_.end()) {
    return known->second;
  }
  Document document{path, read(path, name.span), {}, {}};
  Diagnostics problems;
  document.syntax = syntax::parse_file(sources_, document.text, problems);
  document.problems = problems.sorted();
  return documents_[identity(path)] = std::move(document);
}

}  // namespace muster
