#include "runtime/solver/ground.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/ir/evaluate.h"
#include "runtime/ir/layout.h"
#include "runtime/passes/dead_code.h"
#include "runtime/pools/deals.h"
#include "runtime/pools/loops.h"
#include "runtime/pools/pool.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

constexpr int32_t kMostUnrolledRepeats = 32;
/// A list has to be shorter than a tally, since its places are seldom known before play.
constexpr int32_t kMostNotesAsLocals = 16;
/// With fewer cards than this, of more types, it is quicker to draw each than to go through the
/// types.
constexpr int32_t kFewCards = 4;

}  // namespace

class Unroller {
 public:
  Unroller(Grounder& grounder, const ir::Function& function)
      : grounder_(&grounder),
        program_(grounder.program_),
        function_(&function),
        builder_(*program_, function.name),
        copies_(function.code.size()) {}

  std::span<const int32_t> arguments;
  int32_t only_in = ir::kNoId;
  int32_t only = 0;
  /// Only for a function that has been grounded once.
  const MergedCards* merged = nullptr;

  ir::Function unroll() {
    if (merged == nullptr) find_homes_of_scratch();
    copy(0, function_->size());
    ir::Function grounded = builder_.finish(result_);
    ir::remove_dead_code(grounded);
    return grounded;
  }

 private:
  /// Scratch is filled before each use, so it need outlast no block that holds all of its uses.
  void find_homes_of_scratch() {
    for (const auto& [variable, accesses] : scratch_accesses(*program_, *function_)) {
      if (!grounder_->can_be_locals(variable)) continue;
      if (!structure_) structure_.emplace(*function_);
      const std::vector<int32_t>& parents = structure_->parents;
      int32_t first = accesses.front();
      while (!structure_->is_inside(accesses.back(), parents[first])) first = parents[first];
      declared_before_.emplace(first, variable);
      locals_[variable] = {};
    }
  }

