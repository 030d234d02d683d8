#include "runtime/solver/ground.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/ir/evaluate.h"
#include "runtime/ir/layout.h"
#include "runtime/passes/dead_code.h"
#include "runtime/pools/loops.h"
#include "runtime/pools/pool.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

constexpr int32_t kMostUnrolledRepeats = 32;
/// A list has to be shorter than a tally, since its places are seldom known before play.
constexpr int32_t kMostNotesAsLocals = 16;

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
    std::optional<Structure> code;
    for (const auto& [variable, accesses] : scratch_accesses(*program_, *function_)) {
      if (!grounder_->can_be_locals(variable)) continue;
      if (!code) code.emplace(*function_);
      int32_t first = accesses.front();
      while (!code->is_inside(accesses.back(), code->parents[first])) first = code->parents[first];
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
    if (deck != ir::kNoId && merged == nullptr) return std::nullopt;
    if (count > 1 && folds_of_like_rolls(*function_, opener)) return std::nullopt;
    std::vector<int32_t> turns(std::max(count, 0));
    std::iota(turns.begin(), turns.end(), 0);
    if (deck != ir::kNoId && merged->contains(deck)) {
      std::erase_if(turns, [&](int32_t type) { return merged->at(deck)[type] != type; });
    }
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
    const auto body = [&](Value counter) {
      copies_[opener] = counter;
      copy(opener + 1, repeat.end);
    };
    const std::optional<int32_t> count = builder_.known(repeat.operands[0]);
    if (const auto turns = count ? turns_to_unroll(opener, *count) : std::nullopt) {
      for (const int32_t turn : *turns) body(builder_.constant(turn));
      return;
    }
    // What a later time round sets, an earlier line of the loop can read.
    for (int32_t at = opener; at < repeat.end; ++at) {
      const ir::Instruction& inner = function_->code[at];
      if (ir::sets_local(inner.op) && inner.operands[0].index < opener) {
        constants_.erase(copies_[inner.operands[0].index]);
      }
      if (inner.op != Op::Store || !is_of_locals(inner)) continue;
      for (const Value local : locals_.at(inner.subject)) constants_.erase(local);
    }
    if (builder_.range(repeat.operands[0]).high == 0) return;
    ++depth_;
    builder_.repeat(repeat.operands[0], body);
    --depth_;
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
