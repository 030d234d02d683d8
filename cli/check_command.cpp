// `check` and `describe`.

#include "cli/workspace.h"
#include "services/authoring/check.h"
#include "services/results/description.h"

namespace muster {

Status check_command(const Options& options) {
  const CheckedRules checked = check_rules(platform_for(options), options.paths, options.request);
  for (const CheckedRules::File& file : checked.files)
    print_diagnostics(*checked.sources, file.compilation.diagnostics);
  demand_output_apart(options, checked.bundle);
  write_output(options, options.format == OutputFormat::AsJson
                            ? checked.as_json()
                            : checked.as_text(options.lists_changes));
  return checked.are_sound() ? kDone : kFailed;
}

Status describe_command(const Options& options) {
  const SharedRules rules = sound_rules(options, options.request);

  write_output(options, options.format == OutputFormat::AsJson ? description_as_json(*rules)
                                                               : description_as_text(*rules));
  return kDone;
}

}  // namespace muster
