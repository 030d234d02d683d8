#include "compiler/lower/turns/rule_order.h"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "compiler/source/text.h"

namespace muster {
namespace {

using Placed = syntax::Rule::Place;

bool is_anchored(const syntax::Rule& rule) {
  return rule.place == Placed::Before || rule.place == Placed::After;
}

class RuleOrder {
 public:
  void append(const syntax::Declaration& declaration) {
    place_at(order_.end(), {&declaration, &declaration});
  }

  /// Returns false if the rule that it names has no place yet.
  bool attach(const syntax::Declaration& declaration) {
    const auto& rule = *declaration.as<syntax::Rule>();
    if (!names_.contains(rule.anchor.text)) return false;
    const auto is_anchor = [&](const PlacedRule& other) {
      return other.is_called(rule.anchor.text);
    };
    auto place = std::ranges::find_if(order_, is_anchor);
    for (auto later = place; rule.place == Placed::After && later != order_.end(); ++later) {
      if (is_anchor(*later)) place = later;
    }
    const PlacedRule anchor = *place;
    if (rule.place == Placed::After) {
      // Those that were put after the anchor earlier stay nearer to it.
      ++place;
      const auto& attached = attached_[anchor.declaration];
      while (place != order_.end() && attached.contains(place->declaration)) ++place;
    }
    anchors_[&declaration] = anchor.declaration;
    for (auto link = anchors_.find(&declaration); link != anchors_.end();
         link = anchors_.find(link->second))
      attached_[link->second].insert(&declaration);
    place_at(place, {&declaration, anchor.leader});
    return true;
  }

  std::vector<PlacedRule> finish() const { return {order_.begin(), order_.end()}; }

 private:
  void place_at(std::list<PlacedRule>::iterator place, const PlacedRule& placed) {
    order_.insert(place, placed);
    names_.insert({placed.declaration->name.text, placed.rule().group.text});
  }

  std::list<PlacedRule> order_;
  std::map<const syntax::Declaration*, const syntax::Declaration*> anchors_;
  /// The rules that are anchored to each, directly or by way of others.
  std::map<const syntax::Declaration*, std::set<const syntax::Declaration*>> attached_;
  /// Those of the rules and groups that have a place.
  std::set<std::string> names_;
};

}  // namespace

std::vector<std::string> rule_names(const Ruleset& ruleset) {
  std::vector<std::string> names;
  for (const auto& [declaration, rule] : ruleset.all<syntax::Rule>()) {
    names.push_back(declaration->name.text);
    if (rule->group) names.push_back(rule->group.text);
  }
  return names;
}

std::vector<PlacedRule> order_rules(const Ruleset& ruleset, Diagnostics& diagnostics,
                                    References& references) {
  RuleOrder order;
  std::vector<const syntax::Declaration*> waiting;
  for (const auto& [declaration, rule] : ruleset.all<syntax::Rule>()) {
    if (is_anchored(*rule)) {
      waiting.push_back(declaration);
    } else {
      order.append(*declaration);
    }
  }
  for (size_t before = 0; before != waiting.size();) {
    before = waiting.size();
    std::vector<const syntax::Declaration*> still_waiting;
    for (const syntax::Declaration* declaration : waiting) {
      if (!order.attach(*declaration)) still_waiting.push_back(declaration);
    }
    waiting = std::move(still_waiting);
  }
  const std::vector<std::string> names = rule_names(ruleset);
  for (const syntax::Declaration* declaration : waiting) {
    const syntax::Name& anchor = declaration->as<syntax::Rule>()->anchor;
    if (std::ranges::count(names, anchor.text) == 0) {
      diagnostics.add(Mistake(Code::UnknownName, anchor.span, "There is no rule '{}'.{}",
                              anchor.text, suggestion(anchor.text, names)));
    } else {
      diagnostics.add(Mistake(
          Code::Circular, anchor.span,
          "'{}' has no phase to share. One of these rules has to be 'in' a phase.", anchor.text));
    }
  }
  std::vector<PlacedRule> rules = order.finish();
  for (const PlacedRule& placed : rules) {
    if (is_anchored(placed.rule())) note_rules(rules, placed.rule().anchor, references);
  }
  return rules;
}

void note_rules(const std::vector<PlacedRule>& rules, const syntax::Name& name,
                References& references) {
  if (!references.follows(name.span)) return;
  for (const PlacedRule& placed : rules) {
    for (const syntax::Name* own : {&placed.declaration->name, &placed.rule().group}) {
      if (own->text == name.text) references.note(name.span, own->span);
    }
  }
}

}  // namespace muster
