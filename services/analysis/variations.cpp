#include "services/analysis/variations.h"

#include <algorithm>
#include <array>
#include <memory>

#include "compiler/compose/compose.h"
#include "compiler/compose/part_names.h"
#include "compiler/source/text.h"
#include "services/analysis/value_lists.h"
#include "services/analysis/variations_json.h"
#include "services/formats/layout.h"
#include "services/results/results_json.h"
#include "services/results/write.h"

namespace muster {
namespace {

const Outline::Field* field_of_part(const CompiledRules& rules, const Part& part) {
  const auto found = std::ranges::find_if(rules.outline().fields, [&](const Outline::Field& field) {
    return field.name == part.name && field.kind != ir::kNoId &&
           rules.program().kinds[field.kind].name == part.kind;
  });
  return found == rules.outline().fields.end() ? nullptr : &*found;
}

const Outline::Setting& setting_of_part(const CompiledRules& rules, const Part& part) {
  return *std::ranges::find(rules.outline().settings, part.name, &Outline::Setting::name);
}

/// A line can leave a field to its starting value, or give it as a sum.
std::optional<std::string> starting_value(const CompiledRules& rules, const Part& part) {
  const Outline::Field* field = field_of_part(rules, part);
  if (field == nullptr || field->type.base == Type::Base::Pile) return std::nullopt;
  const Type lines = rules.glossary().entity_type(field->kind);
  std::optional<int32_t> line = value_if_any(rules, part.owner, lines);
  // The first of its copies stands for a line that has a quantity.
  if (!line) line = value_if_any(rules, part.owner + (part.has_id ? "_1" : " 1"), lines);
  if (!line) return std::nullopt;
  const std::vector<int32_t>& values = field->role == Outline::Field::Role::Fixed
                                           ? field->values
                                           : rules.program().variables[field->variable].initial;
  return rules.spell(field->type, values.at(*line));
}

std::string present_value(const CompiledRules& rules, const Part& part) {
  if (part.sort == Part::Sort::Setting) {
    const Outline::Setting& setting = setting_of_part(rules, part);
    return rules.spell(setting.type, setting.value);
  }
  if (part.sort == Part::Sort::Cell) {
    const auto table = std::ranges::find(rules.outline().tables, part.owner, &Outline::Table::name);
    return table->rows[part.row][part.column].written.text;
  }
  if (part.sort != Part::Sort::Field) return part.written.text;
  return starting_value(rules, part).value_or(part.written.text);
}

Mistake nothing_to_vary(const CompiledRules& rules, const std::string& name, Span span) {
  std::vector<std::string> known = rules.compilation().policies;
  std::ranges::transform(rules.outline().settings, std::back_inserter(known),
                         &Outline::Setting::name);
  std::string hint = suggestion(name, known);
  const auto is_track = [&](const Outline::Field& field) {
    return field.name == name && field.kind == ir::kNoId;
  };
  if (std::ranges::any_of(rules.outline().fields, is_track))
    hint = " To vary what it starts at, have the rules start it from a setting.";
  return {Code::BadOption, span, "The rules have no setting or choice '{}'.{}", name,
          hint.empty() ? " 'muster describe' lists what can be set." : hint};
}

std::vector<Variation> variations_in(const CompiledRules& rules, Library& library,
                                     const std::vector<std::string>& ranges,
                                     const std::string& flag) {
  Sources& sources = library.sources();
  const bool is_sweep = flag == "--sweep";
  std::vector<Span> names;
  for (const std::string& range : ranges) {
    const Span span = sources.add(flag, range);
    if (find_bad_utf8(range)) throw Mistake(Code::Encoding, span, "This is not UTF-8 text.");
    const size_t sign = find_equals_sign(range);
    if (sign == std::string::npos || trimmed(std::string_view(range).substr(sign + 1)).empty()) {
      throw Mistake(Code::BadOption, span,
                    "This needs a name, '=' and values, as in hand_size=2..6 or night=no,yes.");
    }
    names.push_back({span.file, 0, static_cast<uint32_t>(sign)});
  }

  std::vector<Variation> variations;
  int64_t runs = 1;
  for (const std::optional<Part>& part : find_parts(rules.request(), library, names)) {
    const Span place = names[variations.size()];
    const Span whole{place.file, 0, static_cast<uint32_t>(ranges[variations.size()].size())};
    const std::string name(trimmed(sources.text(place)));
    if (!part) throw nothing_to_vary(rules, name, whole);
    const auto is_same = [&](const Variation& other) { return other.part.label == part->label; };
    if (std::ranges::any_of(variations, is_same)) {
      throw Mistake(Code::BadOption, whole, "'{}' is {} twice.", name,
                    is_sweep ? "swept" : "varied");
    }
    const std::optional<Type> type = type_of_part(rules, *part);
    variations.push_back(
        {name, *part, type, present_value(rules, *part),
         read_value_list(rules, sources, {place.file, place.end + 1, whole.end}, type), flag,
         std::string(sources.text(whole))});
    runs *= std::ssize(variations.back().values);
    if (runs > kMostRuns) {
      throw Mistake(Code::BadOption, whole,
                    "{} can have at most {} runs, and has one for each combination of values.",
                    is_sweep ? "A sweep" : "Tuning", kMostRuns);
    }
  }
  return variations;
}

bool is_gap_or_overlap(const Diagnostic& problem) {
  return problem.code == Code::Gap || problem.code == Code::Overlap;
}

}  // namespace

std::optional<Type> type_of_part(const CompiledRules& rules, const Part& part) {
  if (part.sort == Part::Sort::Setting) return setting_of_part(rules, part).type;
  if (part.sort == Part::Sort::Quantity || part.sort == Part::Sort::Card) return Type::number();
  const Outline::Field* field =
      part.sort == Part::Sort::Field ? field_of_part(rules, part) : nullptr;
  return field == nullptr ? std::nullopt : std::optional(field->type);
}

std::vector<Variation> read_variations(const CompiledRules& rules,
                                       const std::vector<std::string>& ranges,
                                       const std::string& flag) {
  if (ranges.empty()) return {};
  Library library = Library::from(rules.bundle());
  try {
    return variations_in(rules, library, ranges, flag);
  } catch (const Mistake& mistake) {
    throw JobFailure(library.shared_sources(), {mistake.diagnostic});
  }
}

std::vector<SweptValues> combinations_of(const std::vector<Variation>& variations) {
  std::vector<SweptValues> runs(1);
  for (const Variation& variation : variations) {
    std::vector<SweptValues> more;
    more.reserve(runs.size() * variation.values.size());
    for (const SweptValues& run : runs) {
      for (const std::string& value : variation.values)
        more.emplace_back(run).emplace_back(variation.name, value);
    }
    runs = std::move(more);
  }
  return runs;
}

Request request_with(Request request, const std::vector<Variation>& variations,
                     const SweptValues& swept) {
  for (size_t at = 0; at < swept.size(); ++at) {
    (variations[at].part.sort == Part::Sort::Policy ? request.choices : request.settings)
        .push_back(fmt::format("{}={}", swept[at].first, swept[at].second));
  }
  return request;
}

RunTroubles::RunTroubles(const CompiledRules& rules, std::vector<Variation> variations)
    : variations_(std::move(variations)) {
  for (const Diagnostic& warning : rules.compilation().diagnostics)
    is_news(rules.sources(), warning);
}

bool RunTroubles::is_news(const Sources& sources, const Diagnostic& diagnostic) {
  return seen_.insert(render(sources, diagnostic)).second;
}

std::optional<Remarks> RunTroubles::as_typed(const Sources& sources,
                                             const Diagnostic& diagnostic) const {
  if (diagnostic.span.file < 0 || !is_among(sources.name(diagnostic.span), {"--set", "--choose"}))
    return std::nullopt;
  const std::string_view option = sources.locate(diagnostic.span).line_text;
  for (const Variation& variation : variations_) {
    if (!option.starts_with(variation.name + "=")) continue;
    const std::string_view value = option.substr(variation.name.size() + 1);
    if (std::ranges::count(variation.values, value) == 0) continue;
    const auto texts = std::make_shared<Sources>();
    Span values = texts->add(variation.flag, variation.typed);
    values.begin = static_cast<uint32_t>(find_equals_sign(variation.typed) + 1);
    return Remarks{texts,
                   {{diagnostic.severity, diagnostic.code, values,
                     fmt::format("For the value {}: {}", value, diagnostic.message)}}};
  }
  return std::nullopt;
}

bool RunTroubles::is_news(const Remarks& typed) {
  Diagnostic sort = typed.diagnostics.front();
  sort.message.clear();
  return is_news(*typed.sources, sort);
}

void RunTroubles::note_warnings(const CompiledRules& varied) {
  Remarks fresh{varied.shared_sources(), {}};
  for (const Diagnostic& warning : varied.compilation().diagnostics) {
    if (!is_news(varied.sources(), warning)) continue;
    const std::optional<Remarks> typed = as_typed(varied.sources(), warning);
    if (!typed) fresh.diagnostics.push_back(warning);
    if (typed && is_news(*typed)) warnings.push_back(*typed);
  }
  if (!fresh.diagnostics.empty()) warnings.push_back(std::move(fresh));
}

bool RunTroubles::attempt(const SweptValues& swept, const std::function<void()>& work) {
  // Each keeps the texts of its own compilation.
  constexpr size_t kMostShown = 3;
  try {
    work();
    return true;
  } catch (const JobFailure& failure) {
    std::vector<Diagnostic> reasons = failure.reasons;
    std::ranges::stable_sort(reasons, {}, &Diagnostic::severity);
    LeftOut run{swept, LeftOut::Cause::Stopped, reasons.front().message};
    std::optional<Remarks> typed;
    if (dynamic_cast<const Unsound*>(&failure) != nullptr) {
      typed = as_typed(*failure.sources, reasons.front());
      run.cause = is_gap_or_overlap(reasons.front()) ? LeftOut::Cause::UnsoundTable
                                                     : LeftOut::Cause::UnsoundRules;
    }
    if (run.cause != LeftOut::Cause::UnsoundTable && errors.size() < kMostShown &&
        (typed ? is_news(*typed) : is_news(*failure.sources, reasons.front())))
      errors.push_back(typed.value_or(Remarks{failure.sources, {reasons.front()}}));
    if (std::ranges::count(firsts_, run.cause, [](const auto& each) { return each.first; }) == 0) {
      firsts_.emplace_back(
          run.cause, typed ? std::make_exception_ptr(Unsound(typed->sources, typed->diagnostics))
                           : std::current_exception());
    }
    left_out.push_back(std::move(run));
    return false;
  }
}

void RunTroubles::rethrow_first(std::optional<LeftOut::Cause> cause) const {
  for (const auto& [own, failure] : firsts_) {
    if (cause.value_or(own) == own) std::rethrow_exception(failure);
  }
}

std::string RunTroubles::as_text() const {
  constexpr size_t kMostNamed = 8;
  // The runs that share a reason, in the order of the first of each.
  std::vector<std::pair<const LeftOut*, size_t>> groups;
  size_t others = 0;
  for (const LeftOut& run : left_out) {
    const auto same = std::ranges::find(groups, run.reason,
                                        [](const auto& group) { return group.first->reason; });
    if (same != groups.end()) {
      ++same->second;
    } else if (groups.size() < kMostNamed) {
      groups.emplace_back(&run, 0);
    } else {
      ++others;
    }
  }
  std::string text = groups.empty() ? "" : "Left out:\n";
  for (const auto& [first, more] : groups) {
    text +=
        wrapped("  - ", fmt::format("{}{}: {}", swept_as_text(first->swept),
                                    more == 0 ? "" : fmt::format(" and {} more", with_commas(more)),
                                    first->reason));
  }
  return others == 0 ? text : text + fmt::format("  - and {} more\n", with_commas(others));
}

Json left_out_as_json(const std::vector<LeftOut>& left_out) {
  static constexpr std::array kCauses{"unsound_table", "unsound_rules", "stopped", "no_figure"};
  Json list = Json::array();
  for (const LeftOut& run : left_out) {
    list.push_back({{"swept", swept_as_json(run.swept)},
                    {"cause", kCauses.at(static_cast<size_t>(run.cause))},
                    {"reason", run.reason}});
  }
  return list;
}

}  // namespace muster
