#include "services/strategy/knowledge.h"

#include <algorithm>
#include <set>

#include "runtime/passes/copy.h"
#include "runtime/solver/ground.h"
#include "services/play/unfinished.h"
#include "services/rules/outlook.h"

namespace muster {
namespace {

using ir::Op;
using Slot = std::pair<int32_t, int32_t>;

/// A secret that is given a value from a wider range is taken to be anything.
constexpr int64_t kMostPossibleValues = 4096;

/// Follows a game's steps and events. It goes only by what everyone saw of them, and by their code.
class OpenSecrets {
 public:
  explicit OpenSecrets(const CompiledRules& rules) : rules_(&rules), program_(&rules.program()) {
    for (int32_t id = 0; id < std::ssize(program_->variables); ++id) {
      const ir::Variable& variable = program_->variables[id];
      if (variable.known_to == ir::kNoId || is_set_by_players(rules, id)) continue;
      set_by_rules_.insert(id);
      for (int32_t slot = 0; slot < variable.size(); ++slot)
        possible[{id, slot}] = {variable.initial[slot]};
    }
    for (const Outline::Field& field : rules.outline().fields) {
      if (field.seen != ir::kNoId && field.role != Outline::Field::Role::Fact)
        secrets_by_seen_[field.seen] = field.variable;
    }
  }

  /// For a step, an event or a report that has been played to its end.
  void follow(const Move& opener, const Session& after) {
    if (opener.sort == Move::Sort::Event) doubt_all_set_by(opener);
    const ir::Function function = code_of(opener, after);
    solver::IndexValues indices(*program_, function);
    // The slots that may have been revealed so far, those that surely have, and those set since.
    std::set<Slot> revealed;
    std::set<Slot> surely_revealed;
    std::set<Slot> set_since;
    int32_t end_of_doubt = 0;
    for (int32_t at = 0; at < function.size(); ++at) {
      const ir::Instruction& instruction = function.code[at];
      if (instruction.op == Op::If || instruction.op == Op::Repeat)
        end_of_doubt = std::max(end_of_doubt, instruction.end);
      if (instruction.op != Op::Store) continue;
      const auto secret = secrets_by_seen_.find(instruction.subject);
      const std::vector<int32_t>& slots = indices.of(instruction.operands[0]);
      const ir::Value stored = instruction.operands[1];
      const bool can_tell = opener.sort == Move::Sort::Step &&
                            set_by_rules_.contains(instruction.subject) &&
                            function[stored].range.width() <= kMostPossibleValues;
      note_store(instruction.subject, slots, can_tell ? indices.of(stored) : std::vector<int32_t>{},
                 at >= end_of_doubt && slots.size() == 1);
      for (const int32_t slot : slots) {
        if (secret == secrets_by_seen_.end()) {
          if (revealed.contains({instruction.subject, slot}) || is_in_loop(function, at))
            set_since.emplace(instruction.subject, slot);
          continue;
        }
        revealed.emplace(secret->second, slot);
        if (at < end_of_doubt || slots.size() > 1) continue;
        surely_revealed.emplace(secret->second, slot);
        set_since.erase({secret->second, slot});
      }
    }
    for (const auto& [seen, secret] : secrets_by_seen_) {
      const std::span<const int32_t> now = after.game().slots(seen);
      std::vector<int32_t>& before =
          last_seen_.try_emplace(seen, now.size(), kNeverSeen).first->second;
      for (int32_t slot = 0; slot < std::ssize(now); ++slot) {
        const bool was_shown = now[slot] != std::exchange(before[slot], now[slot]) ||
                               surely_revealed.contains({secret, slot});
        if (was_shown && !set_since.contains({secret, slot}))
          possible[{secret, slot}] = {now[slot]};
      }
    }
  }

  std::map<Slot, std::set<int32_t>> possible;

 private:
  /// What an event has set can rest on arguments that not everyone has seen.
  void doubt_all_set_by(const Move& event) {
    const int32_t entry = rules_->outline().events[event.subject].entry;
    for (const ir::Instruction& each : program_->entries[entry].function.code) {
      if (each.op != Op::Store) continue;
      std::erase_if(possible, [&](const auto& secret) {
        return secret.first.first == each.subject && secret.second.size() > 1;
      });
    }
  }

  /// With no values, it can have stored anything.
  void note_store(int32_t variable, const std::vector<int32_t>& slots,
                  const std::vector<int32_t>& values, bool is_sure) {
    for (const int32_t slot : slots) {
      if (values.empty()) {
        possible.erase({variable, slot});
      } else if (is_sure) {
        possible[{variable, slot}] = {values.begin(), values.end()};
      } else if (const auto before = possible.find({variable, slot}); before != possible.end()) {
        before->second.insert(values.begin(), values.end());
      }
    }
  }

  static bool is_in_loop(const ir::Function& function, int32_t at) {
    return std::ranges::any_of(
        std::span(function.code).first(at),
        [at](const ir::Instruction& each) { return each.op == Op::Repeat && each.end > at; });
  }

  /// Unrolled, and without what cannot run on that turn.
  ir::Function code_of(const Move& opener, const Session& after) const {
    const ir::Function* function = &program_->find_entry(ir::Entry::Role::Refresh)->function;
    std::vector<int32_t> arguments;
    if (opener.sort == Move::Sort::Step) function = program_->sequence()[opener.value];
    if (opener.sort == Move::Sort::Event) {
      function = &program_->entries[rules_->outline().events[opener.subject].entry].function;
      arguments = after.details(opener).arguments;
    }
    const int32_t turn = opener.sort == Move::Sort::Step ? opener.about : after.game().turn();
    ir::Builder builder(*program_, function->name);
    ir::copy_into(builder, *function, {}, [&](const ir::Instruction& instruction) {
      return instruction.op == Op::Turn ? std::optional(builder.constant(turn)) : std::nullopt;
    });
    return solver::Grounder(*program_).ground(builder.finish(), arguments);
  }

