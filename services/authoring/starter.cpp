#include "services/authoring/starter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "compiler/source/text.h"
#include "services/analysis/analysis.h"
#include "services/authoring/formatter.h"
#include "services/formats/layout.h"

namespace muster {
namespace {

using Base = Type::Base;

constexpr int32_t kLinesInRoster = 2;
constexpr int32_t kVariants = 4;

/// Which kinds have a roster, and for each column which of a few sample values it starts from.
struct Plan {
  std::vector<bool> has_roster;
  std::map<const Outline::Field*, int32_t> columns;
};

class Starter {
 public:
  Starter(const CompiledRules& system, std::string name)
      : system_(system),
        program_(system.program()),
        outline_(system.outline()),
        name_(std::move(name)) {
    has_sides_ = std::ranges::count(system.compilation().symbols, "side", &Symbol::sort) > 0;
    sides_ = has_sides_ ? program_.kinds[ir::kSideKind].entities
                        : std::vector<std::string>{"Red", "Blue"};
  }

  Plan first_plan() const {
    Plan plan;
    for (const ir::Kind& kind : program_.kinds) plan.has_roster.push_back(kind.size() == 0);
    for (const Outline::Field& field : outline_.fields) {
      if (field.kind > ir::kSideKind && field.is_required) plan.columns[&field] = 0;
    }
    return plan;
  }

  /// Those that differ from it in one way, with the gentlest changes first.
  std::vector<Plan> neighbours(const Plan& plan) const {
    std::vector<Plan> others;
    for (const Outline::Field& field : outline_.fields) {
      if (field.kind <= ir::kSideKind || !plan.has_roster[field.kind] ||
          field.type.base == Base::Pile)
        continue;
      for (int32_t variant = 0;
           variant <
           (field.type.base == Base::Word || field.type.base == Base::YesNo ? kVariants : 1);
           ++variant) {
        others.emplace_back(plan).columns[&field] = variant;
      }
    }
    for (size_t kind = plan.has_roster.size(); kind-- > 0;) {
      if (plan.has_roster[kind]) others.emplace_back(plan).has_roster[kind] = false;
    }
    return others;
  }

  std::string write(const Plan& plan) const {
    std::string text =
        fmt::format("{}muster 1\nruleset \"My scenario\" extends \"{}\"\n\n",
                    comment(fmt::format("A scenario for {}. Change whatever you like, and then try "
                                        "'muster check', 'muster odds', "
                                        "'muster report' or 'muster play' on this file.",
                                        program_.title)),
                    name_);
    if (!has_sides_) text += "# The first side moves first.\nsides Red, Blue\n";
    if (const auto& why = system_.compilation().unplayable;
        why && why->message.find("its length") != std::string::npos) {
      text +=
          program_.calendar.turn_starts.empty() ? "play 8 turns\n" : "play 24 turns from 8 AM\n";
    }
    for (int32_t kind = 0; kind < std::ssize(program_.kinds); ++kind) {
      if (kind != ir::kSideKind && program_.kinds[kind].size() == 0)
        text += "\n" + roster(plan, kind);
    }
    if (!outline_.settings.empty()) text += "\n# To change a setting, take away its '#'.\n";
    for (const Outline::Setting& setting : outline_.settings) {
      const bool is_stand_in = setting.type.is_entity(ir::kSideKind) && setting.value != ir::kNone;
      text += printable(fmt::format("# set {} = {}", setting.name,
                                    is_stand_in ? sides_[setting.value]
                                                : system_.spell(setting.type, setting.value))) +
              "\n";
    }
    std::vector<std::string> events;
    events.reserve(outline_.events.size());
    for (const Outline::Event& event : outline_.events) events.push_back("'" + event.name + "'");
    if (!events.empty()) {
      text += "\n" +
              comment(fmt::format("A 'start' or a 'stop' line can wait for {}.", listed(events)));
    }
    Sources sources;
    return formatted(sources, sources.add("", text));
  }

 private:
  static std::string comment(const std::string& words) {
    std::string text = wrapped("# ", words);
    for (size_t at = text.find("\n  "); at != std::string::npos; at = text.find("\n  ", at))
      text[at + 1] = '#';
    return text;
  }

  std::string entity_name(int32_t kind, int32_t line) const {
    if (kind == ir::kSideKind) return sides_[line % sides_.size()];
    const ir::Kind& known = program_.kinds[kind];
    return known.size() > 0 ? known.entities[line % known.size()]
                            : fmt::format("{} {}", known.name, line + 1);
  }

  std::string sample(const Type& type, int32_t variant, int32_t line) const {
    if (type.base == Base::Entity) return entity_name(type.subject, line);
    if (type.base == Base::Text) return "some words";
    if (type.base == Base::Time) return "noon";
    int32_t value = type.range.low + variant;
    if (type.base == Base::Number) value = line + 1;
    if (type.base == Base::Duration) value = 30;
    if (type.base == Base::Distance)
      value = (line + 1) * 20 * system_.glossary().format_of(type).scale;
    return system_.spell(type, std::clamp(value, type.range.low, type.range.high));
  }

  std::string roster(const Plan& plan, int32_t kind) const {
    std::vector<std::string> rows(kLinesInRoster + 1, "| name");
    for (int32_t line = 0; line < kLinesInRoster; ++line)
      rows[line + 1] = "| " + entity_name(kind, line);
    std::string notes;
    for (const Outline::Field& field : outline_.fields) {
      if (field.kind != kind || field.type.base == Base::Pile) continue;
      notes +=
          printable(fmt::format("#   {}: {}{}", field.name, system_.glossary().describe(field.type),
                                field.is_required ? "" : " (can be left out)")) +
          "\n";
      if (!plan.columns.contains(&field)) continue;
      rows[0] += " | " + field.name;
      for (int32_t line = 0; line < kLinesInRoster; ++line)
        rows[line + 1] += " | " + sample(field.type, plan.columns.at(&field), line);
    }
    if (!plan.has_roster[kind]) rows.resize(1);
    const std::string& noun = program_.kinds[kind].name;
    return fmt::format("# Give each {} a line.{}\n{}roster {}\n{} |\n", noun,
                       notes.empty() ? "" : " Its columns can be:", notes, noun,
                       fmt::join(rows, " |\n"));
  }

  const CompiledRules& system_;
  const ir::Program& program_;
  const Outline& outline_;
  std::string name_;
  bool has_sides_;
  std::vector<std::string> sides_;
};

size_t count_problems(const SharedRules& rules) {
  // A requirement is judged only once all else is right, so it counts for less.
  size_t problems = 0;
  for (const Diagnostic& each : rules->compilation().diagnostics)
    problems += each.code == Code::Requirement ? 2 : 100;
  if (problems > 0) return problems;
  try {
    simulate_rules(*rules, {{}, 100, Engine::Interpreter});
    return 0;
  } catch (const Stopped&) {
    return 1;
  }
}

}  // namespace

std::string write_starter(const CompiledRules& system, const std::string& name,
                          const std::function<SharedRules(const std::string&)>& compile_text) {
  const Starter starter(system, name);
  Plan best = starter.first_plan();
  size_t fewest = count_problems(compile_text(starter.write(best)));
  for (bool has_improved = true; fewest > 0 && std::exchange(has_improved, false);) {
    for (const Plan& plan : starter.neighbours(best)) {
      const size_t problems = count_problems(compile_text(starter.write(plan)));
      has_improved = problems < fewest;
      if (!has_improved) continue;
      best = plan;
      fewest = problems;
      break;
    }
  }
  return starter.write(best);
}

}  // namespace muster
