#include "services/queries/query.h"

#include "api/c/options.h"
#include "api/c/ruleset.h"
#include "runtime/solver/odds.h"

using namespace muster;
using namespace muster::api;

struct muster_query : Handle<0x4D755175> {
  muster_query(const SharedRules& rules, const std::string& name,
               const std::vector<Query::Column>& columns, const std::vector<CellType>& results)
      : query(rules, name, columns, results) {}

  /// The place among the query's inputs of one of the host's.
  std::optional<size_t> find_input(size_t index) const {
    const auto found = std::ranges::find(used, index);
    return found == used.end() ? std::nullopt : std::optional<size_t>(found - used.begin());
  }

  Query query;
  /// For each of the query's inputs, its place among the host's.
  std::vector<size_t> used;
  Columns inputs;
  Columns outputs;
};

namespace {

static_assert(static_cast<int>(CellType::Int32) == MUSTER_INT32 &&
              static_cast<int>(CellType::Int64) == MUSTER_INT64 &&
              static_cast<int>(CellType::Float64) == MUSTER_FLOAT64 &&
              static_cast<int>(CellType::Byte) == MUSTER_UINT8);

std::vector<CellType> cell_types(const muster_cell_type* types, size_t count,
                                 const char* argument) {
  std::vector<CellType> read;
  for (const muster_cell_type type :
       std::span(count == 0 ? nullptr : &present(types, argument), count)) {
    demand(type >= MUSTER_INT32 && type <= MUSTER_UINT8, argument,
           "has something that is not a type");
    read.push_back(static_cast<CellType>(type));
  }
  return read;
}

CellType fitting_type(const Outline::Named& result) {
  const Type& type = result.type;
  if (type.base == Type::Base::YesNo && !type.range.optional) return CellType::Byte;
  const bool needs_real =
      type.base == Type::Base::Distance || (type.is_quantity() && type.range.optional);
  return needs_real ? CellType::Float64 : CellType::Int32;
}

/// A batch, with the list of inputs that it points to.
struct HostBatch {
  HostBatch(const muster_query& opened, const muster_rows* given)
      : rows(read_options(given, "rows")) {
    for (const size_t column : opened.used) {
      inputs.push_back(*std::next(&present(rows.inputs, "inputs"), static_cast<ptrdiff_t>(column)));
      demand(inputs.back() != nullptr || rows.count == 0, "inputs", "has a NULL column");
    }
    batch = {inputs, {}, rows.count, game_after(rows.seed, rows.skip), engine_of(rows.engine)};
  }

  muster_rows rows;
  std::vector<const void*> inputs;
  RowBatch batch;
};

/// The JIT writes a vector's results before it knows whether it will need its inputs again.
void demand_apart(const RowBatch& batch, const RowShape& shape) {
  const auto bytes = [&](const void* start, const ColumnShape& column) {
    const auto first = reinterpret_cast<uintptr_t>(start);
    return std::pair(first, first + (batch.rows * size_of(column.type)));
  };
  for (size_t output = 0; output < batch.outputs.size(); ++output) {
    demand(batch.outputs[output] != nullptr || batch.rows == 0, "outputs", "has a NULL column");
    const auto own = bytes(batch.outputs[output], shape.outputs[output]);
    for (size_t at = 0; at < batch.inputs.size() + output; ++at) {
      const size_t earlier = at - batch.inputs.size();
      const auto other = at < batch.inputs.size()
                             ? bytes(batch.inputs[at], shape.inputs[at])
                             : bytes(batch.outputs[earlier], shape.outputs[earlier]);
      demand(own.second <= other.first || other.second <= own.first, "outputs",
             "overlaps another column");
    }
  }
}

}  // namespace

