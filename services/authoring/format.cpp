#include "services/authoring/format.h"

#include "compiler/compilation.h"
#include "services/authoring/formatter.h"
#include "services/rules/failures.h"

namespace muster {

FormattedRules format_rules(const Platform& platform, const Request& request) {
  Library library = platform.library();
  const Compilation compilation = compile(request, library);
  if (!compilation.program) throw Unsound(library.shared_sources(), compilation.diagnostics);
  const Span whole = library.opened(request.ruleset)->text;
  FormattedRules tidy{library.sources().name(whole), formatted(library.sources(), whole)};
  tidy.has_changed = tidy.text != library.sources().text(whole);
  return tidy;
}

}  // namespace muster
