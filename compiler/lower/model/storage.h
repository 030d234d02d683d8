#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/sources.h"
#include "runtime/ir/program.h"

namespace muster {

/// Adds state and constant data to the program. Past the limit on a game's slots, it throws
/// `Mistake`.
class Storage {
 public:
  explicit Storage(ir::Program& program) : program_(program) {}

  void reserve_slots(int64_t count, Span span);
  int32_t add_variable(ir::Variable variable, Span span);
  int32_t add_flag(std::string name, Span span);
  /// These two give the same id for the same thing.
  int32_t column(const std::string& name, std::vector<int32_t> values);
  int32_t dice(const std::string& name, const std::vector<std::vector<int32_t>>& faces,
               const std::vector<std::string>& words = {});
  int32_t fault(std::string before, int32_t format = ir::kNoId, std::string after = "");

 private:
  ir::Program& program_;
  std::map<std::pair<std::string, std::vector<int32_t>>, int32_t> columns_;
  int64_t slots_ = 0;
};

}  // namespace muster
