#include "services/formats/html.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr std::string_view kStyle = R"(
:root { color: #1d2126; background: #fff; font: 16px/1.45 system-ui, sans-serif; print-color-adjust: exact; }
body { max-width: 62rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere; }
h1 { margin: .4rem 0; font-size: 1.9rem; line-height: 1.15; }
h2 { margin: 2rem 0 .3rem; border-bottom: 2px solid; font-size: 1.25rem; break-after: avoid; }
h3, figcaption, caption { margin: .8rem 0 .2rem; font-size: 1rem; font-weight: 600; text-align: left; break-after: avoid; }
p { margin: .3rem 0; }
.note, small, .axis { color: #545c66; font-size: .85rem; font-weight: 400; }
.note { break-after: avoid; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); gap: 0 2rem; }
figure { margin: 0; max-width: 34rem; break-inside: avoid; }
svg { display: block; width: 100%; }
svg text { font-size: 12px; fill: #545c66; }
.key { margin: .2rem 0; padding: 0; list-style: none; font-size: .85rem; }
.key svg { display: inline; width: 1.8rem; height: .6rem; margin-right: .4rem; }
.heat { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 7fr) 8rem; gap: 0 .6rem; align-items: center;
        font-size: .85rem; line-height: 1.25; padding: 1px 0; break-inside: avoid; }
.heat svg { height: 1rem; background: #f1f3f5; }
.heat > :last-child { text-align: right; }
.axis { display: flex; justify-content: space-between; }
.wide { overflow-x: auto; break-inside: avoid; }
table { border-collapse: collapse; margin-bottom: .6rem; overflow-wrap: normal; }
th, td { border: 1px solid #c5cad1; padding: .2rem .55rem; text-align: left; vertical-align: top; }
thead th { background: #f1f3f5; }
td small { margin-left: .4rem; white-space: nowrap; }
tr { break-inside: avoid; }
.sheet + .sheet { break-before: page; margin-top: 3rem; }
.blank { min-width: 7rem; }
@media screen and (max-width: 36rem) {
  .heat { grid-template-columns: minmax(0, 1fr) auto; margin-top: .3rem; }
  .heat > :nth-child(2) { grid-area: 2 / 1 / 3 / 3; }
}
@media print { :root { font-size: 10pt; } body { max-width: none; padding: 0; } .wide { overflow: visible; } }
@page { margin: 14mm; }
)";

}  // namespace

Markup::Markup(std::string_view text) {
  for (const char byte : printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(byte) != std::string_view::npos;
    source_ += is_markup ? fmt::format("&#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
}

Markup html_table(const Markup& caption, const std::vector<std::vector<Markup>>& rows) {
  Markup inside = caption.empty() ? Markup() : Markup::tags("<caption>{}</caption>", caption);
  Markup header;
  for (const Markup& cell : rows.front()) header += Markup::tags("<th>{}</th>", cell);
  inside += Markup::tags("<thead><tr>{}</tr></thead>\n", header);
  for (const auto& row : std::span(rows).subspan(1)) {
    Markup cells;
    for (const Markup& cell : row) cells += Markup::tags("<td>{}</td>", cell);
    inside += Markup::tags("<tr>{}</tr>\n", cells);
  }
  return Markup::tags("<div class=\"wide\"><table>{}</table></div>\n", inside);
}

std::string Markup::as_page(std::string_view title) const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     Markup(title).source_, kStyle, source_);
}

}  // namespace muster
