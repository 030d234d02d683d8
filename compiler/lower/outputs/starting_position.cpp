#include "compiler/lower/outputs/starting_position.h"

#include <algorithm>
#include <span>

#include "runtime/interpreter/game.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

class RequirementChecker final : public Host {
 public:
  explicit RequirementChecker(Model& model) : model_(&model) {}

  void check_all() {
    const auto is_requirement = [](const ir::Entry& entry) {
      return entry.role == ir::Entry::Role::Requirement;
    };
    if (std::ranges::none_of(model_->program.entries, is_requirement)) return;
    const Bytecode bytecode(model_->program);
    Game game(bytecode, {}, this);
    for (const ir::Entry& entry : model_->program.entries) {
      if (!is_requirement(entry)) continue;
      const Kind* kind = entry.subject == ir::kNoId ? nullptr : &model_->kinds[entry.subject];
      int32_t subjects = kind == nullptr ? 1 : static_cast<int32_t>(kind->lines.size());
      if (kind != nullptr && kind->made != ir::kNoId) subjects = kind->first_spare;
      for (int32_t subject = 0; subject < subjects && !model_->diagnostics.is_full(); ++subject) {
        line_ = kind == nullptr ? nullptr : kind->lines[subject];
        if (!game.call(entry.function, {&subject, 1})) {
          report(game.fault().span, game.fault().message);
        }
      }
    }
  }

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Program& program = model_->program;
    report(say.span, ir::describe(program, program.messages[say.subject], operands.subspan(1)));
  }

 private:
  void report(Span requirement, const std::string& message) {
    Diagnostic diagnostic{.code = Code::Requirement,
                          .span = line_ == nullptr ? requirement : line_->span,
                          .message = message};
    if (line_ != nullptr) diagnostic.notes = {{requirement, "The requirement is here."}};
    model_->diagnostics.add(diagnostic);
  }

  Model* model_;
  const syntax::Declaration* line_ = nullptr;
};

}  // namespace

void check_starting_position(Model& model) { RequirementChecker(model).check_all(); }

}  // namespace muster
