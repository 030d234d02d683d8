#include "services/authoring/listing.h"

#include <sstream>

#include "compiler/source/text.h"
#include "runtime/ir/print.h"

namespace muster {

std::string list_program(const CompiledRules& rules, Listing listing) {
  std::string dump;
  if (listing == Listing::AsLowered) {
    dump = ir::print(rules.program());
  } else {
    Accelerators accelerators = rules.accelerators();
    accelerators.jit_options.keep_assembly = true;
    Simulator simulator(rules.program(), accelerators);
    dump = listing == Listing::MachineCode ? simulator.machine_code().assembly
                                           : ir::print(simulator.program());
  }
  std::istringstream lines(dump);
  std::string text;
  for (std::string line; std::getline(lines, line);) text += printable(line) + "\n";
  return text;
}

}  // namespace muster
