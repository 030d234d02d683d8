#include "compiler/compose/library.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>

#include "compiler/source/encoding.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"

namespace muster {

namespace fs = std::filesystem;

namespace {

std::vector<std::string> names_in(const fs::path& folder, bool with_subfolders) {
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

void demand_size(const fs::path& path, uintmax_t size, Span asked_at) {
  if (size > limits::kFileBytes) {
    throw Mistake(Code::Limit, asked_at, "'{}' is larger than {} MB.", path.string(),
                  limits::kFileBytes >> 20U);
  }
}

std::string read_from_disk(const fs::path& path, Span asked_at) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) {
    throw Mistake(Code::MissingFile, asked_at, "'{}' cannot be read: {}.", path.string(),
                  error.message());
  }
  demand_size(path, size, asked_at);
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw Mistake(Code::MissingFile, asked_at, "'{}' cannot be opened. Check its permissions.",
                  path.string());
  }
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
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

fs::path Library::identity(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved;
}

void Library::provide(const fs::path& path, std::string text) {
  provided_[identity(path)] = std::move(text);
}

const std::string* Library::in_memory(const fs::path& path) {
  const auto [entry, is_new] = provided_.try_emplace(identity(path));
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

Mistake Library::missing(const syntax::Name& name, const fs::path& folder) const {
  const fs::path wanted = fs::path(name.text).replace_extension();
  std::vector<std::string> known;
  if (!is_closed_ && may_use_disk(folder / wanted)) {
    for (const std::string& near : names_in(folder / wanted.parent_path(), false)) {
      known.push_back((wanted.parent_path() / near).string());
    }
  }
  for (const fs::path& place : search_path_) {
    for (std::string& shipped : names_in(place, true)) known.push_back(std::move(shipped));
  }
  return {Code::MissingFile, name.span, "There is no ruleset '{}', here or on the search path.{}",
          name.text, suggestion(wanted.string(), known)};
}

fs::path Library::find(const syntax::Name& name, const fs::path& folder) {
  const std::pair asked(folder.string(), name.text);
  if (const auto known = bundle_.found.find(asked); known != bundle_.found.end()) {
    return known->second;
  }
  if (is_closed_) throw missing(name, folder);
  std::vector<fs::path> folders{folder};
  folders.insert(folders.end(), search_path_.begin(), search_path_.end());
  for (const fs::path& place : folders) {
    for (const char* ending : {".rules", ""}) {
      if (*ending != '\0' && name.text.ends_with(ending)) continue;
      const fs::path path = (place / (name.text + ending)).lexically_normal();
      std::error_code error;
      if (in_memory(path) != nullptr || (may_use_disk(path) && fs::is_regular_file(path, error))) {
        return bundle_.found[asked] = spellings_.try_emplace(identity(path), path).first->second;
      }
    }
  }
  throw missing(name, folder);
}

std::string Library::fetch(const fs::path& path, Span asked_at) {
  if (const std::string* text = is_closed_ ? nullptr : in_memory(path)) {
    demand_size(path, text->size(), asked_at);
    return *text;
  }
  if (is_closed_ || !may_use_disk(path)) {
    throw Mistake(Code::MissingFile, asked_at, "'{}' is not among the files that were supplied.",
                  path.string());
  }
  return read_from_disk(path, asked_at);
}

Span Library::read(const fs::path& path, Span asked_at) {
  std::vector<Bundle::File>& files = bundle_.files;
  auto known = std::ranges::find(files, path.string(), &Bundle::File::path);
  if (known == files.end())
    known = files.insert(known, {path.string(), as_utf8(fetch(path, asked_at))});
  return sources_.add(known->path, known->text);
}

const Library::Document& Library::open(const syntax::Name& name, const fs::path& folder) {
  const fs::path path = find(name, folder);
  if (const auto known = documents_.find(path); known != documents_.end()) return known->second;
  Document document{path, read(path, name.span), {}, {}};
  Diagnostics problems;
  document.syntax = syntax::parse_file(sources_, document.text, problems);
  document.problems = problems.sorted();
  return documents_[path] = std::move(document);
}

}  // namespace muster
