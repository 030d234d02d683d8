#include "compiler/compose/part_names.h"

#include <algorithm>

#include "compiler/compose/cell_names.h"
#include "compiler/compose/roster_columns.h"
#include "compiler/compose/table_edits.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

using syntax::Binding;
using syntax::Declaration;

std::string field_key(std::string_view heading) { return spelling_key(heading_key(heading)); }

/// A roster line, or a side.
struct NamedLine {
  std::string kind;
  std::string id;
  std::string name;
  /// It is null for a side that no line gives any fields.
  const syntax::Entity* entity = nullptr;

  std::string title() const { return id.empty() ? name : id; }
  std::string as_typed() const { return is_word(title()) ? title() : '"' + title() + '"'; }
};

class PartFinder {
 public:
  PartFinder(const Sources& sources, Span name, const std::vector<const Declaration*>& declarations)
      : sources_(&sources), whole_(name), declarations_(&declarations) {
    for (const Declaration* declaration : declarations) {
      if (const auto* entity = declaration->as<syntax::Entity>()) add_line(*declaration, *entity);
      const auto* field = declaration->as<syntax::Field>();
      if (field != nullptr && field->kind) fields_.push_back(declaration);
    }
    for (const Declaration* declaration : all<syntax::Sides>()) {
      for (const Name& side : declaration->as<syntax::Sides>()->names) {
        const auto is_its_line = [&](const NamedLine& line) {
          return line.kind == "Side" && line.title() == side.text;
        };
        if (std::ranges::none_of(lines_, is_its_line)) lines_.push_back({"Side", side.text});
      }
    }
  }

  std::optional<Part> find() const {
    const std::string_view text = trimmed(sources_->text(whole_));
    const std::string name = normalised(text);
    if (named<syntax::Setting>(name) != nullptr) return Part{Part::Sort::Setting, name, name};
    if (const Declaration* choice = named<syntax::Policy>(name)) {
      const Span answer = choice->as<syntax::Policy>()->answer.span;
      return Part{.sort = Part::Sort::Policy,
                  .label = name,
                  .name = name,
                  .written = {std::string(sources_->text(answer)), answer}};
    }

    const std::string_view head = trimmed(text.substr(0, text.find_first_of("[(.")));
    if (const Declaration* table = named<syntax::Table>(normalised(head)))
      return find_cell(*sources_, *table, piece(text.substr(head.size())).span);
    const size_t dot = text.rfind('.');
    const size_t of = text.find(" of ");
    const bool has_dot = dot != std::string_view::npos;
    if (of != std::string_view::npos &&
        (!has_dot || (is_any_field(text.substr(0, of)) && !is_any_field(text.substr(dot + 1))))) {
      return member(piece(text.substr(of + 4)), piece(text.substr(0, of)));
    }
    const bool has_brackets = is_word(head) && text.find_first_of("[(") == head.size();
    const bool may_be_cell = has_brackets || std::ranges::count(text, '.') > 1;
    if (may_be_cell && !(has_dot && is_any_field(text.substr(dot + 1)))) refuse_table(piece(head));
    if (has_dot) return member(piece(text.substr(0, dot)), piece(text.substr(dot + 1)));
    refuse_half_a_name(piece(text));
    return std::nullopt;
  }

 private:
  void add_line(const Declaration& declaration, const syntax::Entity& entity) {
    NamedLine line{entity.kind.text, entity.has_id ? declaration.name.text : "",
                   entity.has_id ? "" : declaration.name.text, &entity};
    const Binding* name = entity.has_id ? find_binding(entity.bindings, "name") : nullptr;
    if (name != nullptr) {
      const auto* quoted = name->value.as<form::Text>();
      line.name = (quoted == nullptr ? name->value : quoted->pieces.front()).name.text;
    }
    lines_.push_back(std::move(line));
  }

  Name piece(std::string_view view) const {
    return {normalised(unquoted(trimmed(view))), sources_->span_of(whole_, trimmed(view))};
  }

