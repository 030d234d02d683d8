#include "api/c/ruleset.h"

#include "runtime/ir/describe.h"
#include "services/analysis.h"
#include "services/packing.h"
#include "services/results/description.h"
#include "services/results/game_columns.h"

namespace muster::api {
namespace {

using Style = ir::Format::Style;

muster_sort sort_of(const ir::Format& format) {
  if (format.style == Style::YesNo) return MUSTER_YES_NO;
  return format.style == Style::Label || format.style == Style::Entity ? MUSTER_WORD
                                                                       : MUSTER_QUANTITY;
}

Library library_for(const muster_compile_options& options) {
  Library::Loader loader;
  if (options.loader != nullptr || options.text != nullptr) {
    loader = [&options](const std::string& path) -> std::optional<std::string> {
      size_t size = 0;
      const char* text =
          options.loader == nullptr ? nullptr : options.loader(options.user, path.c_str(), &size);
      return text == nullptr ? std::nullopt : std::optional(std::string(text, size));
    };
  }
  const std::vector<std::string> folders = list_of(options.search_path);
  if (options.only_search_path != 0) return Library({folders.begin(), folders.end()}, loader);
  return Library(search_path_with(folders), loader);
}

SharedRules unpack(const char* packed, const Request& request, jit::Options jit_options) {
  Sources sources;
  const Span text = sources.add("packed rules", packed);
  try {
    return unpack_rules(parse_json(sources, text, "packed rules"), request, jit_options);
  } catch (const Mistake& mistake) {
    throw Failure(MUSTER_BAD_INPUT, sources, {mistake.diagnostic});
  } catch (const Json::exception&) {
    throw Mistake(Code::BadInput, {}, "This is not from muster_ruleset_pack.");
  }
}

SharedRules compile_from(const muster_compile_options& options) {
  const uint32_t width = options.vector_width;
  demand(width == 0 || width == 4 || width == 8 || width == 16, "vector_width",
         "is not 4, 8 or 16");
  jit::Options jit_options;
  if (width > 0) jit_options.widest_vector = static_cast<int32_t>(width);
  Request request{options.ruleset == nullptr ? "ruleset.rules" : options.ruleset,
                  list_of(options.mods),
                  list_of(options.settings),
                  list_of(options.rosters),
                  list_of(options.events),
                  list_of(options.facts),
                  list_of(options.choices),
                  options.given == nullptr ? "" : options.given};
  if (options.packed != nullptr) {
    demand(options.ruleset == nullptr && options.text == nullptr && request.mods.empty() &&
               request.rosters.empty(),
           "packed", "goes with no other ruleset, mod or roster");
    return unpack(options.packed, request, jit_options);
  }
  demand(options.ruleset != nullptr || options.text != nullptr, "options",
         "has no ruleset, text or packed rules");
  Library library = library_for(options);
  if (options.text != nullptr) {
    if (!request.ruleset.ends_with(".rules")) request.ruleset += ".rules";
    library.provide(request.ruleset, options.text);
  }
  return std::make_shared<CompiledRules>(request, std::move(library), jit_options);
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

Engine engine_of(muster_engine engine) {
  demand(engine >= MUSTER_AUTO && engine <= MUSTER_INTERPRETER, "engine", "is not an engine");
  return std::array{Engine::Auto, Engine::Jit, Engine::Interpreter}.at(engine);
}

GameId game_after(uint64_t seed, uint64_t skip) {
  demand(skip < kLastFirstGame, "skip", "is too large");
  return {seed, skip + 1};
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
    if (!rules->is_sound())
      throw Failure(MUSTER_BAD_RULES, rules->sources(), rules->compilation().diagnostics);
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
