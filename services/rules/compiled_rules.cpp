#include "services/rules/compiled_rules.h"

#include <cstdlib>
#include <sstream>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/prepare.h"

namespace muster {

CompiledRules::Attended::Attended(const ir::Program& compiled)
    : program(ir::prepare_attended(compiled)), bytecode(program) {}

CompiledRules::CompiledRules(Request request, Library library, Accelerators accelerators)
    : request_(std::move(request)),
      library_(std::move(library)),
      accelerators_(std::move(accelerators)),
      compilation_(compile(request_, library_)) {
  // A host's files need not outlive its call.
  library_.close();
}

void CompiledRules::demand_sound() const {
  if (!is_sound()) throw Unsound(shared_sources(), compilation_.diagnostics);
}

SharedRules CompiledRules::with(Request request) const {
  return std::make_shared<CompiledRules>(std::move(request), Library::from(bundle()),
                                         accelerators_);
}

SharedRules compile_rules(const Platform& platform, Request request) {
  return std::make_shared<CompiledRules>(std::move(request), platform.library(),
                                         platform.accelerators);
}

void CompiledRules::resume(ir::Program program, std::vector<Premise> premises,
                           Resumption resumption) {
  compilation_.program = std::move(program);
  compilation_.premises = std::move(premises);
  resumption_ = std::move(resumption);
}

const ir::Program& CompiledRules::program() const {
  if (!compilation_.program) throw ir::InternalError("rules with errors have no program");
  return *compilation_.program;
}

std::string CompiledRules::spell(const Type& type, int32_t value) const {
  return ir::describe(program(), glossary().format_of(type), value);
}

int32_t CompiledRules::side_named(std::string_view name) const {
  const std::vector<std::string>& sides = program().kinds[ir::kSideKind].entities;
  const auto side = std::ranges::find(sides, name);
  if (side == sides.end())
    throw Mistake(Code::BadInput, {}, "There is no side '{}'. It can be {}.", name, listed(sides));
  return static_cast<int32_t>(side - sides.begin());
}

void CompiledRules::demand_playable() const {
  if (compilation_.unplayable) throw Stopped(shared_sources(), {*compilation_.unplayable});
}

Simulator& CompiledRules::simulator() const {
  demand_playable();
  const std::scoped_lock lock(preparing_);
  if (!simulator_) simulator_ = std::make_unique<Simulator>(program(), accelerators_);
  return *simulator_;
}

const CompiledRules::Attended& CompiledRules::attended() const {
  demand_playable();
  const std::scoped_lock lock(preparing_);
  if (!attended_) attended_ = std::make_unique<Attended>(program());
  return *attended_;
}

}  // namespace muster