muster_status muster_query_open(const muster_ruleset* ruleset, const muster_query_options* options,
                                muster_query** query, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_query*& made = cleared(query, "query");
    const SharedRules& rules = present(ruleset, "ruleset").rules;
    const muster_query_options asked = read_options(options, "options");
    const Outline::Query& outline = Query::find(*rules, std::string(text_of(asked.name, "name")));
    const std::vector<std::string> names = list_of(asked.inputs);
    const std::vector<CellType> types = cell_types(asked.input_types, names.size(), "input_types");
    const Outline::Form& form = Query::form_for(outline, names);
    std::vector<Query::Column> columns;
    std::vector<size_t> used;
    for (size_t at = 0; at < names.size(); ++at) {
      if (asked.allows_others != 0 &&
          std::ranges::count(form.inputs, names[at], &Outline::Input::name) == 0)
        continue;
      columns.push_back({names[at], types[at]});
      used.push_back(at);
    }
    std::vector<CellType> results =
        cell_types(asked.output_types, asked.output_count, "output_types");
    if (results.empty())
      std::ranges::transform(outline.results, std::back_inserter(results), fitting_type);

    auto opened = std::make_unique<muster_query>(rules, outline.name, columns, results);
    opened->used = used;
    for (size_t at = 0; at < columns.size(); ++at) {
      opened->inputs.add(*rules, columns[at].name, opened->query.inputs()[at].type,
                         static_cast<muster_cell_type>(columns[at].type));
    }
    for (size_t at = 0; at < results.size(); ++at) {
      opened->outputs.add(*rules, outline.results[at].name, outline.results[at].type,
                          static_cast<muster_cell_type>(results[at]));
    }
    made = opened.release();
  });
}

void muster_query_free(muster_query* query) { free_handle(query); }

const muster_column* muster_query_input(const muster_query* query, size_t index) {
  return or_null(query, [&] {
    return item_at(query->inputs.items, query->find_input(index).value_or(SIZE_MAX));
  });
}

const muster_column* muster_query_output(const muster_query* query, size_t index) {
  return or_null(query, [&] { return item_at(query->outputs.items, index); });
}

muster_status muster_query_encode(const muster_query* query, size_t input, const char* text,
                                  double* number, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const std::optional<size_t> place = present(query, "query").find_input(input);
    demand(place.has_value(), "input", "is not one of the query's");
    present(number, "number") = query->query.encode(place.value_or(0), text_of(text, "text"));
  });
}

muster_status muster_query_run(const muster_query* query, const muster_rows* rows,
                               size_t* bad_count, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    size_t uncounted = 0;
    size_t& bad = bad_count == nullptr ? uncounted : * bad_count = 0;
    HostBatch host(present(query, "query"), rows);
    muster_rows& asked = host.rows;
    RowBatch& batch = host.batch;
    RowEvaluator& evaluator = query->query.evaluator();
    batch.outputs = {&present(asked.outputs, "outputs"), query->outputs.items.size()};
    demand_apart(batch, evaluator.shape());
    batch.on_bad_row = [&](const BadRow& row) {
      ++bad;
      if (asked.bad != nullptr) std::span(asked.bad, asked.count)[row.index] = 1;
      if (asked.on_bad_row != nullptr &&
          asked.on_bad_row(asked.user, row.index,
                           query->query.explain(batch, row).message.c_str()) == 0) {
        asked.on_bad_row = nullptr;
      }
    };
    if (asked.progress != nullptr) {
      batch.progress = [&](uint64_t done) {
        return asked.progress(asked.user, done, asked.count) != 0;
      };
    }
    if (evaluator.run(batch) < batch.rows) throw Cancelled();
  });
}

muster_status muster_query_explain(const muster_query* query, const muster_rows* rows, size_t index,
                                   muster_take_text take, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    using Channel = ir::Message::Channel;
    const HostBatch host(present(query, "query"), rows);
    demand(take != nullptr, "take", "is NULL");
    demand(index < host.rows.count, "index", "is past the last row");
    for (const std::string& text : query->query.evaluator().explain(
             host.batch, index, {Channel::Explained, Channel::Refused})) {
      if (take(host.rows.user, text.c_str()) == 0) return;
    }
  });
}
