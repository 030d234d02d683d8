#include "compiler/compose/library.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {

namespace fs = std::filesystem;

namespace {

/// It says the same whether or not the file is there, which is none of the ruleset's business.
Mistake out_of_reach(const syntax::Name& name) {
  return {Code::OutOfReach, name.span,
          "'{}' leads outside this ruleset's folder and the search path. If you trust the ruleset "
          "with it, add its folder to the search path with --path FOLDER or MUSTER_PATH.",
          name.text};
}

}  // namespace

Library Library::from(Bundle bundle) {
  Library library(nullptr, {});
  library.bundle_ = std::move(bundle);
  library.close();
  return library;
}

void Library::close() {
  is_closed_ = true;
  files_ = std::make_shared<MemoryFiles>();
  provided_.clear();
  documents_.clear();
  renamed_.clear();
}

void Library::provide(const std::string& path, std::string text) {
  provided_[files_->identity_of(path)] = std::move(text);
}

std::vector<std::string> Library::rulesets_in(const std::string& folder,
                                              bool with_subfolders) const {
  std::vector<std::string> names;
  for (const std::string& name : files_->list(folder)) {
    if (name.ends_with(".rules")) names.push_back(fs::path(name).stem().string());
    if (!with_subfolders) continue;
    for (const std::string& inner : rulesets_in(fs::path(folder) / name, false))
      names.push_back(fs::path(name) / inner);
  }
  return names;
}

bool Library::may_read(const std::string& path, const FileAccess& from) const {
  const auto holds_it = [&](const std::string& place) { return files_->is_under(path, place); };
  return is_closed_ || !from.home || holds_it(*from.home) ||
         std::ranges::any_of(search_path_, holds_it) ||
         std::ranges::count(from.already_read, files_->identity_of(path)) > 0;
}

FileAccess Library::access_of(const Document& document, const FileAccess& opener) const {
  const std::string folder = fs::path(document.path).parent_path();
  const bool shares_home = opener.home && !is_closed_ && files_->is_under(folder, *opener.home);
  return {folder, shares_home ? opener.home : folder, opener.already_read};
}

Mistake Library::missing(const syntax::Name& name, const FileAccess& from) const {
  const fs::path wanted = fs::path(name.text).replace_extension();
  const fs::path beside = (from.folder / wanted).parent_path().lexically_normal();
  std::vector<std::string> known;
  if (may_read(beside, from)) {
    for (const std::string& near : rulesets_in(beside, false)) {
      known.push_back((wanted.parent_path() / near).string());
    }
  }
  for (const std::string& place : search_path_) {
    for (std::string& shipped : rulesets_in(place, true)) known.push_back(std::move(shipped));
  }
  return {Code::MissingFile,
          name.span,
          "There is no ruleset file '{}', {} or on the search path.{}",
          name.text,
          from.home ? "beside this file" : "here",
          suggestion(wanted.string(), known)};
}

std::string Library::find(const syntax::Name& name, const FileAccess& from) {
  const std::pair asked(from.folder, name.text);
  const auto known = bundle_.found.find(asked);
  if (known != bundle_.found.end() && may_read(known->second, from)) return known->second;
  if (is_closed_) throw missing(name, from);
  std::vector<std::string> folders{from.folder};
  folders.insert(folders.end(), search_path_.begin(), search_path_.end());
  bool was_refused = false;
  for (const std::string& place : folders) {
    for (const char* ending : {".rules", ""}) {
      if (*ending != '\0' && name.text.ends_with(ending)) continue;
      const fs::path path = (fs::path(place) / (name.text + ending)).lexically_normal();
      if (!may_read(path, from)) {
        was_refused |= &place == &folders.front() || files_->is_under(path.parent_path(), place);
      } else if (provided_.contains(files_->identity_of(path)) ||
                 files_->sort_of(path) == Files::Sort::File) {
        return bundle_.found[asked] =
                   spellings_.try_emplace(files_->identity_of(path), path).first->second;
      }
    }
  }
  throw was_refused ? out_of_reach(name) : missing(name, from);
}

std::string Library::fetch(const std::string& path, Span asked_at) const {
  if (const auto text = provided_.find(files_->identity_of(path)); text != provided_.end())
    return text->second;
  // Opening a pipe could wait for ever.
  if (files_->sort_of(path) == Files::Sort::Other)
    throw Mistake(Code::MissingFile, asked_at, "'{}' is not an ordinary file.", path);
  return files_->read(path, asked_at);
}

Span Library::read(const std::string& path, Span asked_at) {
  std::vector<Bundle::File>& files = bundle_.files;
  auto known = std::ranges::find(files, path, &Bundle::File::path);
  if (known == files.end()) known = files.insert(known, {path, as_utf8(fetch(path, asked_at))});
  allowance.admit_file(known->path, known->text, asked_at);
  return sources_->add(known->path, known->text);
}

Sheet Library::read_data(const syntax::Name& name, const FileAccess& from) {
  const size_t link = name.text.rfind(".md#");
  const size_t end = link == std::string::npos ? name.text.size() : link + 3;
  const std::string path = (fs::path(from.folder) / name.text.substr(0, end)).lexically_normal();
  if (!may_read(path, from)) throw out_of_reach(name);
  return {read(path, name.span),
          {name.text.substr(std::min(end + 1, name.text.size())), name.span}};
}

const Library::Document* Library::opened(const std::string& name) {
  const auto known = documents_.find(find({name, {}}, {}));
  return known == documents_.end() ? nullptr : &known->second;
}

const Library::Document& Library::open(const syntax::Name& name, const FileAccess& from) {
  const std::string path = find(name, from);
  if (const auto known = documents_.find(path); known != documents_.end()) {
    allowance.admit_file(path, sources_->text(known->second.text), name.span);
    return known->second;
  }
  return documents_[path] = parsed(path, read(path, name.span));
}

const Library::Document& Library::renamed(const Document& document, const Renames& renames) {
  const std::string_view text = sources_->text(document.text);
  allowance.admit_text(document.path, text, {document.text.file, 0, 0});
  const std::pair key(document.path, renames);
  if (const auto known = renamed_.find(key); known != renamed_.end()) return known->second;
  return renamed_[key] =
             parsed(document.path, sources_->add(document.path, std::string(text), renames));
}

Library::Document Library::parsed(const std::string& path, Span text) const {
  Diagnostics problems;
  syntax::File file = syntax::parse_file(*sources_, text, problems);
  return {path, text, std::move(file), problems.sorted()};
}

}  // namespace muster
