#include "runtime/strategy/open_game.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "runtime/ir/builder.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"
#include "runtime/passes/prepare.h"
#include "runtime/solver/ground.h"
#include "runtime/strategy/dice_in_hand.h"
#include "runtime/strategy/hiding.h"
#include "runtime/strategy/lifetimes.h"

namespace muster::strategy {
namespace {

using ir::Op;
using ir::Value;

constexpr ir::Range kAnyValue{-kUnseen, kUnseen, true};

Role role_at(const Problem& problem, Opening opening, const std::string& choice, int32_t place,
             int32_t side) {
  const bool is_in_hand = problem.waiting && problem.waiting->place == place;
  if (side != problem.side) {
    if (opening.has_players && problem.has_replies) return Role::Free;
    return opening.doubts_policies && is_in_hand ? Role::Led : Role::Closed;
  }
  if (opening.has_players && (problem.only.empty() || problem.only.contains(choice)))
    return Role::Free;
  return is_in_hand && problem.waiting->choice == choice ? Role::Watched : Role::Closed;
}

/// Such as "Blue chooses bet: ...", for the value at that place.
std::string wording_of_clue(const ir::Message& message, size_t wanted) {
  std::string text;
  size_t place = 0;
  for (const ir::Message::Part& part : message.parts) {
    text += part.text;
    if (part.format != ir::kNoId) text += ++place == wanted ? "?" : "_";
  }
  return text;
}

/// Rewrites one function of the sequence.
class Opener {
 public:
  Opener(OpenGame& game, const Problem& problem, const Hiding& hiding, const ir::Function& function,
         int32_t place)
      : game_(&game),
        program_(&game.program),
        problem_(&problem),
        hiding_(&hiding),
        function_(&function),
        place_(place),
        lifetimes_(function),
        builder_(game.program, function.name) {}

  ir::Function open(Opening opening) {
    opening_ = opening;
    if (place_ == 0) {
      for (const Unknown& unknown : problem_->unknowns) guess(unknown);
    }
    copy_with_places(
        builder_, *function_,
        [&](const ir::Instruction& instruction, int32_t at,
            std::span<const Value> copies) -> std::optional<Value> {
          copies_ = copies;
          if (instruction.op == Op::Say) return hear(instruction, at);
          if (instruction.op == Op::Choose) return choose(instruction, at);
          if (instruction.op == Op::Check && instruction.stream == ir::Stream::Policies)
            return check_policy(instruction, at);
          return std::nullopt;
        });
    ir::Function opened = builder_.finish();
    ir::remove_dead_code(opened);
    return opened;
  }

 private:
  void guess(const Unknown& unknown) {
    std::vector<int32_t> faces(unknown.values.size());
    std::iota(faces.begin(), faces.end(), 0);
    const int32_t dice = ir::append(program_->dice, ir::Dice("guess", {faces}));
    game_->guesses[dice] = &unknown;
    const Value thrown =
        builder_.emit({.op = Op::Roll,
                       .subject = dice,
                       .range = ir::Range::indices(program_->dice[dice].throws())});
    for (size_t at = 0; at < unknown.slots.size(); ++at) {
      ir::Column column{"guess", {}};
      for (const std::vector<int32_t>& values : unknown.values) column.values.push_back(values[at]);
      builder_.store(unknown.slots[at].first, builder_.constant(unknown.slots[at].second),
                     builder_.lookup(ir::append(program_->columns, std::move(column)), thrown));
    }
  }

  Value is_among(Value side, Sides sides) {
    Value found = builder_.constant(0);
    for (int32_t each = 0; each < program_->kinds[ir::kSideKind].size(); ++each) {
      if (has_side(sides, each))
        found = builder_.apply(Op::Or, {found, builder_.equals(side, each)});
    }
    const Sides all = only_side(program_->kinds[ir::kSideKind].size()) - 1;
    return (sides & all) == all ? builder_.constant(1) : found;
  }

  std::vector<Role> roles_at(const ir::Instruction& choice) const {
    std::vector<Role> roles(program_->kinds[ir::kSideKind].size());
    for (int32_t side = 0; side < std::ssize(roles); ++side) {
      roles[side] =
          role_at(*problem_, opening_, program_->choices[choice.subject].name, place_, side);
    }
    return roles;
  }

