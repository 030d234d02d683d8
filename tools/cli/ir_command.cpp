#include <sstream>

#include "compiler/source/text.h"
#include "runtime/ir/print.h"
#include "tools/cli/workspace.h"

namespace muster {

Status ir_command(const Options& options) {
  Library library = open_library(options);
  const Compilation compilation = compile(options.request, library);
  print_diagnostics(library, compilation.diagnostics);
  if (!compilation.program) return kFailed;

  std::string dump = ir::print(*compilation.program);
  if (options.optimised || options.assembly) {
    Simulator simulator(*compilation.program, {options.widest_vector, true});
    dump = options.assembly ? simulator.machine_code().assembly : ir::print(simulator.program());
  }
  std::istringstream lines(dump);
  std::string text;
  for (std::string line; std::getline(lines, line);) text += printable(line) + "\n";
  write_output(options, text);
  return kDone;
}

}  // namespace muster