  void copy(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      spend(1);
      ir::Instruction instruction = function_->code[at];
      for (Value& operand : instruction.operands) operand = copies_[operand.index];
      builder_.at(instruction.span);
      for (auto [next, end] = declared_before_.equal_range(at); next != end; ++next) {
        declare(next->second);
      }
      if (!ir::opens_block(instruction.op)) {
        copies_[at] = is_of_locals(instruction) ? access_locals(instruction)
                                                : copy_one(std::move(instruction));
        continue;
      }
      if (instruction.op == Op::If) copy_if(instruction.operands[0], at);
      if (instruction.op == Op::Each) copy_each(instruction, at);
      if (instruction.op == Op::Repeat) copy_repeat(instruction, at);
      at = instruction.end;
    }
  }

  void spend(int64_t instructions) {
    grounder_->instructions_left_ -= instructions;
    if (grounder_->instructions_left_ < 0) throw TooManyStates();
  }

  Value copy_one(ir::Instruction instruction) {
    const Op op = instruction.op;
    if (op == Op::Result) return result_ = instruction.operands[0];
    if (op == Op::Draw && dealt_) return builder_.constant(*dealt_);
    if (op == Op::Parameter) return builder_.constant(arguments[instruction.subject]);
    const bool uses_local = op == Op::Get || op == Op::Set || op == Op::Fold;
    const auto held = uses_local ? constants_.find(instruction.operands[0]) : constants_.end();
    if (held != constants_.end()) {
      auto& [number, declared_at] = held->second;
      if (op == Op::Get) return builder_.constant(number);
      const auto given = builder_.known(instruction.operands[1]);
      if (given && declared_at == depth_) {
        number = op == Op::Set ? *given
                               : ir::evaluate(static_cast<Op>(instruction.detail), number, *given);
      } else {
        constants_.erase(held);
      }
    }
    const int32_t initial = instruction.subject;
    const Value copied = builder_.emit(std::move(instruction));
    if (op == Op::Local) constants_[copied] = {initial, depth_};
    return copied;
  }

  bool is_of_locals(const ir::Instruction& instruction) const {
    return (instruction.op == Op::Load || instruction.op == Op::Store) &&
           locals_.contains(instruction.subject);
  }

  void declare(int32_t variable) {
    const ir::Variable& scratch = program_->variables[variable];
    spend(scratch.size());
    std::vector<Value>& locals = locals_[variable];
    locals.clear();
    for (const int32_t initial : scratch.initial) {
      locals.push_back(copy_one({.op = Op::Local, .subject = initial, .range = scratch.range}));
    }
  }

  Value access_locals(const ir::Instruction& access) {
    const std::vector<Value>& locals = locals_.at(access.subject);
    const Value index = access.operands[0];
    const ir::Range slots = builder_.range(index);
    const auto held = [&](int32_t slot) {
      const ir::Range range = program_->variables[access.subject].range;
      return copy_one({.op = Op::Get,
                       .operands = {locals[slot]},
                       .range = access.op == Op::Load ? access.range : range});
    };
    spend(4 * (slots.width() - 1));
    Value found;
    for (int32_t slot = slots.low; slot <= slots.high; ++slot) {
      const Value is_it = builder_.equals(index, slot);
      if (access.op == Op::Load) {
        found = found ? builder_.select(is_it, held(slot), found) : held(slot);
      } else {
        const Value given = builder_.select(is_it, access.operands[1], held(slot));
        copy_one({.op = Op::Set, .operands = {locals[slot], given}});
      }
    }
    return found;
  }

  void copy_if(Value condition, int32_t opener) {
    if (builder_.known(condition) == 0) return;
    const int32_t deeper = builder_.known(condition) ? 0 : 1;
    depth_ += deeper;
    builder_.when(condition, [&] { copy(opener + 1, function_->code[opener].end); });
    depth_ -= deeper;
  }

  /// In ascending order. It takes no longer in a large kind than its answer needs.
  std::vector<int32_t> members_of(int32_t opener, ir::Range owners) const {
    const ir::Instruction& each = function_->code[opener];
    const bool is_owned = !each.operands.empty();
    if (opener == only_in) {
      const int32_t owner = is_owned ? program_->columns[each.detail].values[only] : 0;
      return owner >= owners.low && owner <= owners.high ? std::vector{only}
                                                         : std::vector<int32_t>{};
    }
    const std::tuple key(each.subject, is_owned ? each.detail : ir::kNoId,
                         is_owned ? (*function_)[each.operands[0]].range.high : 0);
    const ir::Membership& membership =
        grounder_->memberships_.try_emplace(key, *program_, *function_, each).first->second;
    std::vector<int32_t> members(membership.members.begin() + membership.starts[owners.low],
                                 membership.members.begin() + membership.starts[owners.high + 1]);
    if (!owners.is_single()) std::ranges::sort(members);
    return members;
  }

  void copy_each(const ir::Instruction& each, int32_t opener) {
    if (merged != nullptr) {
      builder_.turn_of_loop(each.subject, each.range.low, each.detail,
                            [&] { copy(opener + 1, each.end); });
      return;
    }
    const auto& visited = grounder_->visited;
    const Value owner = each.operands.empty() ? builder_.constant(0) : each.operands[0];
    const int32_t loop = grounder_->loops_++;
    for (const int32_t entity : members_of(opener, builder_.range(owner))) {
      const bool is_left_out = each.subject < std::ssize(visited) &&
                               !visited[each.subject].empty() && !visited[each.subject][entity];
      if (is_left_out) continue;
      builder_.at(each.span);
      builder_.turn_of_loop(each.subject, entity, loop, [&] {
        copies_[opener] = builder_.constant(entity);
        copy_if(each.operands.empty()
                    ? builder_.constant(1)
                    : builder_.equals(owner, program_->columns[each.detail].values[entity]),
                opener);
      });
    }
  }

  /// The turns of a loop to write out one by one, if it is to be unrolled.
  std::optional<std::vector<int32_t>> turns_to_unroll(int32_t opener, int32_t count) const {
    const bool minds_cards = merged != nullptr || grounder_->leaves_cards;
    const int32_t deck = minds_cards ? deck_gone_through(*program_, *function_, opener) : ir::kNoId;
    const bool is_for_later = minds_cards && merged == nullptr &&
                              (deck != ir::kNoId || draw_that_deals(*program_, *function_, opener));
    if (is_for_later) return std::nullopt;
    if (count > 1 && folds_of_like_rolls(*function_, opener)) return std::nullopt;
    const std::vector<int32_t> turns = types_left(deck, count);
    const bool is_short = std::ssize(turns) <= kMostUnrolledRepeats ||
                          (std::ssize(turns) <= kMostCountedFaces &&
                           (deck != ir::kNoId || goes_through_scratch(opener)));
    return is_short ? std::optional(turns) : std::nullopt;
  }

  /// Whether a loop clears some scratch, or takes one slot after another of what is now locals.
  bool goes_through_scratch(int32_t opener) const {
    const auto body =
        std::span(function_->code).first(function_->code[opener].end).subspan(opener + 1);
    const auto uses_counter = [&](const ir::Instruction& instruction) {
      return std::ranges::count(instruction.operands, Value{opener}) > 0;
    };
    const auto only_clears = [&](const ir::Instruction& instruction) {
      return instruction.op == Op::Constant || instruction.op == Op::Store;
    };
    return std::ranges::any_of(body, uses_counter) &&
           (std::ranges::all_of(body, only_clears) ||
            std::ranges::any_of(body, [&](const auto& each) { return is_of_locals(each); }));
  }

  void copy_repeat(const ir::Instruction& repeat, int32_t opener) {
    if (merged != nullptr && copy_as_deal(repeat.operands[0], opener)) return;
    const std::optional<int32_t> count = builder_.known(repeat.operands[0]);
    const auto turns = count ? turns_to_unroll(opener, *count) : std::nullopt;
    if (!turns) return copy_loop(repeat.operands[0], opener);
    for (const int32_t turn : *turns) {
      copies_[opener] = builder_.constant(turn);
      copy(opener + 1, repeat.end);
    }
  }

  void copy_loop(Value count, int32_t opener) {
    const int32_t end = function_->code[opener].end;
    // What a later time round sets, an earlier line of the loop can read.
    for (int32_t at = opener; at < end; ++at) {
      const ir::Instruction& inner = function_->code[at];
      if (ir::sets_local(inner.op) && inner.operands[0].index < opener) {
        constants_.erase(copies_[inner.operands[0].index]);
      }
      if (inner.op != Op::Store || !is_of_locals(inner)) continue;
      for (const Value local : locals_.at(inner.subject)) constants_.erase(local);
    }
    if (builder_.range(count).high == 0) return;
    ++depth_;
    builder_.repeat(count, [&](Value counter) {
      copies_[opener] = counter;
      copy(opener + 1, end);
    });
    --depth_;
  }

  /// Cards whose order is not read are dealt a type at a time, as so many of those that are left.
  bool copy_as_deal(Value count, int32_t opener) {
    if (!draw_that_deals(*program_, *function_, opener)) return false;
    if (!structure_) structure_.emplace(*function_);
    const std::optional<int32_t> draw = draw_in_any_order(*program_, *structure_, opener);
    if (!draw) return false;
    const ir::Instruction& drawing = function_->code[*draw];
    const ir::Variable& pile = program_->variables[drawing.subject];
    const std::vector<int32_t> types = types_left(pile.deck, pile.width);
    const bool is_quicker =
        builder_.range(count).high >= kFewCards || std::ssize(types) <= kFewCards;
    if (!is_quicker || std::ssize(types) > kMostCountedFaces) return false;
    const auto copies_of = [&](int32_t type) {
      return builder_.load(drawing.subject,
                           builder_.constant((*function_)[drawing.operands[0]].subject + type));
    };
    const Value unseen = builder_.local(0, pile.range);
    for (const int32_t type : types) builder_.fold(Op::Add, unseen, copies_of(type));
    // The rules say what happens when the pile runs out.
    const Value runs_out = builder_.apply(Op::Less, {builder_.get(unseen), count});
    copy_loop(builder_.select(runs_out, count, builder_.constant(0)), opener);
    const ir::Range cards{0, builder_.range(count).high};
    const Value to_deal = builder_.local(0, cards);
    builder_.set(to_deal, builder_.select(runs_out, builder_.constant(0), count));
    for (const int32_t type : types) {
      builder_.turn_of_loop(kPartOfDeal, type, opener, [&] {
        const Value own = copies_of(type);
        const Value dealt =
            builder_.emit({.op = Op::Hits,
                           .operands = {builder_.get(to_deal), own, builder_.get(unseen)},
                           .detail = kWithoutReplacement,
                           .range = cards});
        const auto take = [&](Value local, Value taken) {
          builder_.fold(Op::Add, local,
                        builder_.apply(Op::Subtract, {builder_.constant(0), taken}));
        };
        take(to_deal, dealt);
        take(unseen, own);
        dealt_ = type;
        copy_loop(dealt, opener);
        dealt_.reset();
      });
    }
    return true;
  }

  std::vector<int32_t> types_left(int32_t deck, int32_t count) const {
    std::vector<int32_t> types(std::max(count, 0));
    std::iota(types.begin(), types.end(), 0);
    if (merged != nullptr && merged->contains(deck)) {
      std::erase_if(types, [&](int32_t type) { return merged->at(deck)[type] != type; });
    }
    return types;
  }

  Grounder* grounder_;
  const ir::Program* program_;
  const ir::Function* function_;
  ir::Builder builder_;
  std::vector<Value> copies_;
  Value result_;

  /// Locals whose value is a known number, with the depth of conditions at which each was declared.
  std::map<Value, std::pair<int32_t, int32_t>> constants_;
  int32_t depth_ = 0;
  /// For scratch that becomes locals: the variables to declare before an instruction, and theirs.
  std::multimap<int32_t, int32_t> declared_before_;
  std::map<int32_t, std::vector<Value>> locals_;
  std::optional<Structure> structure_;
  /// The type of card that a deal is being written for.
  std::optional<int32_t> dealt_;
};

