#include "lsp/answers.h"

#include <map>

#include "lsp/places.h"

namespace muster::lsp {
namespace {

using editor::Document;

/// The protocol's numbers for a sort of name, in an outline and in a list of completions.
struct SymbolKinds {
  int symbol;
  int completion;
};

SymbolKinds kinds_of(const std::string& sort) {
  const std::map<std::string, SymbolKinds> known{
      {"kind", {5, 7}},    {"field", {8, 5}},     {"rule", {6, 2}},    {"action", {12, 3}},
      {"define", {12, 3}}, {"table", {18, 22}},   {"event", {24, 23}}, {"setting", {14, 21}},
      {"word", {22, 20}},  {"keyword", {20, 14}}, {"type", {10, 13}},  {"phase", {3, 9}}};
  return known.contains(sort) ? known.at(sort) : SymbolKinds{13, 6};
}

Json completions(const Document& document, size_t offset) {
  Json items = Json::array();
  for (const Document::Name& name : document.completions(offset)) {
    items.push_back({{"label", name.text},
                     {"kind", kinds_of(name.sort).completion},
                     {"detail", name.owner.empty() ? name.sort : name.sort + " of " + name.owner}});
  }
  return items;
}

Json definitions(Document& document, size_t offset, const UriFinder& uri_for) {
  Json places = Json::array();
  for (const Span declared : document.definitions(offset))
    places.push_back(location_of(document.sources(), declared, uri_for));
  return places;
}

Json hover(Document& document, size_t offset) {
  const std::optional<std::string> note = document.hover(offset);
  return note ? Json{{"contents", {{"kind", "markdown"}, {"value", *note}}}} : Json();
}

Json outline(const Document& document) {
  const Sources& sources = document.sources();
  Json list = Json::array();
  for (const Symbol& symbol : document.outline()) {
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

Json formatting(const Document& document) {
  Json edits = Json::array();
  if (const auto tidy = document.formatting()) {
    edits.push_back(
        {{"range", range_of(document.sources(), document.whole())}, {"newText", *tidy}});
  }
  return edits;
}

}  // namespace

Json diagnostics_of(const Document& document, const UriFinder& uri_for) {
  Json list = Json::array();
  for (const Diagnostic& each : document.diagnostics()) {
    Json related = Json::array();
    for (const Diagnostic::Note& note : each.notes) {
      related.push_back({{"location", location_of(document.sources(), note.span, uri_for)},
                         {"message", note.message}});
    }
    list.push_back({{"range", range_of(document.sources(), each.span)},
                    {"severity", each.severity == Diagnostic::Severity::Error ? 1 : 2},
                    {"code", name_of(each.code)},
                    {"source", "muster"},
                    {"message", each.message},
                    {"relatedInformation", related}});
  }
  return list;
}

std::optional<Json> answer(Document& document, const std::string& request, const Json& parameters,
                           const UriFinder& uri_for) {
  const auto offset = [&] { return offset_of(document.text(), parameters.at("position")); };
  if (request == "completion") return completions(document, offset());
  if (request == "definition") return definitions(document, offset(), uri_for);
  if (request == "hover") return hover(document, offset());
  if (request == "documentSymbol") return outline(document);
  if (request == "formatting") return formatting(document);
  return std::nullopt;
}

}  // namespace muster::lsp
