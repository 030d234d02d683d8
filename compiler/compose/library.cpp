#include "compiler/compose/library.h"

#include <algorithm>
#include <system_error>

#include "compiler/compose/disk.h"
#include "compiler/source/encoding.h"
#include "compiler/source/limits.h"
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
  Library library;
  library.bundle_ = std::move(bundle);
  library.close();
  return library;
}

void Library::close() {
  is_closed_ = true;
  loader_ = {};
  provided_.clear();
  documents_.clear();
}

void Library::provide(const fs::path& path, std::string text) {
  provided_[identity_of(path)] = std::move(text);
}

const std::string* Library::in_memory(const fs::path& path) {
  const auto [entry, is_new] = provided_.try_emplace(identity_of(path));
  std::optional<std::string>& text = entry->second;
  if (is_new && loader_ && !may_use_disk(path)) text = loader_(path.lexically_normal().string());
  return text ? &*text : nullptr;
}

bool Library::may_use_disk(const fs::path& path) const {
  return !loader_ || std::ranges::any_of(search_path_, [&](const fs::path& place) {
    const fs::path inside = path.lexically_normal().lexically_relative(place);
    return !inside.empty() && *inside.begin() != "..";
  });
}

bool Library::may_read(const fs::path& path, const Reach& from) const {
  const auto holds_it = [&](const fs::path& place) { return is_under(path, place); };
  return is_closed_ || !from.home || holds_it(*from.home) ||
         std::ranges::any_of(search_path_, holds_it) ||
         std::ranges::count(from.already_read, identity_of(path)) > 0;
}

Reach Library::reach_of(const Document& document, const Reach& opener) const {
  const fs::path folder = document.path.parent_path();
  const bool shares_home = opener.home && !is_closed_ && is_under(folder, *opener.home);
  return {folder, shares_home ? opener.home : folder, opener.already_read};
}

Mistake Library::missing(const syntax::Name& name, const Reach& from) const {
  const fs::path wanted = fs::path(name.text).replace_extension();
  const fs::path beside = (from.folder / wanted).parent_path().lexically_normal();
  std::vector<std::string> known;
  if (!is_closed_ && may_use_disk(beside) && may_read(beside, from)) {
    for (const std::string& near : rulesets_in(beside, false)) {
      known.push_back((wanted.parent_path() / near).string());
    }
  }
  for (const fs::path& place : search_path_) {
    for (std::string& shipped : rulesets_in(place, true)) known.push_back(std::move(shipped));
  }
  return {Code::MissingFile,
          name.span,
          "There is no ruleset file '{}', {} or on the search path.{}",
          name.text,
          from.home ? "beside this file" : "here",
          suggestion(wanted.string(), known)};
}

fs::path Library::find(const syntax::Name& name, const Reach& from) {
  const std::pair asked(from.folder.string(), name.text);
  const auto known = bundle_.found.find(asked);
  if (known != bundle_.found.end() && may_read(known->second, from)) return known->second;
  if (is_closed_) throw missing(name, from);
  std::vector<fs::path> folders{from.folder};
  folders.insert(folders.end(), search_path_.begin(), search_path_.end());
  bool was_refused = false;
  for (const fs::path& place : folders) {
    for (const char* ending : {".rules", ""}) {
      if (*ending != '\0' && name.text.ends_with(ending)) continue;
      const fs::path path = (place / (name.text + ending)).lexically_normal();
      std::error_code error;
      if (!may_read(path, from)) {
        was_refused |= &place == &folders.front() || is_under(path.parent_path(), place);
      } else if (in_memory(path) != nullptr ||
                 (may_use_disk(path) && fs::is_regular_file(path, error))) {
        return bundle_.found[asked] = spellings_.try_emplace(identity_of(path), path).first->second;
      }
    }
  }
  throw was_refused ? out_of_reach(name) : missing(name, from);
}

std::string Library::fetch(const fs::path& path, Span asked_at) {
  if (const std::string* text = is_closed_ ? nullptr : in_memory(path)) return *text;
  if (is_closed_ || !may_use_disk(path)) {
    throw Mistake(Code::MissingFile, asked_at, "'{}' is not among the files that were supplied.",
                  path.string());
  }
  // Opening a pipe could wait for ever.
  std::error_code error;
  if (fs::is_other(path, error))
    throw Mistake(Code::MissingFile, asked_at, "'{}' is not an ordinary file.", path.string());
  return read_from_disk(path, limits::kTextBytes, asked_at);
}

Span Library::read(const fs::path& path, Span asked_at) {
  std::vector<Bundle::File>& files = bundle_.files;
  auto known = std::ranges::find(files, path.string(), &Bundle::File::path);
  if (known == files.end())
    known = files.insert(known, {path.string(), as_utf8(fetch(path, asked_at))});
  allowance.admit_file(known->path, known->text, asked_at);
  return sources_.add(known->path, known->text);
}

Span Library::read_data(const syntax::Name& name, const Reach& from) {
  const fs::path path = (from.folder / name.text).lexically_normal();
  if (!may_read(path, from)) throw out_of_reach(name);
  return read(path, name.span);
}

const Library::Document* Library::opened(const std::string& name) {
  const auto known = documents_.find(find({name, {}}, {}));
  return known == documents_.end() ? nullptr : &known->second;
}

const Library::Document& Library::open(const syntax::Name& name, const Reach& from) {
  const fs::path path = find(name, from);
  if (const auto known = documents_.find(path); known != documents_.end()) {
    allowance.admit_file(path.string(), sources_.text(known->second.text), name.span);
    return known->second;
  }
  Document document{path, read(path, name.span), {}, {}};
  Diagnostics problems;
  document.syntax = syntax::parse_file(sources_, document.text, problems);
  document.problems = problems.sorted();
  return documents_[path] = std::move(document);
}

}  // namespace muster
