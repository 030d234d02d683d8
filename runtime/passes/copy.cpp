#include "runtime/passes/copy.h"

#include <utility>
#include <vector>

#include "runtime/passes/copier.h"

namespace muster::ir {
namespace {

class Rewriter final : public Copier {
 public:
  Rewriter(Builder& into, const Function& from, std::span<const Value> arguments,
           PlacedRewrite rewrite)
      : Copier(into, from), arguments_(arguments), rewrite_(std::move(rewrite)) {}

 private:
  void write(int32_t at) override {
    const Instruction& instruction = function->code[at];
    if (instruction.op == Op::Parameter && !arguments_.empty()) {
      copies[at] = arguments_[instruction.subject];
    } else if (!rewrite_ || instruction.op == Op::Result || opens_block(instruction.op)) {
      Copier::write(at);
    } else {
      Instruction copied = translated(at);
      if (const std::optional<Value> replacement = rewrite_(copied, at, copies)) {
        copies[at] = *replacement;
      } else {
        copies[at] = builder->emit(std::move(copied));
      }
    }
  }

  std::span<const Value> arguments_;
  PlacedRewrite rewrite_;
};

}  // namespace

std::vector<Value> copy_for_results(Builder& builder, const Function& function,
                                    std::span<const Value> arguments, const Rewrite& rewrite) {
  PlacedRewrite placed;
  if (rewrite) {
    placed = [&](const Instruction& instruction, int32_t, std::span<const Value>) {
      return rewrite(instruction);
    };
  }
  Rewriter rewriter(builder, function, arguments, std::move(placed));
  rewriter.copy(0, function.size());
  return rewriter.results;
}

void copy_with_places(Builder& builder, const Function& function, const PlacedRewrite& rewrite) {
  Rewriter(builder, function, {}, rewrite).copy(0, function.size());
}

Value copy_into(Builder& builder, const Function& function, std::span<const Value> arguments,
                const Rewrite& rewrite) {
  const std::vector<Value> results = copy_for_results(builder, function, arguments, rewrite);
  return results.empty() ? Value{} : results.front();
}

}  // namespace muster::ir
