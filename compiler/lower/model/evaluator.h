#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/type.h"
#include "compiler/syntax/tree.h"
#include "runtime/ir/spread.h"

namespace muster {

struct Model;

/// Works out the expressions in declarations. That takes the lowering of values, which itself reads
/// the model, and so the model is given this in place of calling that. All of it throws `Mistake`.
class Evaluator {
 public:
  struct Rolls {
    std::vector<ir::Range> totals;
    /// The chance of each, where that is simple to work out.
    std::optional<ir::Spread> spread;
  };

  virtual ~Evaluator() = default;
  virtual Constant constant(Model& model, const syntax::Expr& expr, const Type* wanted,
                            std::string_view what) const = 0;
  /// A constant for each entity of a kind, from an expression that may read the entity's constant
  /// fields.
  virtual std::function<int32_t(int32_t)> per_entity(Model& model, int32_t kind,
                                                     const syntax::Expr& expr, const Type& type,
                                                     const std::string& what) const = 0;
  /// The type of such an expression.
  virtual Type type_for_entity(Model& model, int32_t kind, const syntax::Expr& expr) const = 0;
  virtual Rolls rolls_of(Model& model, const syntax::Expr& dice) const = 0;
};

}  // namespace muster
