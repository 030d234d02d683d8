#include "compiler/grid/markdown.h"

#include <cmark-gfm.h>

#include <cctype>
#include <memory>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

bool is_inside_word(std::string_view text, size_t at) {
  const auto is_letter = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0;
  };
  return at > 0 && at + 1 < text.size() && is_letter(text[at - 1]) && is_letter(text[at + 1]);
}

/// The cell as one paragraph. The bar before it keeps a cell such as "- 1" or "> 3" from being a
/// list or a quotation.
std::string as_paragraph(std::string_view cell) {
  std::string paragraph = "| ";
  for (size_t at = 0; at < cell.size(); ++at) {
    // The stars of 2*d6*3 multiply.
    if (cell[at] == '*' && is_inside_word(cell, at)) paragraph += '\\';
    if (!cell.substr(at).starts_with("\\|")) paragraph += cell[at];
  }
  return paragraph;
}

std::string_view words_of(cmark_node* node) {
  const char* literal = cmark_node_get_literal(node);
  const std::string_view words = literal == nullptr ? "" : literal;
  const bool is_break = cmark_node_get_type(node) == CMARK_NODE_HTML_INLINE &&
                        (words == "<br>" || words == "<br/>" || words == "<br />");
  return is_break ? " " : words;
}

}  // namespace

size_t find_bar(std::string_view text) {
  size_t at = text.find('|');
  while (at != std::string_view::npos && at > 0 && text[at - 1] == '\\')
    at = text.find('|', at + 1);
  return at;
}

std::string without_marks(std::string_view cell) {
  const bool is_formula = cell.starts_with('{');
  if (is_formula || cell.size() > limits::kTokenBytes ||
      cell.find_first_of("*_[`\\<&") == std::string_view::npos) {
    return std::string(cell);
  }
  const std::string paragraph = as_paragraph(cell);
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(paragraph.data(), paragraph.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()),
                                                                     cmark_iter_free);
  std::string text;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE)
    text += words_of(cmark_iter_get_node(walk.get()));
  return std::string(trimmed(std::string_view(text).substr(1)));
}

std::string markdown_text(std::string_view text) {
  const std::string shown = printable(text);
  std::string cell;
  for (size_t at = 0; at < shown.size(); ++at) {
    const bool is_mark = std::string_view("*[`\\<&|~").find(shown[at]) != std::string_view::npos ||
                         (shown[at] == '_' && !is_inside_word(shown, at));
    if (is_mark) cell += '\\';
    cell += shown[at];
  }
  return cell;
}

}  // namespace muster
