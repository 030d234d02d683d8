#include "runtime/strategy/slot_names.h"

#include <fmt/format.h>

#include "runtime/ir/describe.h"

namespace muster::strategy {

std::string field_name(const ir::Program& program, int32_t variable) {
  const ir::Variable& held = program.variables[variable];
  const std::string prefix = held.kind == ir::kNoId ? "." : program.kinds[held.kind].name + ".";
  return held.name.starts_with(prefix) ? held.name.substr(prefix.size()) : held.name;
}

std::string holder_name(const ir::Program& program, int32_t variable, int32_t slot) {
  const ir::Variable& held = program.variables[variable];
  const std::string name = field_name(program, variable);
  return held.kind == ir::kNoId ? name
                                : program.kinds[held.kind].entities[slot / held.width] + "." + name;
}

std::string slot_name(const ir::Program& program, int32_t variable, int32_t slot) {
  const ir::Variable& held = program.variables[variable];
  const std::string name = holder_name(program, variable, slot);
  if (held.deck != ir::kNoId) {
    return fmt::format(
        "count({} where it is {})", name,
        ir::describe(program, program.formats[held.index_format], slot % held.width));
  }
  return held.kind == ir::kNoId && held.size() > 1 ? fmt::format("number {} of {}", slot + 1, name)
                                                   : name;
}

ir::Format format_of_variable(const ir::Program& program, int32_t variable) {
  const ir::Variable& held = program.variables[variable];
  if (held.deck != ir::kNoId) return {};
  if (held.format != ir::kNoId) return program.formats[held.format];
  using Style = ir::Format::Style;
  return {.style = held.range == ir::Range::yes_or_no() ? Style::YesNo : Style::Number};
}

}  // namespace muster::strategy
