// The phases of a draft, which layers replace as a whole or edit one at a time.
#include <algorithm>

#include "compiler/compose/draft.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using Phase = Ruleset::Phase;

const std::string& title_of(const Phase& phase) { return phase.name.text; }

void demand_new(const std::vector<Phase>& phases, const syntax::Name& name) {
  if (name.text == "setup" || name.text == "finish") {
    throw Mistake(Code::Duplicate, name.span, "Every game has '{}' already, outside its turns.",
                  name.text);
  }
  if (const auto earlier = std::ranges::find(phases, name.text, title_of);
      earlier != phases.end()) {
    throw Mistake(Code::Duplicate, name.span, "There are two phases called '{}'.", name.text)
        .with_note(earlier->name.span, "The first is here.");
  }
}

}  // namespace

void Draft::set_phases(const std::vector<syntax::Declaration>& declarations) {
  std::vector<Phase> phases;
  for (const syntax::Declaration& declaration : declarations) {
    const auto* group = declaration.as<syntax::Phases>();
    if (group == nullptr) continue;
    const size_t number = phases.size();
    for (const syntax::Name& name : group->names) {
      demand_new(phases, name);
      phases.push_back({name, group->order, number});
    }
  }
  if (phases.empty()) return;

  const Span span = phases.front().name.span;
  if (layer_->is_mod) claims_.claim(*layer_, span, "the phases");
  const bool agrees = std::ranges::equal(phases, phases_, [](const Phase& a, const Phase& b) {
    return a.name.text == b.name.text && a.order == b.order && a.group == b.group;
  });
  std::erase_if(phase_setters_,
                [&](const auto& setter) { return layer_->may_override(setter.first); });
  if (!agrees || phase_setters_.empty()) phase_setters_.emplace_back(layer_, span);
  phases_ = std::move(phases);
  note(span, "changes the phases");
}

std::vector<Phase>::iterator Draft::find_phase(const syntax::Name& name) {
  const auto found = std::ranges::find(phases_, name.text, title_of);
  if (found != phases_.end()) {
    references_->note(name.span, found->name.span);
    return found;
  }
  std::vector<std::string> names;
  std::ranges::transform(phases_, std::back_inserter(names), title_of);
  throw Mistake(Code::UnknownName, name.span, "There is no phase '{}'.{}", name.text,
                suggestion(name.text, names));
}

void Draft::insert_phase(const syntax::Name& name, const syntax::InsertPhase& insertion) {
  demand_new(phases_, name);
  claims_.claim(*layer_, name.span, "the phases", {name.text});
  const auto anchor = find_phase(insertion.anchor);
  const Phase phase{name, anchor->order, anchor->group};
  phases_.insert(insertion.before ? anchor : anchor + 1, phase);
  note(name.span, "adds phase " + name.text);
}

}  // namespace muster