  Value is_free(const ir::Instruction& choice) {
    const std::vector<Role> roles = roles_at(choice);
    Sides sides = 0;
    for (int32_t side = 0; side < std::ssize(roles); ++side)
      sides |= roles[side] == Role::Free ? only_side(side) : 0;
    return is_among(copies_[choice.operands[0].index], sides);
  }

  /// A policy that is not consulted cannot fault. It belongs to the next choice.
  Value check_policy(ir::Instruction check, int32_t at) {
    const auto rest = std::span(function_->code).subspan(at);
    const auto choice = std::ranges::find(rest, Op::Choose, &ir::Instruction::op);
    if (choice != rest.end() && choice->operands[0].index < at) {
      check.operands[0] =
          builder_.select(is_free(*choice), builder_.constant(check.range.low), check.operands[0]);
    }
    return builder_.emit(std::move(check));
  }

  Value hear(const ir::Instruction& say, int32_t at) {
    const ir::Message::Channel channel = program_->messages[say.subject].channel;
    if (say.stream == ir::Stream::Policies) {
      if (channel == ir::Message::Channel::Put) names_.push_back(at);
      return {};
    }
    const bool is_news =
        channel == ir::Message::Channel::Explained || channel == ir::Message::Channel::Told;
    if (!is_news || builder_.known(say.operands[0]) != ir::kEveryone) return {};
    for (size_t place = 1; place < say.operands.size(); ++place) {
      if (hiding_->of_value(place_, function_->code[at].operands[place]) != 0)
        remember(say, at, place);
    }
    return {};
  }

  /// A loop over entities has a memory for each.
  void remember(const ir::Instruction& say, int32_t at, size_t place) {
    const ir::Message& message = program_->messages[say.subject];
    std::vector<int32_t> loops = lifetimes_.loops_around(at);
    std::erase_if(loops, [&](int32_t loop) { return function_->code[loop].op != Op::Each; });
    const Sign clue{
        .sort = Sign::Sort::Clue,
        .name = fmt::format("the ? last heard in \"{}\"", wording_of_clue(message, place)),
        .format = program_->formats[message.parts[place - 1].format],
        .span = say.span};
    std::vector<Sign> signs{clue};
    if (!loops.empty()) {
      signs.clear();
      for (const std::string& entity :
           program_->kinds[function_->code[loops.front()].subject].entities) {
        signs.push_back(clue);
        signs.back().name += " for " + entity;
      }
    }
    const int32_t variable =
        ir::append(program_->variables, {.name = clue.name,
                                         .range = kAnyValue,
                                         .initial = std::vector<int32_t>(signs.size(), kUnseen)});
    game_->clues[variable] = std::move(signs);
    builder_.store(variable, loops.empty() ? builder_.constant(0) : copies_[loops.front()],
                   say.operands[place]);
  }

  void note(ChoiceSite& site, Sign sign, Value value, Value is_known, bool is_spare = false) {
    const int32_t variable =
        ir::append(program_->variables, {.name = sign.name, .range = kAnyValue, .initial = {0, 0}});
    builder_.store(variable, builder_.constant(0), value);
    builder_.store(variable, builder_.constant(1), is_known);
    site.sights.push_back({std::move(sign), variable, is_spare, builder_.range(value)});
  }

  Sign sign_of_working(const ir::Instruction& working) const {
    Sign sign{.sort = Sign::Sort::Working, .name = "the figure so far", .span = working.span};
    if (working.range == ir::Range::yes_or_no()) sign.format.style = ir::Format::Style::YesNo;
    if (working.op == Op::Roll || working.op == Op::Total)
      sign.name = "the " + program_->dice[working.subject].name();
    if (working.op == Op::Roll)
      sign.format = {.style = ir::Format::Style::Throw, .subject = working.subject};
    if (working.op == Op::Choose) {
      sign.name = "the answer to " + program_->choices[working.subject].name;
      sign.format = program_->formats[program_->choices[working.subject].format];
    }
    return sign;
  }

