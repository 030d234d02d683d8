// Two types of card can be merged if the game would go the same way with every card of one replaced
// by one of the other. So whatever is worked out from a card has to be the same for both, apart
// from its place in a pile, and their counts may only be moved and added up.
#include "runtime/solver/merge_cards.h"

#include <algorithm>
#include <numeric>

#include "runtime/pools/deals.h"
#include "runtime/pools/distinctions.h"
#include "runtime/pools/loops.h"
#include "runtime/solver/card_loops.h"
#include "runtime/solver/ground.h"

namespace muster::solver {
namespace {

using ir::Op;
using ir::Value;

constexpr int32_t kMostTypesToMerge = 2048;
constexpr uint64_t kStepsToUnrollCardSite = 100;

class CardTracer {
 public:
  CardTracer(const ir::Program& program, int32_t deck, int32_t types, Effort& effort)
      : program_(&program), deck_(deck), effort_(&effort), alike_(types), types_(types) {
    std::iota(types_.begin(), types_.end(), 0);
  }

  std::vector<int32_t> merged_in(const std::vector<Structure>& functions) {
    size_t known = 0;
    do {
      known = holders_.size();
      for (const Structure& code : functions) trace(code);
    } while (holders_.size() > known);
    return alike_.firsts();
  }

 private:
  /// A local of a function, or with no function a variable.
  using Holder = std::pair<const Structure*, int32_t>;

  void trace(const Structure& code) {
    code_ = &code;
    Tables tables(*program_, *code.function);
    IndexValues index_values(*program_, *code.function);
    tables_ = &tables;
    own_accesses_.clear();
    for (int32_t at = 0; at < code.function->size(); ++at) {
      const ir::Instruction& instruction = code[at];
      if (is_of_deck(instruction)) {
        trace_pile(at, index_values);
      } else if (instruction.op == Op::Repeat &&
                 deck_gone_through(*program_, *code.function, at) == deck_) {
        tables.start(at, types_);
        own_accesses_[at] = {};
      } else if (!tables.follow(at, alike_) && !is_only_a_place(at)) {
        trace_use(at);
      }
      effort_->spend(1 + (tables.of({at}).size() * 4));
    }
    for (const auto& [loop, own] : own_accesses_) trace_loop(loop, own);
    tables_ = nullptr;
  }

  bool is_of_deck(const ir::Instruction& instruction) const {
    return is_pile_access(*program_, instruction) &&
           program_->variables[instruction.subject].deck == deck_;
  }

  void tell_apart_by(Value value) { alike_.split_by(tables_->of(value)); }

  /// The draw or the loop whose card has this place in some pile, if there is one.
  int32_t source_of_place(Value index) const {
    const ir::Instruction& sum = (*code_)[index.index];
    if (tables_->of(index).empty() && sum.op == Op::Add && tables_->of(sum.operands[0]).empty()) {
      index = sum.operands[1];
    }
    const std::vector<int32_t>& places = tables_->of(index);
    if (places.empty()) return ir::kNoId;
    const int32_t source = tables_->source_of(index);
    const auto is_own = [&](int32_t type) {
      return places[type] == places.front() + type && places.front() % std::ssize(types_) == 0;
    };
    const bool is_direct = (*code_)[source].op == Op::Draw || (*code_)[source].op == Op::Repeat;
    return is_direct && std::ranges::all_of(types_, is_own) ? source : ir::kNoId;
  }

  /// Such as a card's place in the pile of a side that play decides.
  bool is_only_a_place(int32_t at) const {
    return (*code_)[at].op == Op::Add && source_of_place({at}) != ir::kNoId &&
           std::ranges::all_of(code_->uses[at], [&](int32_t use) {
             const std::vector<Value>& operands = (*code_)[use].operands;
             return is_of_deck((*code_)[use]) && operands[0].index == at &&
                    std::ranges::count(operands, Value{at}) == 1;
           });
  }

  void trace_pile(int32_t at, IndexValues& index_values) {
    const ir::Instruction& access = (*code_)[at];
    const Value index = access.operands[0];
    if (access.op == Op::Store) tell_apart_by(access.operands[1]);
    if (access.op == Op::Draw) {
      tell_apart_by(index);
      tables_->start(at, types_);
      return;
    }
    const int32_t source = source_of_place(index);
    if (source == ir::kNoId) {
      tell_apart_by(index);
      const std::vector<int32_t>& slots = index_values.of(index);
      if (slots.empty()) alike_.split_by(types_);
      for (const int32_t slot : slots)
        alike_.single_out(slot % static_cast<int32_t>(types_.size()));
    } else if ((*code_)[source].op == Op::Repeat) {
      own_accesses_[source].push_back(at);
    } else if (!moves_one_card(at)) {
      alike_.split_by(types_);
    }
  }

