#include "services/tuning/tuned_mod.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/check/moments.h"
#include "compiler/compose/cell_names.h"
#include "compiler/compose/part_names.h"
#include "compiler/compose/rosters.h"
#include "compiler/compose/table_edits.h"
#include "compiler/grid/markdown.h"
#include "compiler/source/text.h"
#include "services/analysis/value_lists.h"
#include "services/authoring/new_scenario.h"
#include "services/formats/layout.h"
#include "services/results/settable.h"

namespace muster {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

std::string as_string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\' || byte == '{') literal += '\\';
    literal += byte;
  }
  return literal + '"';
}

std::string as_comment(std::string_view paragraph) {
  std::string lines = wrapped("# ", paragraph);
  for (size_t at = lines.find("\n "); at != std::string::npos; at = lines.find("\n ", at))
    lines[at + 1] = '#';
  return lines;
}

std::string as_markdown_cell(const std::string& text) {
  const bool is_plain =
      without_marks(text) == text && printable(text) == text && text.find('|') == std::string::npos;
  return is_plain ? text : markdown_text(text);
}

/// The last value that each name is given, in the order of the names.
std::map<std::string, std::string> last_of_each(const std::vector<std::string>& options) {
  std::map<std::string, std::string> values;
  for (const std::string_view option : options) {
    const size_t sign = find_equals_sign(option);
    values[normalised(trimmed(option.substr(0, sign)))] = trimmed(option.substr(sign + 1));
  }
  return values;
}

/// Says in the language what a request's options have done.
class ChangeWriter {
 public:
  explicit ChangeWriter(const CompiledRules& rules) : rules_(&rules) {}

  /// An option's roster comes after every mod, so a mod can change its lines only by having them.
  bool takes_in_rosters() const {
    const std::map<std::string, std::string> rosters = last_of_each(rules_->request().rosters);
    return std::ranges::any_of(rules_->compilation().adjustments, [&](const Adjustment& each) {
      return rosters.contains(each.part.kind);
    });
  }

  std::string write() const {
    std::vector<std::string> paragraphs{settings_and_policies()};
    for (const auto& [kind, file] : last_of_each(rules_->request().rosters)) {
      if (takes_in_rosters()) paragraphs.push_back(roster(kind, file));
    }
    paragraphs.push_back(amendments());
    for (const Outline::Table& table : rules_->outline().tables)
      paragraphs.push_back(changes_to(table));
    std::erase(paragraphs, "");
    return fmt::format("{}", fmt::join(paragraphs, "\n"));
  }

 private:
  /// A cell has looser spellings than a rule does.
  std::string as_expression(const std::string& typed, const Type& type) const {
    const std::optional<int32_t> value = value_if_any(*rules_, typed, type);
    if (!value) return type.base == Type::Base::Text ? as_string_literal(typed) : typed;
    std::string spelt = rules_->spell(type, *value);
    if (*value == ir::kNone || *value >= ir::kFirstWord) return spelt;
    if (type.base == Type::Base::Text) return as_string_literal(spelt);
    if (type.base == Type::Base::Entity) {
      const std::string id = rules_->glossary().id_of(type.subject, *value);
      return id.empty() ? as_string_literal(spelt) : id;
    }
    const bool reads_back = value_if_any(*rules_, spelt, type) == value;
    if (type.base == Type::Base::Time && (!reads_back || spelt.starts_with("day "))) {
      return fmt::format("{}:{:02}, day {}", *value % kMinutesPerDay / 60, *value % 60,
                         (*value / kMinutesPerDay) + 1);
    }
    return reads_back ? spelt : typed;
  }

  std::string settings_and_policies() const {
    std::string text;
    const std::map<std::string, std::string> given = last_of_each(rules_->request().settings);
    for (const Outline::Setting& setting : rules_->outline().settings) {
      if (const auto typed = given.find(setting.name); typed != given.end()) {
        text +=
            fmt::format("set {} = {}\n", setting.name, as_expression(typed->second, setting.type));
      }
    }
    for (const auto& [name, policy] : last_of_each(rules_->request().choices))
      text += fmt::format("change policy {}: {}\n", name, policy);
    return text;
  }

  std::string roster(const std::string& kind, const std::string& file) const {
    Library library = Library::from(rules_->bundle());
    Diagnostics heard_already;
    const auto merit = [&](const std::vector<Name>& row) {
      return merit_as_header(row, {kind, {}});
    };
    const Sheet sheet = library.read_data({file, {}}, {});
    TextRows rows;
    for (const std::vector<Name>& row :
         read_sheet(library.sources(), sheet, merit, heard_already)) {
      std::ranges::transform(row, std::back_inserter(rows.emplace_back()), as_markdown_cell,
                             &Name::text);
    }
    return "change roster " + kind + "\n" + barred_rows(rows, "  ");
  }

  std::string amendments() const {
    const std::vector<Adjustment>& all = rules_->compilation().adjustments;
    std::string text;
    for (auto each = all.begin(); each != all.end(); ++each) {
      const Part& part = each->part;
      const auto is_same = [&](const Adjustment& other) { return other.part.label == part.label; };
      const std::optional<Type> type = type_of_part(*rules_, part);
      if (!type || std::any_of(each + 1, all.end(), is_same)) continue;
      const bool is_bare = (part.has_id && is_word(part.owner)) || part.sort == Part::Sort::Card;
      text += fmt::format("change {}{}{}: {} to {}\n", part.kind, part.kind.empty() ? "" : " ",
                          is_bare ? part.owner : as_string_literal(part.owner), part.name,
                          as_expression(each->value.text, *type));
    }
    return text;
  }