  template <class Body>
  std::vector<const Declaration*> all() const {
    std::vector<const Declaration*> found;
    std::ranges::copy_if(*declarations_, std::back_inserter(found),
                         [](const Declaration* each) { return each->as<Body>() != nullptr; });
    return found;
  }

  template <class Body>
  const Declaration* named(const std::string& name) const {
    const auto found = std::ranges::find_if(*declarations_, [&](const Declaration* each) {
      return each->as<Body>() != nullptr && each->name.text == name;
    });
    return found == declarations_->end() ? nullptr : *found;
  }

  static std::vector<std::string> names_of(const std::vector<const Declaration*>& declarations) {
    std::vector<std::string> names(declarations.size());
    std::ranges::transform(declarations, names.begin(),
                           [](const Declaration* each) { return each->name.text; });
    return names;
  }

  /// With no kind, it is the first field of that name in any.
  const Declaration* field_of(const std::string& kind, std::string_view name) const {
    const Declaration* found = nullptr;
    for (const Declaration* field : fields_) {
      if (!kind.empty() && field->as<syntax::Field>()->kind.text != kind) continue;
      if (field->name.text == name) return field;
      if (found == nullptr && field_key(field->name.text) == field_key(name)) found = field;
    }
    return found;
  }

  bool is_any_field(std::string_view name) const {
    return field_of("", name) != nullptr || is_quantity_heading(std::string(name));
  }

  [[noreturn]] void refuse_table(const Name& name) const {
    const std::vector<std::string> tables = names_of(all<syntax::Table>());
    std::string hint = suggestion(name.text, tables);
    if (hint.empty() && !tables.empty())
      hint = fmt::format(" They have {}.", listed(tables, "and"));
    throw Mistake(Code::UnknownName, name.span, "The rules have no table '{}'.{}", name.text, hint);
  }

  /// For a field with no line, or a line or a deck with nothing after it.
  void refuse_half_a_name(const Name& name) const {
    if (const Declaration* field = field_of("", name.text)) {
      const std::string& kind = field->as<syntax::Field>()->kind.text;
      throw Mistake(Code::Incomplete, name.span, "'{}' is a field of {}. Say whose, as in {}.{}.",
                    name.text, kind, first_line_of(kind), field->name.text);
    }
    if (named<syntax::Deck>(name.text) != nullptr || !lines_called(name.text).empty())
      member(name, {"", name.span});
  }

  std::string first_line_of(const std::string& kind) const {
    const auto line = std::ranges::find(lines_, kind, &NamedLine::kind);
    return line == lines_.end() ? "NAME" : line->as_typed();
  }

  /// Within a kind an id comes before a name, and either comes before a looser spelling.
  std::vector<const NamedLine*> lines_called(const std::string& text,
                                             const std::string& kind = "") const {
    const std::string key = spelling_key(text);
    std::vector<const NamedLine*> by_id;
    std::vector<const NamedLine*> by_name;
    std::vector<const NamedLine*> by_spelling;
    for (const NamedLine& line : lines_) {
      if (text.empty() || (!kind.empty() && line.kind != kind)) continue;
      if (line.id == text) by_id.push_back(&line);
      if (line.name == text) by_name.push_back(&line);
      if (spelling_key(line.id) == key || spelling_key(line.name) == key)
        by_spelling.push_back(&line);
    }
    std::erase_if(by_name, [&](const NamedLine* line) {
      return std::ranges::count(by_id, line->kind, &NamedLine::kind) > 0;
    });
    by_name.insert(by_name.end(), by_id.begin(), by_id.end());
    if (!by_name.empty()) return by_name;
    const size_t gap = text.find_first_of(" .");
    if (!by_spelling.empty() || !kind.empty() || gap == 0 || gap == std::string::npos)
      return by_spelling;
    return lines_called(std::string(unquoted(trimmed(std::string_view(text).substr(gap + 1)))),
                        text.substr(0, gap));
  }

