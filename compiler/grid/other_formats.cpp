#include "compiler/grid/other_formats.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace muster {

std::optional<std::string> other_format_of(std::string_view start) {
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
    return "is a workbook or a zip archive. From the spreadsheet, save the sheet as 'CSV UTF-8'.";
  }
  if (start.starts_with("%PDF-"))
    return "is a PDF. Copy the table into a spreadsheet, and save that as 'CSV UTF-8'.";

  constexpr size_t kTelling = 200;
  std::string signs(start.substr(0, kTelling));
  std::erase_if(
      signs, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; });
  const auto starts_with_any = [&](std::initializer_list<std::string_view> openings) {
    return std::ranges::any_of(openings, [&](std::string_view opening) {
      return lower_case(signs.substr(0, opening.size())) == opening;
    });
  };
  if (starts_with_any({"<!doctypehtml", "<html", "<table"})) {
    return "is a web page. Copy the table from a browser into a spreadsheet, and save that as 'CSV "
           "UTF-8'.";
  }
  const bool has_nested_tags = signs.starts_with('<') && !signs.starts_with("<!--") &&
                               signs.find('>') != std::string::npos &&
                               signs.find('>') == signs.find("><") &&
                               signs.find_first_of(",;|") > signs.find('>');
  if (starts_with_any({"<?xml"}) || has_nested_tags) {
    return "is XML. Export it as CSV, with a header and then a line for each row.";
  }
  if (starts_with_any({"[{", "[[\"", "[\"", "[]", "{\"", "{}"})) {
    return "is JSON. Export it as CSV, with a header and then a line for each row.";
  }
  return std::nullopt;
}

}  // namespace muster