  /// Only the rows and columns that change, unless a heading does or would not tell which is meant.
  std::string changes_to(const Outline::Table& table) const {
    std::set<size_t> rows;
    std::set<size_t> columns;
    std::string first_line;
    for (const Adjustment& each : rules_->compilation().adjustments) {
      if (each.part.sort != Part::Sort::Cell || each.part.owner != table.name) continue;
      rows.insert(each.part.row);
      columns.insert(each.part.column);
      first_line = each.part.table_heading;
    }
    if (rows.empty()) return "";
    const size_t height = table.rows.size();
    const size_t width = table.rows.front().size();
    std::set<std::string> side;
    std::set<std::string> top;
    for (const auto& row : table.rows) side.insert(loosely(row.front().written.text));
    for (const auto& cell : table.rows.front()) top.insert(loosely(cell.written.text));
    const bool is_whole =
        rows.contains(0) || columns.contains(0) || side.size() < height || top.size() < width;
    const bool has_conditions = first_line.find(", first match") != std::string::npos;

    TextRows texts;
    for (size_t row = 0; row < height; ++row) {
      if (!is_whole && row > 0 && !rows.contains(row)) continue;
      texts.emplace_back();
      for (size_t column = 0; column < width; ++column) {
        if (!is_whole && column > 0 && !columns.contains(column)) continue;
        // A condition that has been renamed no longer matches its row, so that stays as it was.
        texts.back().push_back(cell_text(table.rows[row][column].written,
                                         is_whole && has_conditions && row > 0 && column == 0));
      }
    }
    return (is_whole ? "change table " + first_line : "change " + table.name) + "\n" +
           barred_rows(texts, "  ");
  }

  /// A formula or a condition is read from the file itself, with the names that it has there.
  std::string cell_text(const Name& cell, bool is_condition) const {
    return is_condition || cell.text.starts_with('{')
               ? text_after_renaming(rules_->sources(), cell.span)
               : as_markdown_cell(cell.text);
  }

  const CompiledRules* rules_;
};

std::string mod_heading(const std::string& title, const std::string& target,
                        const std::vector<std::string>& followed) {
  std::string line = "mod " + as_string_literal(title);
  if (!target.empty()) line += " for " + as_string_literal(target);
  for (const std::string& other : followed)
    line += (&other == &followed.front() ? " after " : ", ") + as_string_literal(other);
  return line + "\n\n";
}

/// The rules with the mod in place of the options that it stands for.
SharedRules compile_with_mod(const CompiledRules& rules, const std::string& mod, bool has_rosters) {
  const std::string name = "the tuned mod";
  Bundle bundle = rules.bundle();
  bundle.files.push_back({name, mod});
  bundle.found[{"", name}] = name;
  Request request = rules.request();
  request.mods.push_back(name);
  request.settings.clear();
  request.choices.clear();
  if (has_rosters) request.rosters.clear();
  return std::make_shared<CompiledRules>(request, Library::from(std::move(bundle)));
}

std::string opening_comment(const Tuning& tuning, bool has_rosters) {
  const Request& request = tuning.rules->request();
  const Figure& figure = tuning.runs.front().figure;
  std::string text = fmt::format(
      "With this, the {} of '{}' is {}{}{}.", tuning.target.is_chance ? "chance" : "mean",
      request.asks.front(), figure_as_text(tuning, figure.value),
      request.given.empty() ? "" : ", given '" + request.given + "'",
      figure.is_exact()
          ? ""
          : fmt::format(", in {} games of seed {}", with_commas(figure.games), tuning.seed));
  std::vector<std::string> options;
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) options.push_back(fmt::format("{} '{}'", flag, value));
  };
  add("--mod", request.mods);
  if (!has_rosters) add("--roster", request.rosters);
  add("--event", request.events);
  add("--fact", request.facts);
  if (!options.empty()) text += fmt::format(" That also needs {}.", fmt::join(options, " "));
  if (has_rosters) text += " It has the rosters in it, so leave out --roster.";
  if (tuning.was_stopped) text += " The tuning was stopped early, so other values may be nearer.";
  return as_comment(text);
}

}  // namespace

std::string tuned_mod(const Tuning& tuning, const Files& files, const std::string& path) {
  const CompiledRules& best = *tuning.best;
  const ChangeWriter writer(best);
  const std::string changes = writer.write();
  const bool has_rosters = writer.takes_in_rosters();
  const std::string title = "Tuned towards " + figure_as_text(tuning, tuning.target.figure);
  std::string target = path.empty() ? "" : best.request().ruleset;
  const auto compile_after = [&](const std::vector<std::string>& others) {
    return compile_with_mod(best, mod_heading(title, target, others) + changes, has_rosters);
  };
  // It names other mods only if it overrules one, since it then needs them to be found.
  std::vector<std::string> followed;
  if (!compile_after(followed)->is_sound()) {
    followed = best.request().mods;
    if (target.empty()) followed.push_back(best.request().ruleset);
    compile_after(followed)->demand_sound();
  }
  if (!path.empty()) {
    target = name_as_found_from(files, target, path);
    for (std::string& other : followed) other = name_as_found_from(files, other, path);
  }
  return opening_comment(tuning, has_rosters) + mod_heading(title, target, followed) + changes;
}

}  // namespace muster