  [[noreturn]] void refuse_line(const Name& owner, const Name& field) const {
    if (named<syntax::Kind>(owner.text) != nullptr || owner.text == "Side") {
      throw Mistake(Code::Incomplete, owner.span, "{} is a kind. Name one of them, as in {}.{}.",
                    owner.text, first_line_of(owner.text), field.text);
    }
    const size_t last_word = owner.text.find_last_of(" _");
    if (last_word != std::string::npos && is_digits(owner.text.substr(last_word + 1))) {
      for (const NamedLine* line : lines_called(owner.text.substr(0, last_word))) {
        if (quantity_of(*line) == nullptr) continue;
        throw Mistake(Code::NotSettable, owner.span,
                      "The copies of a roster line change together, as {}.{}. To change one of "
                      "them, give it a line of its own.",
                      line->as_typed(), field.text);
      }
    }
    std::vector<std::string> known = names_of(all<syntax::Deck>());
    std::ranges::copy(names_of(all<syntax::Table>()), std::back_inserter(known));
    std::string hint;
    for (const NamedLine& line : lines_) {
      known.push_back(line.title());
      if (hint.empty() && owner && lower_case(line.name).starts_with(lower_case(owner.text)))
        hint = fmt::format(" Did you mean '{}'?", line.title());
    }
    if (hint.empty()) hint = suggestion(owner.text, known);
    throw Mistake(Code::UnknownName, owner.span,
                  "No roster line, side, deck or table is called '{}'.{}", owner.text,
                  hint.empty() ? " 'muster describe' lists what can be set." : hint);
  }

  Part member(const Name& owner, const Name& field) const {
    if (const Declaration* deck = named<syntax::Deck>(owner.text)) return card(*deck, field);
    std::vector<const NamedLine*> lines = lines_called(owner.text);
    if (lines.empty()) refuse_line(owner, field);
    const auto lacks_it = [&](const NamedLine* line) {
      return field_of(line->kind, field.text) == nullptr;
    };
    if (!std::ranges::all_of(lines, lacks_it)) std::erase_if(lines, lacks_it);
    const NamedLine& line = *lines.front();
    if (lines.size() > 1 && lines.back()->kind != line.kind) {
      throw Mistake(Code::Ambiguous, owner.span,
                    "{0} and {1} each have a line called '{2}'. Put the kind first, as in {0} "
                    "{3}.{4}.",
                    line.kind, lines.back()->kind, owner.text, line.as_typed(), field.text);
    }
    if (lines.size() > 1) {
      throw Mistake(Code::Ambiguous, owner.span,
                    "More than one {} is called '{}'. Give them ids to tell them apart.", line.kind,
                    owner.text);
    }
    return field_part(line, field);
  }

  const Binding* quantity_of(const NamedLine& line) const {
    if (line.entity == nullptr) return nullptr;
    const auto found = std::ranges::find_if(line.entity->bindings, [&](const Binding& binding) {
      return is_quantity_heading(binding.name.text) &&
             field_of(line.kind, binding.name.text) == nullptr;
    });
    return found == line.entity->bindings.end() ? nullptr : &*found;
  }

  Name written(const Binding* binding) const {
    if (binding == nullptr) return {};
    const syntax::Expr& value = binding->value;
    return value.is<form::Cell>() ? value.name
                                  : Name{std::string(sources_->text(value.span)), value.span};
  }

  Part field_part(const NamedLine& line, const Name& name) const {
    Part part{.owner = line.title(), .kind = line.kind, .has_id = !line.id.empty()};
    const Declaration* field = field_of(line.kind, name.text);
    if (field != nullptr && field->as<syntax::Field>()->role == syntax::Field::Role::Derived) {
      throw Mistake(Code::NotSettable, name.span,
                    "'{}' is worked out from other values. Set one of those.", name.text)
          .with_note(field->name.span, "It is defined here.");
    }
    if (field != nullptr) {
      part.sort = Part::Sort::Field;
      part.name = field->name.text;
      if (line.entity != nullptr)
        part.written = written(find_binding(line.entity->bindings, part.name));
    } else if (is_quantity_heading(name.text) && line.kind != "Side") {
      const Binding* column = quantity_of(line);
      part.sort = Part::Sort::Quantity;
      part.name = column == nullptr ? "quantity" : heading_key(column->name.text);
      part.written = written(column);
      if (!part.written) part.written.text = "1";
    } else {
      std::vector<std::string> known;
      for (const Declaration* each : fields_) {
        const auto& declared = *each->as<syntax::Field>();
        if (declared.kind.text == line.kind && declared.role != syntax::Field::Role::Derived)
          known.push_back(each->name.text);
      }
      throw unknown_member(line.kind + " " + line.as_typed(), "field", name, known);
    }
    part.label = fmt::format("{} {}.{}", line.kind, line.as_typed(), part.name);
    return part;
  }

