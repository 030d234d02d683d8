#include <sstream>

#include "compiler/source/text.h"
#include "runtime/ir/print.h"
#include "tools/cli/workspace.h"

namespace muster {

Status ir_command(const Options& options) {
  const SharedRules rules = compile_rules(options, options.request);
  if (!rules) return kFailed;

  std::string dump = ir::print(rules->program());
  if (options.optimised || options.assembly) {
    Simulator simulator(rules->program(), rules->jit_options());
    dump = options.assembly ? simulator.machine_code().assembly : ir::print(simulator.program());
  }
  std::istringstream lines(dump);
  std::string text;
  for (std::string line; std::getline(lines, line);) text += printable(line) + "\n";
  write_output(options, text);
  return kDone;
}

}  // namespace muster