  /// Only for the innermost loop that goes through dice.
  void note_dice(ChoiceSite& site, Value side, int32_t at) {
    for (const int32_t loop : lifetimes_.loops_around(at)) {
      if (function_->code[loop].op != Op::Repeat) continue;
      const auto figures = figures_of_dice(*function_, loop, at, builder_, copies_);
      for (const DiceFigure& figure : figures) {
        Sides in_the_dark = 0;
        for (const Value source : figure.sources) in_the_dark |= hiding_->of_value(place_, source);
        note(site, {.name = figure.name}, figure.value, is_among(side, ~in_the_dark));
      }
      if (!figures.empty()) return;
    }
  }

  void note_sights(ChoiceSite& site, Value side, int32_t at) {
    note_dice(site, side, at);
    for (const int32_t name : names_) {
      const ir::Instruction& say = function_->code[name];
      const ir::Message::Part& part = program_->messages[say.subject].parts.front();
      const Value audience = copies_[say.operands[0].index];
      // One member of a list says less than a digest of them all.
      const Sign::Sort sort =
          part.text.starts_with("number ") ? Sign::Sort::Working : Sign::Sort::Name;
      note(site, {.sort = sort, .name = part.text, .format = program_->formats[part.format]},
           copies_[say.operands[1].index],
           builder_.apply(Op::Or, {builder_.equals(audience, ir::kEveryone),
                                   builder_.apply(Op::Equal, {audience, side})}),
           !lifetimes_.is_at_hand(say.operands[1], at));
    }
    int32_t repeats = 0;
    for (const int32_t loop : lifetimes_.loops_around(at)) {
      const ir::Instruction& opener = function_->code[loop];
      if (opener.op == Op::Repeat) {
        note(site, {.sort = Sign::Sort::Round, .name = "time round", .counted = repeats++},
             builder_.apply(Op::Add, {copies_[loop], builder_.constant(1)}), builder_.constant(1));
      } else {
        note(site,
             {.sort = Sign::Sort::Working,
              .name = "the " + program_->kinds[opener.subject].name + " in hand",
              .format = {.style = ir::Format::Style::Entity, .subject = opener.subject},
              .span = opener.span,
              .counted = loop},
             copies_[loop], builder_.constant(1));
      }
    }
    std::set<int32_t> workings;
    for (const int32_t held : lifetimes_.held_across(at)) {
      const ir::Instruction& face = function_->code[held];
      workings.insert(face.op == Op::Face ? face.operands[0].index : held);
    }
    for (const int32_t held : workings) {
      const ir::Instruction& working = function_->code[held];
      Sign sign = sign_of_working(working);
      sign.counted = held;
      note(site, std::move(sign),
           working.op == Op::Local ? builder_.get(copies_[held]) : copies_[held],
           is_among(side, ~hiding_->of_value(place_, {held})));
    }
  }

  /// Grounding would turn it into locals, which no sign could be read from.
  void keep_scratch_across(int32_t choice) {
    std::set<int32_t> filled;
    for (int32_t at = 0; at < function_->size(); ++at) {
      const ir::Instruction& access = function_->code[at];
      if (access.op == Op::Store && at < choice) filled.insert(access.subject);
      if ((access.op == Op::Load || access.op == Op::Store) && at > choice &&
          filled.contains(access.subject))
        program_->variables[access.subject].role = ir::Variable::Role::State;
    }
  }

  Value choose(ir::Instruction choice, int32_t at) {
    ChoiceSite site{.place = place_, .span = choice.span, .roles = roles_at(choice)};
    const ir::Choice asked = program_->choices[choice.subject];
    std::vector<int32_t>& namesakes = occasions_[asked.name];
    if (std::ranges::count(namesakes, choice.subject) == 0) namesakes.push_back(choice.subject);
    site.occasion +=
        static_cast<int32_t>(std::ranges::find(namesakes, choice.subject) - namesakes.begin());
    Value& side = choice.operands[0];
    if (std::ranges::count(site.roles, Role::Closed) < std::ssize(site.roles)) {
      note_sights(site, side, at);
      keep_scratch_across(at);
    }

    names_.clear();
    choice.operands[1] =
        builder_.select(is_free(function_->code[at]), builder_.constant(0), choice.operands[1]);
    // An answer sheet goes through the choice, and then takes the answer that it has in its place.
    const ir::Instruction& next = function_->code[std::min(at + 1, function_->size() - 1)];
    if (next.op == Op::Select && next.operands[2].index == at && next.operands[0].index < at)
      side = builder_.select(copies_[next.operands[0].index], builder_.constant(-1), side);
    choice.subject = ir::append(program_->choices, asked);
    game_->sites[choice.subject] = std::move(site);
    return builder_.emit(std::move(choice));
  }

