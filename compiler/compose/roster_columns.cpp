#include "compiler/compose/roster_columns.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/compose/rosters.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

using syntax::Binding;
using syntax::Declaration;

/// As "Str" and "Strength (men)" are like `strength`.
bool is_near_miss(const std::string& key, const std::string& field) {
  constexpr size_t kShortest = 3;
  const std::string name = heading_key(field);
  return closest(key, {name}) || key == name ||
         (key.size() >= kShortest && name.starts_with(key)) || key.starts_with(name + "_") ||
         (is_quantity_heading(key) && is_quantity_heading(name));
}

class RosterColumns {
 public:
  RosterColumns(const std::vector<Declaration>& declarations, Diagnostics& diagnostics)
      : diagnostics_(&diagnostics) {
    fields_["Side"];
    for (const Declaration& declaration : declarations) {
      if (declaration.as<syntax::Kind>() != nullptr) fields_[declaration.name.text];
      const auto* field = declaration.as<syntax::Field>();
      if (field != nullptr && field->kind && field->role != syntax::Field::Role::Derived) {
        fields_[field->kind.text].emplace(spelling_key(heading_key(declaration.name.text)),
                                          &declaration);
      }
    }
  }

  /// Takes the line's quantity out of it, if it has one.
  std::optional<Name> settle(syntax::Entity& line) {
    const auto fields = fields_.find(line.kind.text);
    if (fields == fields_.end()) return std::nullopt;
    std::set<std::string> given;
    std::vector<Binding> kept;
    std::vector<Binding> others;
    for (Binding& binding : line.bindings) {
      const std::optional<std::string> field = field_for(binding, fields->second);
      if (field && !given.insert(*field).second && binding.value.is<form::Cell>()) {
        diagnostics_->add(Mistake(Code::Duplicate, binding.name.span,
                                  "There are two columns headed '{}'.", binding.name.text));
      }
      if (field) binding.name.text = *field;
      (field ? kept : others).push_back(std::move(binding));
    }

    std::optional<Name> quantity;
    std::vector<Name> unused;
    for (Binding& binding : others) {
      const bool is_column = binding.value.is<form::Cell>();
      if (is_column && names_kind(binding.name, line.kind) && given.insert("name").second) {
        kept.push_back({{"name", binding.name.span}, binding.value, binding.span});
        continue;
      }
      const bool is_slip = may_be_slip(binding.name, line, fields->second, given);
      if (!is_slip && !quantity && is_quantity_heading(binding.name.text) &&
          line.kind.text != "Side") {
        quantity = {binding.value.is<form::Cell, form::Number>() ? binding.value.name.text : "?",
                    binding.value.span};
      } else if (!is_slip && is_column) {
        if (noted_.insert(binding.name.span).second) unused.push_back(binding.name);
      } else {
        kept.push_back(std::move(binding));
      }
    }
    line.bindings = std::move(kept);
    if (!unused.empty()) note(unused, line.kind);
    return quantity;
  }

 private:
  /// By the spelling that a heading has to share.
  using KindFields = std::multimap<std::string, const Declaration*>;

  /// For a heading such as "Move (in)", if that is the field's own unit.
  static std::optional<std::string> field_in_unit(const std::string& heading,
                                                  const KindFields& fields) {
    const size_t bracket = std::min(heading.rfind('('), heading.size());
    const auto found = fields.find(spelling_key(heading_key(heading.substr(0, bracket))));
    if (found == fields.end()) return std::nullopt;
    const std::string unit = heading_key(heading.substr(bracket));
    const std::string type =
        lower_case(std::get<syntax::Field>(found->second->body).type.name.text);
    const bool is_its_unit = !type.empty() && (unit == type || (type == "inches" && unit == "in"));
    return is_its_unit ? std::optional(found->second->name.text) : std::nullopt;
  }

  static std::optional<std::string> field_for(const Binding& binding, const KindFields& fields) {
    const std::string& heading = binding.name.text;
    if (heading == "name") return heading;
    const auto [first, last] = fields.equal_range(spelling_key(heading_key(heading)));
    if (first == last && heading.ends_with(')') && binding.value.is<form::Cell>())
      return field_in_unit(heading, fields);
    if (std::any_of(first, last,
                    [&](const auto& field) { return field.second->name.text == heading; }))
      return heading;
    const bool has_one = first != last && std::next(first) == last;
    return has_one && binding.value.is<form::Cell>() ? std::optional(first->second->name.text)
                                                     : std::nullopt;
  }

