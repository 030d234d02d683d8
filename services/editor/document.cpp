#include "services/editor/document.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"
#include "services/authoring/formatter.h"
#include "services/editor/dice_notes.h"
#include "services/results/write.h"

namespace muster::editor {
namespace {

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
      request_{.ruleset = path, .keeps_references = true},
      compilation_(compile(request_, library_)),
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
    return library_.files().identity_of(file.path) == library_.files().identity_of(path);
  });
}

bool Document::could_read(const std::string& path) const {
  // A file beside a ruleset takes the place of its namesake on the search path.
  const auto is_namesake = [stem = std::filesystem::path(path).stem()](const Bundle::File& file) {
    return std::filesystem::path(file.path).stem() == stem;
  };
  return std::ranges::count(compilation_.diagnostics, Code::MissingFile, &Diagnostic::code) > 0 ||
         std::ranges::any_of(library_.bundle().files, is_namesake);
}

std::vector<Diagnostic> Document::diagnostics() const {
  std::vector<Diagnostic> list;
  for (Diagnostic each : compilation_.diagnostics) {
    if (each.span.file != whole().file) {
      if (each.severity != Diagnostic::Severity::Error) continue;
      // An error in another file stops this one too, so it is shown at the heading.
      if (each.span.file >= 0) {
        each.notes.insert(each.notes.begin(), {each.span, "It is here."});
        each.message.insert(0, sources().position(each.span) + ": ");
      }
      each.span = file_->syntax.uses.empty() ? Span{whole().file, 0, 0}
                                             : file_->syntax.uses.front().path.span;
    }
    std::erase_if(each.notes, [](const Diagnostic::Note& note) { return note.span.file < 0; });
    list.push_back(std::move(each));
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

std::vector<Document::Name> Document::completions(size_t offset) const {
  const std::string_view before = text().substr(0, word_at(offset).data() - text().data());
  const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
  const bool is_member = line.ends_with('.');
  std::string_view only;
  if (line.ends_with("roll on ")) only = "table";
  if (line.starts_with("rule ") && line.ends_with(" in ")) only = "phase";
  if (line.ends_with("start ") || line.ends_with("stop ")) only = "rule";

  std::vector<Name> names = names_;
  for (const std::string& keyword : syntax::keywords()) names.push_back({keyword, "keyword", ""});
  std::vector<Name> items;
  std::set<std::string> offered;
  for (const Name& name : names) {
    const bool is_usable = is_word(name.text) || name.sort == "event";
    if (!is_usable || (is_member && name.sort != "field") || (!only.empty() && name.sort != only))
      continue;
    if (offered.insert(name.text).second) items.push_back(name);
  }
  return items;
}

std::vector<Span> Document::declarations_at(size_t offset) {
  std::vector<Span> found = compilation_.references.declarations_at(offset);
  bool is_checked = compilation_.program.has_value();
  // What a test is given changes the rules, so it is checked only when it is asked about.
  for (size_t number = 0; number < compilation_.tests.size(); ++number) {
    if (!covers(compilation_.tests[number].span, offset)) continue;
    Request with_test = request_;
    with_test.test = number;
    const Compilation tested = compile(with_test, library_);
    found = tested.references.declarations_at(offset);
    is_checked = tested.program.has_value();
  }
  if (!found.empty()) return found;
  for (const Symbol& symbol : compilation_.symbols) {
    if (symbol.span.file == whole().file && covers(symbol.span, offset)) return {symbol.span};
  }
  return is_checked ? found : namesakes_at(offset);
}

/// The best that can be done where an error has kept the compiler from a name.
std::vector<Span> Document::namesakes_at(size_t offset) const {
  const std::string_view word = word_at(offset);
  const size_t start = word.data() - text().data();
  const bool is_member = start > 0 && text()[start - 1] == '.';
  std::vector<Span> found;
  for (const Symbol& symbol : compilation_.symbols) {
    // The name of an event can have several words, and a trigger is named for its rule.
    const size_t size = symbol.name.size();
    const size_t earliest = offset - std::min(offset, size);
    const bool fits = symbol.name == word ||
                      (symbol.name.find(' ') != std::string::npos && earliest <= start &&
                       text().substr(earliest, start - earliest + size).find(symbol.name) !=
                           std::string_view::npos);
    if (fits && symbol.sort != "trigger" && symbol.sort != "assume" &&
        (!is_member || symbol.sort == "field"))
      found.push_back(symbol.span);
  }
  return found;
}

std::vector<Span> Document::definitions(size_t offset) {
  std::vector<syntax::Name> files = file_->syntax.follows;
  std::ranges::transform(file_->syntax.uses, std::back_inserter(files), &syntax::Use::path);

  for (const syntax::Name& file : files) {
    if (!covers(file.span, offset)) continue;
    library_.allowance = {};
    std::vector<Span> places;
    Diagnostics unreported;
    unreported.attempt(
        [&] { places = {{library_.open(file, library_.access_of(*file_)).text.file, 0, 0}}; });
    return places;
  }
  return declarations_at(offset);
}

std::optional<std::string> Document::hover(size_t offset) {
  for (const Outline::Table& table : compilation_.outline.tables) {
    for (const auto& row : table.rows) {
      for (const auto& [cell, chance] : row) {
        if (!chance || cell.span.file != file_->text.file || !covers(cell.span, offset)) continue;
        return fmt::format("{} on {}: **{}**", as_code(cell.text), as_code(table.dice),
                           percent(*chance));
      }
    }
  }
  if (auto note = describe_throw(text(), offset)) return note;
  if (auto note = describe_dice(text().substr(word_at(offset).data() - text().data()))) return note;
  std::string note;
  for (const Span span : declarations_at(offset)) {
    const Sources::Location declared = sources().locate(span);
    const auto symbol = std::ranges::find(compilation_.symbols, span, &Symbol::span);
    note += fmt::format("{}\n\n{}, in {}\n\n", as_code(trimmed(declared.line_text)),
                        symbol == compilation_.symbols.end() ? "name" : symbol->sort,
                        as_code(std::filesystem::path(declared.name).filename().string()));
  }
  return note.empty() ? std::nullopt : std::optional(note);
}

std::vector<Symbol> Document::outline() const {
  std::vector<Symbol> symbols = symbols_of(file_->syntax.declarations);
  for (const syntax::Test& test : file_->syntax.tests) {
    if (test.title)
      symbols.push_back({test.title.text, "test", "", test.title.span, test.title.span});
  }
  std::ranges::stable_sort(symbols, {}, &Symbol::span);
  std::erase_if(symbols, [](const Symbol& symbol) { return symbol.sort == "word"; });
  return symbols;
}

std::optional<std::string> Document::formatting() const {
  if (!compilation_.program) return std::nullopt;
  std::string tidy = formatted(sources(), whole());
  return tidy == text() ? std::nullopt : std::optional(std::move(tidy));
}

}  // namespace muster::editor
