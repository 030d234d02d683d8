#include "runtime/passes/copy.h"

#include <utility>
#include <vector>

namespace muster::ir {
namespace {

struct Copier {
  Builder* builder;
  const Function* function;
  std::span<const Value> arguments;
  const Rewrite* rewrite;
  std::vector<Value> copies;
  std::vector<Value> results;
  int32_t in_hand = 0;

  void copy(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      Instruction instruction = function->code[at];
      for (Value& operand : instruction.operands) operand = copies[operand.index];
      builder->at(instruction.span);
      if (opens_block(instruction.op)) {
        copy_block(instruction, at);
        at = instruction.end;
      } else {
        in_hand = at;
        copies[at] = copy_one(std::move(instruction));
      }
    }
  }

  Value copy_one(Instruction instruction) {
    if (instruction.op == Op::Nothing) return {};
    if (instruction.op == Op::Result) {
      results = instruction.operands;
      return {};
    }
    if (instruction.op == Op::Parameter && !arguments.empty()) {
      return arguments[instruction.subject];
    }
    if (*rewrite) {
      if (const auto replacement = (*rewrite)(instruction)) return *replacement;
    }
    return builder->emit(std::move(instruction));
  }

  void copy_block(const Instruction& opener, int32_t at) {
    const auto body = [&](Value counter) {
      copies[at] = counter;
      copy(at + 1, opener.end);
    };
    if (opener.op == Op::If) {
      builder->when(opener.operands[0], [&] { body({}); });
    } else if (opener.op == Op::Repeat) {
      builder->repeat(opener.operands[0], body);
    } else if (opener.operands.empty()) {
      builder->each(opener.subject, body);
    } else {
      // A loop that has become empty offers entity 0, which its body may not be valid for.
      builder->each_owned(opener.subject, opener.detail, opener.operands[0], [&](Value entity) {
        if (opener.range.contains(builder->range(entity))) body(entity);
      });
    }
  }
};

}  // namespace

std::vector<Value> copy_for_results(Builder& builder, const Function& function,
                                    std::span<const Value> arguments, const Rewrite& rewrite) {
  Copier copier{&builder, &function, arguments, &rewrite, std::vector<Value>(function.code.size()),
                {}};
  copier.copy(0, function.size());
  return copier.results;
}

void copy_with_places(Builder& builder, const Function& function, const PlacedRewrite& rewrite) {
  Copier copier{&builder, &function, {}, nullptr, std::vector<Value>(function.code.size()), {}};
  const Rewrite placed = [&](const Instruction& instruction) {
    return rewrite(instruction, copier.in_hand, copier.copies);
  };
  copier.rewrite = &placed;
  copier.copy(0, function.size());
}

Value copy_into(Builder& builder, const Function& function, std::span<const Value> arguments,
                const Rewrite& rewrite) {
  const std::vector<Value> results = copy_for_results(builder, function, arguments, rewrite);
  return results.empty() ? Value{} : results.front();
}

}  // namespace muster::ir
