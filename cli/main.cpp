// Sees that every way for the program to fail ends in a message and a status.
#include <csignal>
#include <iostream>

#include "cli/options.h"
#include "cli/output.h"
#include "cli/workspace.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"

int main(int count, char** arguments) {
  using namespace muster;
  // Either would kill the program in the middle of a write, with nothing said and a draft left
  // behind.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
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