  bool moves_one_card(int32_t at) const {
    for (int32_t steps = 0; steps < 2 && (*code_)[at].op != Op::Store; ++steps) {
      if (code_->uses[at].size() != 1) return false;
      at = code_->uses[at].front();
    }
    const auto moved = (*code_)[at].op == Op::Store && is_of_deck((*code_)[at])
                           ? cards_moved_by(*code_, at)
                           : std::nullopt;
    return moved && code_->constant(*moved) == 1;
  }

  /// What follows from a card can be put by and taken up again. Any other use shows it.
  void trace_use(int32_t at) {
    const ir::Instruction& instruction = (*code_)[at];
    const Op op = instruction.op;
    const bool is_slot = ir::operation(op).subject == ir::Operation::Subject::Variable;
    if (!is_slot && op != Op::Get && !ir::sets_local(op)) {
      for (const Value operand : instruction.operands) tell_apart_by(operand);
      return;
    }
    tell_apart_by(instruction.operands[0]);
    const Holder holder = is_slot ? Holder{nullptr, instruction.subject}
                                  : Holder{code_, instruction.operands[0].index};
    if (op == Op::Store || op == Op::Set || op == Op::Fold) {
      const std::vector<int32_t>& given = tables_->of(instruction.operands[1]);
      const bool can_hold =
          op != Op::Fold && !given.empty() && (!is_slot || instruction.subject != program_->over);
      if (!can_hold || holders_.try_emplace(holder, given).first->second != given) {
        alike_.split_by(given);
      }
    }
    const auto held = holders_.find(holder);
    if (held == holders_.end() || op == Op::Store || op == Op::Set) return;
    const auto fits = [&](int32_t value) { return instruction.range.contains(value); };
    if ((op == Op::Load || op == Op::Get) && std::ranges::all_of(held->second, fits)) {
      tables_->start(at, held->second);
    } else {
      alike_.split_by(held->second);
    }
  }

  /// A loop that is not additive still does nothing for the types that it passes over.
  void trace_loop(int32_t loop, const std::vector<int32_t>& own) {
    if (own.empty()) {
      alike_.split_by(types_);
      return;
    }
    const CardLoop examined = examine_card_loop(*program_, *code_, loop, own);
    if (examined.is_additive) return;
    std::vector<int32_t> classes(types_.size(), ir::kNoId);
    for (const int32_t effect : examined.effects) {
      effort_->spend(types_.size());
      for (const int32_t type : types_) {
        if (can_reach(type, loop, effect)) classes[type] = type;
      }
    }
    alike_.split_by(classes);
  }

  bool can_reach(int32_t type, int32_t loop, int32_t at) const {
    for (at = code_->parents[at]; at != loop; at = code_->parents[at]) {
      if ((*code_)[at].op != Op::If) continue;
      const Value condition = (*code_)[at].operands[0];
      if (tables_->source_of(condition) == loop && tables_->of(condition)[type] == 0) return false;
    }
    return true;
  }

  const ir::Program* program_;
  int32_t deck_;
  Effort* effort_;
  Partition alike_;
  /// 0, 1, 2...
  std::vector<int32_t> types_;
  /// What each holds for a card, when it holds anything of one.
  std::map<Holder, std::vector<int32_t>> holders_;

  const Structure* code_ = nullptr;
  Tables* tables_ = nullptr;
  /// By loop.
  std::map<int32_t, std::vector<int32_t>> own_accesses_;
};

}  // namespace

void merge_cards(const ir::Program& program, Question& question, Effort& effort) {
  const std::vector<ir::Function*> functions = question.functions();
  std::map<int32_t, int32_t> decks;
  std::vector<Structure> structures;
  structures.reserve(functions.size());
  for (const ir::Function* function : functions) {
    structures.emplace_back(*function);
    for (const ir::Instruction& instruction : function->code) {
      if (!is_pile_access(program, instruction)) continue;
      const ir::Variable& pile = program.variables[instruction.subject];
      decks[pile.deck] = pile.width;
    }
  }
  // Histories have to be told apart alike in each question that they are compared between.
  for (const auto& [deck, types] : decks) {
    if (types > kMostTypesToMerge || !question.shared_slots.empty()) continue;
    question.merged_cards[deck] = CardTracer(program, deck, types, effort).merged_in(structures);
  }
  Grounder grounder(program);
  for (ir::Function* function : functions) {
    *function = grounder.unroll_cards(*function, question.merged_cards);
    effort.spend(function->code.size() * kStepsToUnrollCardSite);
  }
}

}  // namespace muster::solver
