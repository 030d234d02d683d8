// Takes a side's secret orders, one field at a time.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "services/play/orders.h"
#include "services/play/view.h"
#include "services/umpire/dialogue.h"

namespace muster {
namespace {

/// What an order can be. Entities of other sides are left out, if the side has any of its own.
std::string describe_order(const Session& session, FieldOf order) {
  const Type& type = order.field->type;
  std::vector<std::string> own;
  if (type.base == Type::Base::Entity && type.subject != ir::kSideKind) {
    const ir::Kind& kind = session.program().kinds[type.subject];
    for (int32_t entity = 0; entity < kind.size(); ++entity) {
      if (kind.sides[entity] == session.knower_of(order) && session.exists(type.subject, entity))
        own.push_back(kind.entities[entity]);
    }
  }
  if (own.empty()) return session.rules()->glossary().describe(type);
  if (type.range.optional) own.emplace_back("none");
  return listed(own);
}

}  // namespace

void Dialogue::invite_orders() {
  if (!can_still_order(*session_)) return;
  std::vector<std::string> commands;
  for (int32_t side = 0; side < session_->program().kinds[ir::kSideKind].size(); ++side) {
    if ((screen_.is_shared() || may_hear(screen_.viewer(), side)) &&
        !orders_of(*session_, side).empty())
      commands.push_back(fmt::format("'orders {}'", name_of_side(side)));
  }
  if (!commands.empty()) {
    screen_.say(fmt::format(
        "Secret orders can be written now. Type {}. Otherwise the scenario's own stand.",
        listed(commands)));
  }
}

void Dialogue::take_orders(std::string_view name) {
  const int32_t side =
      name.empty() ? screen_.viewer().value_or(ir::kEveryone) : session_->rules()->side_named(name);
  if (side < 0) throw Mistake(Code::BadInput, {}, "Say whose, as in 'orders {}'.", name_of_side(0));
  if (!screen_.is_shared() && !may_hear(screen_.viewer(), side))
    throw Mistake(Code::BadInput, {}, "This screen is not for {}.", name_of_side(side));
  if (!can_still_order(*session_)) {
    throw Mistake(Code::BadInput, {},
                  "Orders are written before the set-up. 'undo' can go back there.");
  }
  const std::vector<FieldOf> all = orders_of(*session_, side);
  if (all.empty()) {
    throw Mistake(Code::BadInput, {}, "{} has no secret orders to write in these rules.",
                  name_of_side(side));
  }
  screen_.hand_to(side);
  screen_.say("Enter keeps an order as it is, and 'done' keeps all the rest.");
  ask_for_order(all, all);
}

void Dialogue::ask_for_order(const std::vector<FieldOf>& all, std::vector<FieldOf> asked) {
  if (asked.empty()) {
    const std::vector<Breach> breaches = breaches_of_orders(*session_, all);
    std::ranges::copy_if(all, std::back_inserter(asked), [&](FieldOf order) {
      return std::ranges::any_of(breaches, [&](const Breach& breach) {
        return bears_on(*session_->rules(), order, breach);
      });
    });
    refuse(breaches);
    screen_.note(Note::Sort::Plain,
                 asked.empty() ? "These orders are in force."
                               : "The orders that bear on that come again. The others stand.");
    if (asked.empty()) return;
  }
  const FieldOf order = asked.front();
  const std::string present =
      read_field(*session_, order, screen_.viewer()).text(session_->program());
  screen_.say(
      fmt::format("{}, which is {}", session_->title_of(order), describe_order(*session_, order)));
  ask(fmt::format("Which? (Enter for {}) ", present),
      {.sort = Prompt::Sort::Order,
       .words = session_->title_of(order),
       .usual = present,
       .order = order,
       .orders_left = asked.size() - 1},
      [this, all, asked](const std::string& line) mutable {
        if (line == "done") {
          refuse(breaches_of_orders(*session_, all));
          return;
        }
        if (line.empty() || write_order(asked, line)) asked.erase(asked.begin());
        ask_for_order(all, asked);
      });
}

/// An answer is wrong if it breaks a requirement that none of the later ones could mend.
bool Dialogue::write_order(const std::vector<FieldOf>& asked, const std::string& line) {
  const CompiledRules& rules = *session_->rules();
  const FieldOf order = asked.front();
  int32_t value = 0;
  try {
    value = rules.glossary().read(line, order.field->type, "This");
  } catch (const Mistake& mistake) {
    screen_.note(Note::Sort::Refusal, mistake.what(), "", "refused: ");
    return false;
  }
  std::vector<Breach> breaches = breaches_by(rules, session_->game(), order, value);
  std::erase_if(breaches, [&](const Breach& breach) {
    return !breach.requirement->phase.empty() ||
           std::any_of(asked.begin() + 1, asked.end(),
                       [&](FieldOf later) { return bears_on(rules, later, breach); });
  });
  refuse(breaches);
  if (!breaches.empty()) return false;
  if (value == read_field(*session_, order, std::nullopt).value) return true;
  const auto field = static_cast<int32_t>(order.field - rules.outline().fields.data());
  session_->set_in_time(
      {.sort = Move::Sort::Overrule, .subject = field, .about = order.entity, .value = value});
  return true;
}

bool Dialogue::objects_to_orders() {
  if (!can_still_order(*session_)) return false;
  for (int32_t side = 0; side < session_->program().kinds[ir::kSideKind].size(); ++side) {
    if (!breaches_of_orders(*session_, orders_of(*session_, side)).empty()) {
      screen_.note(Note::Sort::Refusal,
                   fmt::format("The orders of {} are against the rules.", name_of_side(side)),
                   "To mend them, type: orders " + name_of_side(side));
      return true;
    }
  }
  return false;
}

}  // namespace muster
