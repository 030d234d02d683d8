#include "tools/lsp/document.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "compiler/compose/disk.h"
#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"
#include "services/results/write.h"
#include "tools/authoring/formatter.h"
#include "tools/lsp/dice_notes.h"
#include "tools/lsp/places.h"

namespace muster::lsp {
namespace {

/// The protocol's numbers for a sort of name, in an outline and in a list of completions.
struct Kinds {
  int symbol;
  int completion;
};

Kinds kinds_of(const std::string& sort) {
  const std::map<std::string, Kinds> known{
      {"kind", {5, 7}},    {"field", {8, 5}},     {"rule", {6, 2}},    {"action", {12, 3}},
      {"define", {12, 3}}, {"table", {18, 22}},   {"event", {24, 23}}, {"setting", {14, 21}},
      {"word", {22, 20}},  {"keyword", {20, 14}}, {"type", {10, 13}},  {"phase", {3, 9}}};
  return known.contains(sort) ? known.at(sort) : Kinds{13, 6};
}

bool is_in_word(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || byte == '_' || std::isalnum(code) != 0;
}

bool covers(Span span, size_t offset) { return span.begin <= offset && offset <= span.end; }

/// Users' text, in Markdown.
std::string as_code(std::string_view text) {
  std::string code = printable(text);
  std::ranges::replace(code, '`', '\'');
  return "`" + code + "`";
}

}  // namespace

Document::Document(Library library, const std::string& path, const Document* earlier)
    : library_(std::move(library)),
      compilation_(compile({.ruleset = path}, library_)),
      file_(library_.opened(path)) {
  // A file that is too large to parse still has its message shown.
  if (file_ == nullptr)
    file_ = &unparsed_.emplace(Library::Document{path, library_.sources().add(path, "")});
  // Even where nothing else could be made of the rules, the file's own names are known.
  if (compilation_.symbols.empty()) compilation_.symbols = symbols_of(file_->syntax.declarations);
  for (const Symbol& symbol : compilation_.symbols)
    names_.push_back({symbol.name, symbol.sort, symbol.owner});
  if (earlier != nullptr && !file_->syntax.broken.empty() && earlier->names_.size() > names_.size())
    names_ = earlier->names_;
}

bool Document::reads(const std::string& path) const {
  return std::ranges::any_of(library_.bundle().files, [&](const Bundle::File& file) {
    return identity_of(file.path) == identity_of(path);
  });
}

Json Document::diagnostics() const {
  const Sources& sources = library_.sources();
  Json list = Json::array();
  for (const Diagnostic& each : compilation_.diagnostics) {
    const bool is_here = each.span.file == file_->text.file;
    const bool is_error = each.severity == Diagnostic::Severity::Error;
    if (!is_here && !is_error) continue;
    // An error in another file stops this one too, so it is shown at the heading.
    const Span heading = file_->syntax.uses.empty() ? Span{file_->text.file, 0, 0}
                                                    : file_->syntax.uses.front().path.span;
    std::vector<Diagnostic::Note> notes = each.notes;
    if (!is_here && each.span.file >= 0) notes.insert(notes.begin(), {each.span, "It is here."});
    Json related = Json::array();
    for (const Diagnostic::Note& note : notes) {
      if (note.span.file >= 0) {
        related.push_back(
            {{"location", location_of(sources, note.span)}, {"message", note.message}});
      }
    }
    list.push_back({{"range", range_of(sources, is_here ? each.span : heading)},
                    {"severity", is_error ? 1 : 2},
                    {"code", name_of(each.code)},
                    {"source", "muster"},
                    {"message", is_here || each.span.file < 0
                                    ? each.message
                                    : sources.position(each.span) + ": " + each.message},
                    {"relatedInformation", related}});
  }
  return list;
}

std::string_view Document::word_at(size_t offset) const {
  size_t start = offset;
  size_t end = offset;
  while (start > 0 && is_in_word(text()[start - 1])) --start;
  while (end < text().size() && is_in_word(text()[end])) ++end;
  return text().substr(start, end - start);
}

Json Document::completions(const Json& position) const {
  const std::string_view before =
      text().substr(0, word_at(offset_of(text(), position)).data() - text().data());
  const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
  const bool is_member = line.ends_with('.');
  std::string_view only;
  if (line.ends_with("roll on ")) only = "table";
  if (line.starts_with("rule ") && line.ends_with(" in ")) only = "phase";
  if (line.ends_with("start ") || line.ends_with("stop ")) only = "rule";

  std::vector<Name> names = names_;
  for (const std::string& keyword : syntax::keywords()) names.push_back({keyword, "keyword", ""});
  Json items = Json::array();
  std::set<std::string> offered;
  for (const Name& name : names) {
    const bool is_usable = is_word(name.text) || name.sort == "event";
    if (!is_usable || (is_member && name.sort != "field") || (!only.empty() && name.sort != only))
      continue;
    if (!offered.insert(name.text).second) continue;
    items.push_back({{"label", name.text},
                     {"kind", kinds_of(name.sort).completion},
                     {"detail", name.owner.empty() ? name.sort : name.sort + " of " + name.owner}});
  }
  return items;
}

std::vector<const Symbol*> Document::symbols_at(size_t offset) const {
  const std::string_view word = word_at(offset);
  const size_t start = word.data() - text().data();
  const bool is_member = start > 0 && text()[start - 1] == '.';
  std::vector<const Symbol*> found;
  for (const Symbol& symbol : compilation_.symbols) {
    // The name of an event can have several words, and a trigger is named for its rule.
    const size_t place = text().rfind(symbol.name, start);
    const size_t end = place + symbol.name.size();
    const bool fits = symbol.name == word || (symbol.name.find(' ') != std::string::npos &&
                                              place != std::string_view::npos && offset <= end);
    if (fits && symbol.sort != "trigger" && symbol.sort != "assume" &&
        (!is_member || symbol.sort == "field"))
      found.push_back(&symbol);
  }
  return found;
}

Json Document::definitions(const Json& position) {
  const size_t offset = offset_of(text(), position);
  const Sources& sources = library_.sources();
  std::vector<syntax::Name> files = file_->syntax.follows;
  std::ranges::transform(file_->syntax.uses, std::back_inserter(files), &syntax::Use::path);
  Json places = Json::array();
  for (const syntax::Name& file : files) {
    if (!covers(file.span, offset)) continue;
    library_.allowance = {};
    Diagnostics unreported;
    unreported.attempt([&] {
      places.push_back(
          location_of(sources, {library_.open(file, library_.reach_of(*file_)).text.file, 0, 0}));
    });
    return places;
  }
  for (const Symbol* symbol : symbols_at(offset))
    places.push_back(location_of(sources, symbol->span));
  return places;
}

Json Document::hover(const Json& position) const {
  const auto markdown = [](const std::string& note) {
    return Json{{"contents", {{"kind", "markdown"}, {"value", note}}}};
  };
  const size_t offset = offset_of(text(), position);
  for (const Outline::Table& table : compilation_.outline.tables) {
    for (const auto& row : table.rows) {
      for (const auto& [cell, chance] : row) {
        if (!chance || cell.span.file != file_->text.file || !covers(cell.span, offset)) continue;
        return markdown(fmt::format("{} on {}: **{}**", as_code(cell.text), as_code(table.dice),
                                    percent(*chance)));
      }
    }
  }
  if (const auto note = describe_dice(text().substr(word_at(offset).data() - text().data())))
    return markdown(*note);
  std::string note;
  for (const Symbol* symbol : symbols_at(offset)) {
    const Sources::Location declared = library_.sources().locate(symbol->span);
    note += fmt::format("{}\n\n{}, in {}\n\n", as_code(trimmed(declared.line_text)), symbol->sort,
                        as_code(std::filesystem::path(declared.name).filename().string()));
  }
  return note.empty() ? Json() : markdown(note);
}

Json Document::outline() const {
  const Sources& sources = library_.sources();
  std::vector<Symbol> symbols = symbols_of(file_->syntax.declarations);
  for (const syntax::Test& test : file_->syntax.tests) {
    if (test.title)
      symbols.push_back({test.title.text, "test", "", test.title.span, test.title.span});
  }
  std::ranges::sort(symbols, {}, &Symbol::span);
  Json list = Json::array();
  for (const Symbol& symbol : symbols) {
    if (symbol.sort == "word") continue;
    const Json entry{{"name", symbol.name},
                     {"detail", symbol.sort},
                     {"kind", kinds_of(symbol.sort).symbol},
                     {"range", range_of(sources, symbol.whole)},
                     {"selectionRange", range_of(sources, symbol.span)}};
    const bool is_child = symbol.sort == "field" && !list.empty() &&
                          list.back()["name"] == symbol.owner && list.back()["detail"] == "kind";
    (is_child ? list.back()["children"] : list).push_back(entry);
  }
  return list;
}

Json Document::formatting() const {
  Json edits = Json::array();
  const std::string tidy =
      compilation_.program ? formatted(library_.sources(), file_->text) : std::string(text());
  if (tidy != text())
    edits.push_back({{"range", range_of(library_.sources(), file_->text)}, {"newText", tidy}});
  return edits;
}

}  // namespace muster::lsp