  const CompiledRules* rules_;
  const ir::Program* program_;
  std::set<int32_t> set_by_rules_;
  std::map<int32_t, int32_t> secrets_by_seen_;
  std::map<int32_t, std::vector<int32_t>> last_seen_;
};

/// Hears the names in force at each choice.
class NameListener final : public Host {
 public:
  NameListener(const ir::Program& program, int32_t side) : program_(&program), side_(side) {}

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Message& message = program_->messages[say.subject];
    if (message.channel != ir::Message::Channel::Put) return;
    if (say.stream != ir::Stream::Policies) {
      names = std::exchange(coming_, {});
    } else if (may_hear(side_, operands[0])) {
      coming_[message.parts.front().text] = operands[1];
    }
  }

  std::map<std::string, int32_t> names;

 private:
  const ir::Program* program_;
  int32_t side_;
  std::map<std::string, int32_t> coming_;
};

}  // namespace

std::map<int32_t, std::vector<strategy::Sides>> secrets_of_fields(const CompiledRules& rules) {
  const ir::Program& program = rules.program();
  std::map<int32_t, std::vector<strategy::Sides>> secrets;
  for (const Outline::Field& field : rules.outline().fields) {
    for (const int32_t id : {field.variable, field.seen}) {
      if (id != ir::kNoId) secrets[id].resize(program.variables[id].size());
    }
  }
  for (int32_t id = 0; id < std::ssize(program.variables); ++id) {
    if (program.variables[id].deck != ir::kNoId) secrets[id].resize(program.variables[id].size());
  }
  for (int32_t side = 0; side < program.kinds[ir::kSideKind].size(); ++side) {
    const std::vector<std::vector<bool>>& hidden = rules.outlook().secrets_from(side).hidden;
    for (auto& [id, slots] : secrets) {
      for (size_t slot = 0; slot < slots.size(); ++slot)
        slots[slot] |= hidden[id][slot] ? strategy::only_side(side) : 0;
    }
  }
  return secrets;
}

bool is_set_by_players(const CompiledRules& rules, int32_t variable) {
  const ir::Program& program = rules.program();
  const auto& fields = rules.outline().fields;
  const auto field = std::ranges::find(fields, variable, &Outline::Field::variable);
  if (field == fields.end() || field->seen == ir::kNoId) return false;
  std::vector<const ir::Function*> functions = program.sequence();
  for (const ir::Entry& entry : program.entries) functions.push_back(&entry.function);
  return field->role == Outline::Field::Role::Fact ||
         std::ranges::none_of(functions, [&](const ir::Function* function) {
           return std::ranges::any_of(function->code, [&](const ir::Instruction& each) {
             return each.op == Op::Store && each.subject == variable;
           });
         });
}

PossibleValues possible_secrets(const Session& session) {
  const bool is_waiting = session.game().status() == Game::Status::Waiting;
  const auto moves =
      std::span(session.moves()).first(is_waiting ? opener_of(session) : session.moves().size());
  OpenSecrets secrets(*session.rules());
  Session replay(session.rules(), session.first_id(), session.players_roll());
  std::optional<size_t> opener;
  for (size_t at = 0; at <= moves.size(); ++at) {
    if (at == moves.size() || moves[at].sort <= Move::Sort::Overrule) {
      if (opener) secrets.follow(replay.moves()[*opener], replay);
      opener = replay.moves().size();
    }
    if (at < moves.size()) replay.apply(moves[at], session.details(moves[at]));
  }
  PossibleValues by_name;
  for (const auto& [slot, values] : secrets.possible)
    by_name[{session.program().variables[slot.first].name, slot.second}] = values;
  return by_name;
}

strategy::Waiting seen_at_choice(const CompiledRules& from_here, int32_t side) {
  const ir::Standing& standing = *from_here.resumption().standing;
  const Bytecode& bytecode = from_here.outlook().batches().bytecode();
  const ir::Program& program = bytecode.program();
  const ir::Unfinished unfinished = standing.unfinished.value_or(ir::Unfinished{});
  const ir::Function& function = unfinished.entry == ir::kNoId
                                     ? *program.sequence()[standing.place]
                                     : program.entries[unfinished.entry].function;
  NameListener listener(program, side);
  Game game(bytecode, {}, &listener, Game::Players::Rolling);
  game.stand_at(standing);
  for (game.enter(function, unfinished.arguments); game.status() == Game::Status::Waiting;
       game.advance()) {
    const Game::Question asked = game.question();
    const auto given = std::ranges::find_if(unfinished.answers, [&](const ir::Answer& answer) {
      return &function.code[answer.instruction] == asked.instruction &&
             answer.counters == game.counters_around(*asked.instruction);
    });
    if (given != unfinished.answers.end() || asked.options.size() == 1) {
      game.answer(given == unfinished.answers.end() ? asked.options.front() : given->value);
      continue;
    }
    if (asked.instruction->op != Op::Choose) break;
    strategy::Waiting waiting{program.choices[asked.instruction->subject].name, standing.turn,
                              standing.place, listener.names};
    for (const auto& [id, slots] : secrets_of_fields(from_here)) {
      for (int32_t slot = 0; slot < std::ssize(slots); ++slot) {
        if (!strategy::has_side(slots[slot], side))
          waiting.slots[{id, slot}] = game.slots(id)[slot];
      }
    }
    return waiting;
  }
  throw ir::InternalError("an unfinished step does not come to its choice in replay");
}

}  // namespace muster