  Part card(const Declaration& deck, const Name& name) const {
    const auto& body = *deck.as<syntax::Deck>();
    if (body.kind) {
      throw Mistake(Code::NotSettable, whole_,
                    "The cards of {} are the lines of the roster {}. Set one of those.",
                    deck.name.text, body.kind.text);
    }
    std::vector<std::string> known;
    for (const Binding& count : body.counts) {
      known.push_back(count.name.text);
      if (loosely(count.name.text) != loosely(name.text)) continue;
      return {.sort = Part::Sort::Card,
              .label = deck.name.text + "." + count.name.text,
              .name = count.name.text,
              .owner = deck.name.text,
              .written = written(&count)};
    }
    throw unknown_member(deck.name.text, "card", name, known);
  }

  static Mistake unknown_member(const std::string& owner, std::string_view noun, const Name& name,
                                const std::vector<std::string>& known) {
    if (!name && !known.empty()) {
      return {Code::Incomplete,
              name.span,
              "Say which {}, as in {}.{}. It has {}.",
              noun,
              owner,
              known.front(),
              listed(known, "and")};
    }
    std::string hint = suggestion(name.text, known);
    if (hint.empty() && !known.empty()) hint = fmt::format(" It has {}.", listed(known, "and"));
    return {Code::UnknownName, name.span, "{} has no {} '{}'.{}", owner, noun, name.text, hint};
  }

  const Sources* sources_;
  Span whole_;
  const std::vector<const Declaration*>* declarations_;
  std::vector<NamedLine> lines_;
  /// Those of kinds.
  std::vector<const Declaration*> fields_;
};

}  // namespace

size_t find_equals_sign(std::string_view option) {
  int32_t depth = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < option.size(); ++at) {
    const char byte = option[at];
    if (byte == '=' && depth <= 0 && !is_quoted) return at;
    if (byte == '"' && depth <= 0) is_quoted = !is_quoted;
    if (byte == '[' || byte == '(') ++depth;
    if (byte == ']' || byte == ')') --depth;
  }
  return option.find('=');
}

std::string_view unquoted(std::string_view text) {
  using Marks = std::pair<std::string_view, std::string_view>;
  for (const auto& [open, close] :
       {Marks("\"", "\""), Marks("'", "'"), Marks("\u201C", "\u201D")}) {
    if (text.size() >= open.size() + close.size() && text.starts_with(open) &&
        text.ends_with(close))
      return text.substr(open.size(), text.size() - open.size() - close.size());
  }
  return text;
}

std::optional<Part> find_part(const Sources& sources, Span name,
                              const std::vector<const Declaration*>& declarations) {
  demand_token_fits(name);
  return PartFinder(sources, name, declarations).find();
}

const Binding* find_binding(const std::vector<Binding>& bindings, const std::string& name) {
  const auto column_headed = [&](const auto& key_of_heading) {
    return std::ranges::find_if(bindings, [&](const Binding& binding) {
      return binding.value.is<form::Cell>() && key_of_heading(binding.name.text) == field_key(name);
    });
  };
  auto found =
      std::ranges::find(bindings, name, [](const Binding& each) { return each.name.text; });
  if (found == bindings.end()) found = column_headed(field_key);
  // As in "Move (in)".
  if (found == bindings.end()) {
    found = column_headed([](const std::string& heading) {
      return heading.ends_with(')') ? field_key(heading.substr(0, heading.rfind('('))) : "";
    });
  }
  return found == bindings.end() ? nullptr : &*found;
}

}  // namespace muster