  OpenGame* game_;
  ir::Program* program_;
  const Problem* problem_;
  const Hiding* hiding_;
  const ir::Function* function_;
  int32_t place_;
  Opening opening_;
  Lifetimes lifetimes_;
  ir::Builder builder_;
  std::span<const Value> copies_;
  /// The messages that give the names in force at the next choice.
  std::vector<int32_t> names_;
  std::map<std::string, std::vector<int32_t>> occasions_;
};

/// Only the search reads options, sights and witnesses, so an entry reads them in its stead.
void fold_idle_state(OpenGame& game) {
  ir::Program& program = game.program;
  std::vector<int32_t> kept = game.witnesses;
  for (const auto& [id, site] : game.sites) {
    kept.push_back(program.choices[id].options);
    for (const Sight& sight : site.sights) kept.push_back(sight.variable);
  }
  ir::Builder builder(program, "kept");
  std::vector<Value> reads{builder.constant(0)};
  for (const int32_t variable : kept) reads.push_back(builder.load(variable, reads.front()));
  program.entries = {{.function = builder.finish_with(std::move(reads))}};
  ir::remove_idle_state(program, std::vector<bool>(program.variables.size(), true));
  program.entries.clear();
}

/// A variable is a constant if all that sets it folds away once the loops are unrolled, as a winner
/// does while no objective is taken. Returns whether it found one.
bool drop_unreachable_stores(ir::Program& program) {
  std::set<int32_t> unreached;
  std::vector<ir::Function> grounded;
  solver::Grounder grounder(program);
  for (const ir::Function* function : program.sequence()) {
    grounded.push_back(grounder.ground(*function));
    for (const ir::Instruction& store : function->code) {
      if (store.op == Op::Store &&
          program.variables[store.subject].role == ir::Variable::Role::State)
        unreached.insert(store.subject);
    }
  }
  for (const ir::Function& function : grounded) {
    for (const ir::Instruction& store : function.code) {
      if (store.op == Op::Store) unreached.erase(store.subject);
    }
  }
  for (ir::Function* function : program.all_functions()) {
    for (ir::Instruction& store : function->code) {
      if (store.op == Op::Store && unreached.contains(store.subject)) store = {};
    }
  }
  return !unreached.empty();
}

}  // namespace

OpenGame::OpenGame(const ir::Program& compiled, const Problem& problem, Opening opening)
    : program(compiled) {
  const Hiding hiding(compiled, problem);
  const std::vector<const ir::Function*> functions = compiled.sequence();
  for (int32_t place = 0; place < std::ssize(functions); ++place) {
    ir::Function opened = Opener(*this, problem, hiding, *functions[place], place).open(opening);
    if (place == 0) {
      program.setup = std::move(opened);
    } else {
      (place > std::ssize(program.steps) ? program.finish : program.steps[place - 1].function) =
          std::move(opened);
    }
  }
  std::set<int32_t> decks_with_secrets;
  for (const ir::Variable& variable : program.variables) {
    if (variable.deck != ir::kNoId && variable.known_to != ir::kNoId)
      decks_with_secrets.insert(variable.deck);
  }
  for (int32_t id = 0; id < std::ssize(program.variables); ++id) {
    const ir::Variable& variable = program.variables[id];
    std::vector<Sides>& slots = hidden_from.emplace_back(variable.size());
    for (int32_t slot = 0; slot < variable.size(); ++slot) slots[slot] = hiding.of_slot(id, slot);
    const bool is_telling = problem.hidden_from.contains(id) &&
                            (decks_with_secrets.contains(variable.deck) ||
                             (variable.known_to == ir::kNoId && hiding.is_fed_by_secrets(id)));
    if (is_telling || clues.contains(id)) witnesses.push_back(id);
  }
  fold_idle_state(*this);
  if (drop_unreachable_stores(program)) fold_idle_state(*this);
  single_dice = add_single_dice(program);
}

}  // namespace muster::strategy
