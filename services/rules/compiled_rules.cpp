#include "services/rules/compiled_rules.h"

#include <cstdlib>
#include <sstream>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/prepare.h"
#include "services/rules/outlook.h"

namespace muster {

CompiledRules::Attended::Attended(const ir::Program& compiled)
    : program(ir::prepare_attended(compiled)), bytecode(program) {}

CompiledRules::CompiledRules(Request request, Library library, Accelerators accelerators)
    : shared_(new Shared{std::move(request), std::move(library), std::move(accelerators)}) {
  shared_->compilation = compile(shared_->request, shared_->library);
  // A host's files need not outlive its call.
  shared_->library.close();
}

CompiledRules::CompiledRules(const CompiledRules& rules, Resumption resumption)
    : shared_(rules.shared_), resumption_(std::move(resumption)) {}

void CompiledRules::demand_sound() const {
  if (!is_sound()) throw Unsound(shared_sources(), compilation().diagnostics);
}

SharedRules CompiledRules::with(Request request) const {
  return std::make_shared<CompiledRules>(std::move(request), Library::from(bundle()),
                                         accelerators());
}

SharedRules compile_rules(const Platform& platform, Request request) {
  return std::make_shared<CompiledRules>(std::move(request), platform.library(),
                                         platform.accelerators);
}

const ir::Program& CompiledRules::program() const {
  const std::optional<ir::Program>& made = compilation().program;
  if (!made) throw ir::InternalError("rules with errors have no program");
  return *made;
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
  if (const auto& why = compilation().unplayable) throw Stopped(shared_sources(), {*why});
}

Simulator& CompiledRules::simulator() const {
  demand_playable();
  const std::scoped_lock lock(shared_->preparing);
  if (!shared_->simulator)
    shared_->simulator = std::make_unique<Simulator>(program(), accelerators());
  return *shared_->simulator;
}

const CompiledRules::Attended& CompiledRules::attended() const {
  demand_playable();
  const std::scoped_lock lock(shared_->preparing);
  if (!shared_->attended) shared_->attended = std::make_unique<Attended>(program());
  return *shared_->attended;
}

Outlook& CompiledRules::outlook() const {
  demand_playable();
  const std::scoped_lock lock(shared_->preparing);
  if (!shared_->outlook)
    shared_->outlook = std::make_shared<Outlook>(program(), outline(), accelerators());
  return *shared_->outlook;
}

std::shared_ptr<const OutcomeTables> CompiledRules::outcome_tables(
    const std::function<std::shared_ptr<const OutcomeTables>()>& make) const {
  demand_playable();
  if (resumption_.standing) return make();
  std::unique_lock lock(shared_->preparing);
  if (shared_->outcome_tables) return shared_->outcome_tables;
  // Making them reports progress to the host, which may then use these same rules.
  lock.unlock();
  std::shared_ptr<const OutcomeTables> made = make();
  lock.lock();
  return shared_->outcome_tables = std::move(made);
}

}  // namespace muster
