#include "compiler/lower/outputs/workload.h"

#include <algorithm>

#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "runtime/ir/work.h"

namespace muster {
namespace {

using Timing = ir::Measure::Timing;

class Workload {
 public:
  explicit Workload(const Model& model) : program_(&model.program), busiest_(model.ruleset.start) {}

  void add(const ir::Function& function, double calls) {
    const std::vector<double> runs = ir::most_runs(*program_, function);
    steps_ += calls;
    for (int32_t at = 0; at < function.size(); ++at) {
      const ir::Instruction& instruction = function.code[at];
      const double steps = calls * runs[at] * ir::steps_in(*program_, instruction);
      steps_ += steps;
      if (steps <= most_in_one_place_ || instruction.span.file < 0) continue;
      most_in_one_place_ = steps;
      busiest_ = instruction.span;
    }
  }

  void demand_at_most(int64_t limit, std::string_view what) const {
    if (steps_ <= static_cast<double>(limit)) return;
    throw Abandoned({Code::Limit, busiest_,
                     "{} could take more than {} steps. This is the busiest place, with every loop "
                     "around it multiplied out.",
                     what, with_commas(limit)});
  }

 private:
  const ir::Program* program_;
  double steps_ = 0;
  double most_in_one_place_ = 0;
  Span busiest_;
};

}  // namespace

void demand_bearable_work(Model& model) {
  const ir::Program& program = model.program;
  Workload game(model);
  int64_t instructions = 0;
  for (const ir::Function* function : program.sequence()) {
    game.add(*function,
             function == &program.setup || function == &program.finish ? 1 : program.turns);
    instructions += function->size();
  }
  const int64_t phases = std::ranges::count(program.steps, false, &ir::Step::assumed);
  for (const ir::Measure& measure : program.measures) {
    const int64_t places = measure.timing == Timing::FirstTurnWhen ? phases : 1;
    const int64_t turns = measure.timing == Timing::AtEnd ? 1 : program.turns;
    const int64_t subjects = program.subject_count(measure);
    game.add(measure.function, static_cast<double>(subjects * places * turns));
    const Span span = measure.function.code.back().span;
    model.effort.budget.spend(places * (measure.function.size() + 8), span);
    model.effort.budget.spend_on_values((places * subjects) + instructions, span);
  }
  game.demand_at_most(limits::kWork, "One game");

  Workload before_play(model);
  for (const ir::Entry& entry : program.entries) {
    Workload call(model);
    call.add(entry.function, 1);
    call.demand_at_most(limits::kWork, fmt::format("One use of '{}'", entry.name));
    if (entry.role != ir::Entry::Role::Requirement) continue;
    before_play.add(entry.function,
                    entry.subject == ir::kNoId ? 1 : program.kinds[entry.subject].size());
  }
  before_play.demand_at_most(limits::kWorkBeforePlay, "Testing the requirements");
}

}  // namespace muster
