// The ruleset's handle, and the conversions that the other handles share.
#pragma once

#include <mutex>

#include "api/c/boundary.h"
#include "services/rules/compiled_rules.h"

namespace muster::api {

/// Something that is worked out once, by whichever thread first wants it.
template <class Value>
class Lazy {
 public:
  template <class Fill>
  const Value& get(const Fill& fill) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) {
      auto made = std::make_unique<Value>();
      fill(*made);
      value_ = std::move(made);
    }
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Value> value_;
};

struct Columns {
  void add(const CompiledRules& rules, const std::string& name, const Type& type,
           muster_cell_type cells);

  Texts texts;
  std::vector<muster_column> items;
};

muster_value value_of(const ir::Program& program, const ir::Format& format, int32_t value,
                      Texts& texts);

}  // namespace muster::api

struct muster_ruleset : muster::api::Handle<0x4D755275> {
  explicit muster_ruleset(muster::SharedRules compiled)
      : rules(std::move(compiled)), warnings(rules->sources(), rules->compilation().diagnostics) {}

  muster::SharedRules rules;
  muster::api::DiagnosticList warnings;
  muster::api::Lazy<std::string> description;
  muster::api::Lazy<std::string> packed;
  muster::api::Lazy<muster::api::Columns> game_columns;
};