  /// Whether it is like a field that nothing else in the line gives.
  bool may_be_slip(const Name& heading, const syntax::Entity& line, const KindFields& fields,
                   const std::set<std::string>& given) {
    // Past this many, comparing each with every field would take too long.
    constexpr size_t kMostStrangeColumns = 500;
    const auto [verdict, is_new] = slips_.try_emplace(heading.span, true);
    if (!is_new || slips_.size() > kMostStrangeColumns) return verdict->second;
    const std::string key = heading_key(heading.text);
    return verdict->second = std::ranges::any_of(fields, [&](const auto& entry) {
             const std::string& field = entry.second->name.text;
             return !given.contains(field) && !(line.owner && field == "side") &&
                    is_near_miss(key, field);
           });
  }

  void note(const std::vector<Name>& headings, const Name& kind) const {
    std::vector<std::string> quoted;
    bool may_count = false;
    for (const Name& heading : headings) {
      quoted.push_back(heading ? "'" + heading.text + "'" : "one with no heading");
      may_count |= heading.text == "#" ||
                   is_among(heading_key(heading.text), {"no", "num", "number", "amount"});
    }
    diagnostics_->warn(
        Code::PassedOver, headings.front().span,
        fmt::format(
            "{} has no field for {} passed over: {}.{}", kind.text,
            headings.size() == 1 ? "this column, so it is" : "these columns, so they are",
            listed(quoted, "and"),
            may_count ? " A column that says how many there are of each line is headed 'quantity'."
                      : ""));
  }

  Diagnostics* diagnostics_;
  std::map<std::string, KindFields> fields_;
  std::map<Span, bool> slips_;
  std::set<Span> noted_;
};

int32_t read_quantity(const Name& cell) {
  std::string digits = spelling_key(cell.text);
  if (digits.starts_with('x')) digits.erase(0, 1);
  if (digits.ends_with('x')) digits.pop_back();
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  if (!cell) return 1;
  if (is_digits(digits) && digits.size() < 10) return std::stoi(digits);
  throw Mistake(Code::BadValue, cell.span, "A quantity is a whole number, such as 3.");
}

/// One of several that a line stands for, such as "Line infantry 2" with the id `Line_2`.
Declaration numbered_copy(Declaration line, int32_t number) {
  auto& entity = std::get<syntax::Entity>(line.body);
  line.name.text += fmt::format("{}{}", entity.has_id ? '_' : ' ', number);
  for (Binding& binding : entity.bindings) {
    const auto* quoted = binding.value.as<form::Text>();
    const Name& name = quoted == nullptr ? binding.value.name : quoted->pieces.front().name;
    if (binding.name.text == "name" && name) {
      binding.value = syntax::cell({fmt::format("{} {}", name.text, number), binding.value.span});
    }
  }
  return line;
}

}  // namespace

bool is_quantity_heading(const std::string& heading) {
  return is_among(heading_key(heading), {"quantity", "qty", "count", "copies", "how_many"});
}

void settle_columns(std::vector<Declaration>& declarations, Diagnostics& diagnostics) {
  std::map<size_t, int32_t> quantities;
  int64_t entities = 0;
  uint64_t cells = 0;
  RosterColumns columns(declarations, diagnostics);
  for (size_t at = 0; at < declarations.size(); ++at) {
    auto* line = std::get_if<syntax::Entity>(&declarations[at].body);
    if (line == nullptr) continue;
    int32_t copies = 1;
    if (const auto quantity = columns.settle(*line))
      diagnostics.attempt([&] { copies = read_quantity(*quantity); });
    entities += copies;
    if (copies != 1) quantities[at] = copies;
    if (quantities.empty()) continue;
    // A copy costs what its words would have, had they been typed.
    for (const Binding& binding : line->bindings)
      cells += uint64_t{1} * copies * (1 + (binding.value.name.text.size() / 32));
    cells += uint64_t{1} * copies * (declarations[at].name.text.size() / 32);
    if (entities > limits::kEntities || cells > limits::kWords) {
      throw Abandoned(
          {Code::Limit, declarations[at].span,
           "With their quantities, the rosters can have at most {} lines and {} cells in all.",
           with_commas(limits::kEntities), with_commas(limits::kWords)});
    }
  }
  if (quantities.empty()) return;
  std::vector<Declaration> all;
  for (size_t at = 0; at < declarations.size(); ++at) {
    const auto copies = quantities.find(at);
    if (copies == quantities.end()) {
      all.push_back(std::move(declarations[at]));
      continue;
    }
    for (int32_t number = 1; number <= copies->second; ++number)
      all.push_back(numbered_copy(declarations[at], number));
  }
  declarations = std::move(all);
}

}  // namespace muster
