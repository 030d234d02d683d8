// The jobs that the command has and the C library does not, and help with pasted and opened text.
#include <utility>

#include "api/c/document.h"
#include "api/c/options.h"
#include "api/wasm/muster_wasm.h"
#include "compiler/grid/other_formats.h"
#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "native/platform.h"
#include "services/analysis/run.h"
#include "services/authoring/new_scenario.h"
#include "services/authoring/table_alignment.h"

using namespace muster;
using namespace muster::api;

namespace {

void give_text(muster_document& made, std::string text) {
  made.formats = {OutputFormat::AsText};
  made.write = [text = std::move(text)](OutputFormat) { return text; };
}

}  // namespace

muster_status muster_run(const muster_ruleset* ruleset, const muster_game_options* options,
                         const char* viewer, muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const SharedRules& rules = present(ruleset, "ruleset").rules;
    rules->demand_playable();
    const muster_game_options asked = read_options(options, "options");
    const auto play = [rules, id = game_after(asked.seed, asked.skip),
                       side = viewer == nullptr ? Viewer() : rules->side_named(viewer)](
                          OutputFormat format) { return run_game(*rules, id, side, format); };
    made.diagnostics.append(rules->sources(), play(OutputFormat::AsText).faults);
    made.formats = {OutputFormat::AsText, OutputFormat::AsJson, OutputFormat::AsCsv};
    made.write = [play](OutputFormat format) { return play(format).text; };
  });
}

muster_status muster_new_scenario(const char* system, muster_document** document,
                                  muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const Platform platform = native::platform();
    const SharedRules rules =
        compile_rules(platform, {.ruleset = std::string(text_of(system, "system"))});
    rules->demand_sound();
    give_text(made, new_scenario(platform, *rules, "new scenario.rules").text);
  });
}

muster_status muster_align_table(const char* pasted, muster_document** document,
                                 muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    give_text(made, aligned_table(text_of(pasted, "pasted")).value_or(""));
  });
}

muster_status muster_read_text(const char* name, const char* bytes, size_t size,
                               muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const std::string_view file = text_of(name, "name");
    const std::string saved(&present(bytes, "bytes"), size);
    if (const auto other = other_format_of(saved))
      throw Mistake(Code::BadInput, {}, "'{}' {}", file, *other);
    std::string text = as_utf8(saved);
    if (find_bad_utf8(text) || text.find('\0') != std::string::npos)
      throw Mistake(Code::BadInput, {}, "'{}' is not text. Save it as UTF-8.", file);
    give_text(made, std::move(text));
  });
}
