#pragma once

#include <map>
#include <optional>

#include "runtime/pools/structure.h"
#include "runtime/solver/ground.h"

namespace muster::solver {

/// Grounds one function.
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

  ir::Function unroll();

 private:
  /// Scratch is filled before each use, so it need outlast no block that holds all of its uses.
  void find_homes_of_scratch();
  void copy(int32_t from, int32_t to);
  void spend(int64_t instructions);
  ir::Value copy_one(ir::Instruction instruction);
  bool is_of_locals(const ir::Instruction& instruction) const;
  void declare(int32_t variable);
  ir::Value access_locals(const ir::Instruction& access);
  ir::Builder::Block open_if(ir::Value condition);
  void close_if(const ir::Builder::Block& block);

  /// In ascending order. It takes no longer in a large kind than its answer needs.
  std::vector<int32_t> members_of(int32_t opener, ir::Range owners) const;
  void copy_each(const ir::Instruction& each, int32_t opener);

  /// The turns of a loop to write out one by one, if it is to be unrolled.
  std::optional<std::vector<int32_t>> turns_to_unroll(int32_t opener, int32_t count) const;

  /// Whether a loop clears some scratch, or takes one slot after another of what is now locals.
  bool goes_through_scratch(int32_t opener) const;
  void copy_repeat(const ir::Instruction& repeat, int32_t opener);
  void copy_loop(ir::Value count, int32_t opener);

  /// Cards whose order is not read are dealt a type at a time, as so many of those that are left.
  bool copy_as_deal(ir::Value count, int32_t opener);
  std::vector<int32_t> types_left(int32_t deck, int32_t count) const;

  Grounder* grounder_;
  const ir::Program* program_;
  const ir::Function* function_;
  ir::Builder builder_;
  std::vector<ir::Value> copies_;
  ir::Value result_;

  /// Locals whose value is a known number, with the depth of conditions at which each was declared.
  std::map<ir::Value, std::pair<int32_t, int32_t>> constants_;
  int32_t depth_ = 0;
  /// For scratch that becomes locals: the variables to declare before an instruction, and theirs.
  std::multimap<int32_t, int32_t> declared_before_;
  std::map<int32_t, std::vector<ir::Value>> locals_;
  std::optional<Structure> structure_;
  /// The type of card that a deal is being written for.
  std::optional<int32_t> dealt_;
};

}  // namespace muster::solver
