#include <algorithm>

#include "compiler/source/text.h"
#include "services/formats/html.h"
#include "services/formats/json.h"
#include "services/formats/layout.h"
#include "services/report/arrival_sheets.h"

namespace muster {
namespace {

using Sheet = ArrivalSheets::Sheet;
using Entry = ArrivalSheets::Entry;

std::vector<std::string> notes_for(const ArrivalSheets& all, const Sheet& sheet) {
  std::vector<std::string> notes = all.notes;
  if (!sheet.withheld.empty()) {
    notes.insert(notes.begin(),
                 fmt::format("Withheld, since it rests on another side's secrets: {}.",
                             listed(sheet.withheld, "and")));
  }
  return notes;
}

std::string sheet_as_text(const ArrivalSheets& all, const Sheet& sheet) {
  size_t widest = 0;
  for (const Entry& entry : sheet.entries)
    widest = std::max(widest, display_width(printable(entry.when)));
  std::string text = printable(all.title + ": " + sheet.side) + "\n\n";
  for (const std::string& briefing : sheet.briefings) text += wrapped("", briefing) + "\n";
  for (const Entry& entry : sheet.entries) {
    const std::string padding(widest - display_width(printable(entry.when)), ' ');
    text +=
        printable(fmt::format("[ ] {}{}  {} of {}", entry.when, padding, entry.what, entry.who)) +
        "\n";
  }
  std::string_view when;
  for (const ArrivalSheets::Told& told : sheet.told) {
    if (std::exchange(when, told.when) != told.when) text += "\n" + printable(told.when) + "\n";
    text += wrapped("  ", told.text);
  }
  text += "\nNotes\n";
  for (const std::string& note : notes_for(all, sheet)) text += wrapped("  - ", note);
  return text;
}

Markup sheet_as_html(const ArrivalSheets& all, const Sheet& sheet) {
  std::vector<std::vector<Markup>> rows{{"Who", "What", "When", "Done"}};
  for (const Entry& entry : sheet.entries) rows.push_back({entry.who, entry.what, entry.when, ""});
  Markup body;
  for (const std::string& briefing : sheet.briefings) body += Markup::tags("<p>{}</p>\n", briefing);
  if (!sheet.entries.empty()) body += html_table({}, rows);
  std::string_view when;
  for (const ArrivalSheets::Told& told : sheet.told) {
    if (std::exchange(when, told.when) != told.when)
      body += Markup::tags("<h3>{}</h3>\n", told.when);
    body += Markup::tags("<p>{}</p>\n", told.text);
  }
  Markup notes = Markup::tags("<h3>{}</h3>\n", std::string("Notes"));
  for (const std::string& note : notes_for(all, sheet))
    notes += Markup::tags("<p class=\"note\">{}</p>\n", note);
  return Markup::tags("<section class=\"sheet\"><h1>{}: {}</h1>\n{}{}</section>\n", all.title,
                      sheet.side, body, notes);
}

Json sheet_as_json(const Sheet& sheet) {
  Json entries = Json::array();
  for (const Entry& entry : sheet.entries)
    entries.push_back({{"who", entry.who}, {"what", entry.what}, {"when", entry.when}});
  Json told = Json::array();
  for (const ArrivalSheets::Told& each : sheet.told)
    told.push_back({{"when", each.when}, {"text", each.text}});
  return {{"side", sheet.side},
          {"briefings", sheet.briefings},
          {"entries", entries},
          {"told", told},
          {"withheld", sheet.withheld}};
}

}  // namespace

std::string ArrivalSheets::write(OutputFormat format) const {
  if (format == OutputFormat::AsHtml) {
    Markup body;
    for (const Sheet& sheet : sheets) body += sheet_as_html(*this, sheet);
    return body.as_page(title);
  }
  if (format == OutputFormat::AsJson) {
    Json document{
        {"format", kJsonFormat}, {"ruleset", title}, {"sheets", Json::array()}, {"notes", notes}};
    for (const Sheet& sheet : sheets) document["sheets"].push_back(sheet_as_json(sheet));
    return json_text(document);
  }
  std::string text;
  // A form feed starts a new page on a printer.
  for (const Sheet& sheet : sheets)
    text += (text.empty() ? "" : "\f\n") + sheet_as_text(*this, sheet);
  return text;
}

}  // namespace muster
