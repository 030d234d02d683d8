#include "api/c/ruleset.h"

#include "api/c/options.h"
#include "native/accelerators.h"
#include "runtime/ir/describe.h"
#include "services/analysis/analysis.h"
#include "services/results/description.h"
#include "services/results/game_columns.h"
#include "services/rules/packing.h"

namespace muster::api {
namespace {

using Style = ir::Format::Style;

muster_sort sort_of(const ir::Format& format) {
  if (format.style == Style::YesNo) return MUSTER_YES_NO;
  return format.style == Style::Label || format.style == Style::Entity ? MUSTER_WORD
                                                                       : MUSTER_QUANTITY;
}

SharedRules unpack(const char* packed, const Request& request, const Accelerators& accelerators) {
  const auto sources = std::make_shared<Sources>();
  const Span text = sources->add("packed rules", packed);
  try {
    return unpack_rules(parse_json(*sources, text, "packed rules"), request, accelerators);
  } catch (const Mistake& mistake) {
    throw JobFailure(sources, {mistake.diagnostic});
  } catch (const Json::exception&) {
    throw Mistake(Code::BadInput, {}, "This is not from muster_ruleset_pack.");
  }
}

SharedRules compile_from(const muster_compile_options& options) {
  const Request request = request_of(options);
  if (options.packed == nullptr) return compile_rules(platform_of(options), request);
  demand(options.ruleset == nullptr && options.text == nullptr && request.mods.empty() &&
             request.rosters.empty(),
         "packed", "goes with no other ruleset, mod or roster");
  return unpack(options.packed, request, native::accelerators(jit_options_of(options)));
}

}  // namespace

void Columns::add(const CompiledRules& rules, const std::string& name, const Type& type,
                  muster_cell_type cells) {
  const ir::Format format = rules.glossary().format_of(type);
  const std::vector<std::string>& words = format.style == Style::Entity
                                              ? rules.program().kinds[format.subject].entities
                                              : format.labels;
  items.push_back({texts.keep(name), cells, sort_of(format), type.range.may_be_none() ? 1 : 0,
                   type.base == Type::Base::Distance ? texts.keep(format.unit) : nullptr,
                   texts.keep_all(words), words.size()});
}

muster_value value_of(const ir::Program& program, const ir::Format& format, int32_t value,
                      Texts& texts) {
  muster_sort sort = value >= ir::kFirstWord ? MUSTER_WORD : sort_of(format);
  if (value == ir::kNone) sort = MUSTER_NONE;
  return {sort, as_cell(value, format.scale), texts.keep(ir::describe(program, format, value))};
}

}  // namespace muster::api

using namespace muster;
using namespace muster::api;

static_assert(MUSTER_FIRST_WORD == ir::kFirstWord);

muster_status muster_compile(const muster_compile_options* options, muster_ruleset** ruleset,
                             muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_ruleset*& made = cleared(ruleset, "ruleset");
    const SharedRules rules = compile_from(read_options(options, "options"));
    rules->demand_sound();
    made = new muster_ruleset(rules);
  });
}

void muster_ruleset_free(muster_ruleset* ruleset) { free_handle(ruleset); }

const muster_diagnostic* muster_ruleset_warning(const muster_ruleset* ruleset, size_t index) {
  return or_null(ruleset, [&] { return item_at(ruleset->warnings.items, index); });
}

muster_status muster_ruleset_describe(const muster_ruleset* ruleset, const char** json,
                                      muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const char*& given = cleared(json, "json");
    given = present(ruleset, "ruleset")
                .description
                .get([&](std::string& text) { text = description_as_json(*ruleset->rules); })
                .c_str();
  });
}

muster_status muster_ruleset_pack(const muster_ruleset* ruleset, const char** packed,
                                  muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const char*& given = cleared(packed, "packed");
    given =
        present(ruleset, "ruleset")
            .packed.get([&](std::string& text) { text = json_line(pack_rules(*ruleset->rules)); })
            .c_str();
  });
}

const muster_column* muster_ruleset_game_column(const muster_ruleset* ruleset, size_t index) {
  return or_null(ruleset, [&] {
    const CompiledRules& rules = *ruleset->rules;
    const auto describe_columns = [&](Columns& columns) {
      std::optional<int32_t> last;
      for (const GameColumn& column : game_columns(rules.program())) {
        if (std::exchange(last, column.measure) == column.measure) {
          columns.items.push_back(columns.items.back());
          columns.items.back().name = columns.texts.keep(column.title);
        } else {
          columns.add(rules, column.title, rules.outline().measures[column.measure].or_none(),
                      MUSTER_FLOAT64);
        }
      }
    };
    return item_at(ruleset->game_columns.get(describe_columns).items, index);
  });
}
