#include "services/compiled_rules.h"

#include <cstdlib>
#include <sstream>

#include "compiler/compose/disk.h"
#include "compiler/source/text.h"
#include "runtime/installation.h"
#include "runtime/ir/describe.h"
#include "runtime/passes/prepare.h"

namespace muster {

namespace fs = std::filesystem;

std::vector<fs::path> search_path_with(const std::vector<std::string>& folders) {
  std::vector<fs::path> path(folders.begin(), folders.end());
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing in Muster changes the environment.
  const char* variable = std::getenv("MUSTER_PATH");
  std::istringstream listed(variable == nullptr ? "" : variable);
  for (std::string folder; std::getline(listed, folder, ':');) {
    if (!folder.empty()) path.emplace_back(folder);
  }
  path.push_back(identity_of(shipped_rulesets()));
  return path;
}

CompiledRules::Attended::Attended(const ir::Program& compiled)
    : program(ir::prepare_attended(compiled)), bytecode(program) {}

CompiledRules::CompiledRules(Request request, Library library, jit::Options options)
    : request_(std::move(request)),
      library_(std::move(library)),
      options_(options),
      compilation_(compile(request_, library_)) {
  // A host's loader need not outlive its call.
  library_.close();
}

void CompiledRules::resume(ir::Program program, std::vector<Premise> premises, Outlook outlook) {
  compilation_.program = std::move(program);
  compilation_.premises = std::move(premises);
  outlook_ = std::move(outlook);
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
  if (compilation_.unplayable) throw Stopped({*compilation_.unplayable});
}

Simulator& CompiledRules::simulator() const {
  demand_playable();
  const std::scoped_lock lock(preparing_);
  if (!simulator_) simulator_ = std::make_unique<Simulator>(program(), options_);
  return *simulator_;
}

const CompiledRules::Attended& CompiledRules::attended() const {
  demand_playable();
  const std::scoped_lock lock(preparing_);
  if (!attended_) attended_ = std::make_unique<Attended>(program());
  return *attended_;
}

}  // namespace muster