ir::Function Grounder::ground(const ir::Function& function, std::span<const int32_t> arguments,
                              int32_t only_in, int32_t only) {
  Unroller unroller(*this, function);
  unroller.arguments = arguments;
  unroller.only_in = only_in;
  unroller.only = only;
  return unroller.unroll();
}

ir::Function Grounder::unroll_cards(const ir::Function& function, const MergedCards& merged) {
  Unroller unroller(*this, function);
  unroller.merged = &merged;
  return unroller.unroll();
}

bool Grounder::can_be_locals(int32_t variable) {
  if (!can_be_locals_.empty()) return can_be_locals_[variable];
  for (const ir::Variable& scratch : program_->variables) {
    can_be_locals_.push_back(
        scratch.size() <= (scratch.range.may_be_none() ? kMostNotesAsLocals : kMostCountedFaces));
  }
  std::vector<const ir::Function*> functions = program_->sequence();
  for (const ir::Measure& measure : program_->measures) functions.push_back(&measure.function);
  std::vector<bool> is_used(can_be_locals_.size());
  for (const ir::Function* function : functions) {
    for (const auto& [used, accesses] : scratch_accesses(*program_, *function)) {
      const auto draws = [&](int32_t at) { return function->code[at].op == Op::Draw; };
      if (is_used[used] || std::ranges::any_of(accesses, draws)) can_be_locals_[used] = false;
      is_used[used] = true;
    }
  }
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& choice : function->code) {
      const int32_t options =
          choice.op == Op::Choose ? program_->choices[choice.subject].options : ir::kNoId;
      if (options != ir::kNoId) can_be_locals_[options] = false;
    }
  }
  return can_be_locals_[variable];
}

}  // namespace muster::solver
