// Sees that every way for the program to fail ends in a message and a status.
#include <fcntl.h>
#include <unistd.h>

#include <iostream>

#include "cli/options.h"
#include "cli/output.h"
#include "cli/signals.h"
#include "cli/workspace.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

/// A file that was opened in the place of a closed stream would get all that is printed. Each is
/// opened the wrong way round, so that using it still fails.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

Status run_and_explain(int count, char** arguments) {
  try {
    const Status status = run_command_line(count, arguments);
    demand_standard_output_written();
    return status;
  } catch (const Unwritable& unwritable) {
    std::cerr << render({}, {.code = Code::Unwritable, .message = unwritable.message});
  } catch (const JobFailure& failure) {
    print_diagnostics(*failure.sources, failure.reasons);
  } catch (const Mistake& mistake) {
    std::cerr << render({}, {.code = mistake.diagnostic.code, .message = mistake.what()});
  } catch (const std::bad_alloc&) {
    std::cerr << "muster: error: There is not enough memory.\n";
  } catch (const std::logic_error& error) {
    std::cerr << "muster: internal error: " << printable(error.what())
              << "\nThis is a bug in Muster, and not in your rules. Please report it with them.\n";
  } catch (const std::exception& error) {
    std::cerr << "muster: error: " << printable(error.what()) << "\n";
  }
  return kFailed;
}

}  // namespace
}  // namespace muster

int main(int count, char** arguments) {
  muster::reserve_standard_streams();
  muster::catch_signals();
  const muster::Status status = muster::run_and_explain(count, arguments);
  muster::die_if_interrupted();
  return status;
}
