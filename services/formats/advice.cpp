#include "services/formats/advice.h"

#include <fmt/format.h>

namespace muster {

std::string as_request_entry(const Remedy& remedy) {
  switch (remedy.sort) {
    case Remedy::Sort::Setting: return remedy.name + "=VALUE";
    case Remedy::Sort::Policy: return remedy.name + "=POLICY";
    case Remedy::Sort::Fact: return remedy.name + "=VALUE, turn=N";
    case Remedy::Sort::FactOfEntity: return "ID." + remedy.name + "=VALUE, turn=N";
    case Remedy::Sort::Stored: return remedy.name;
    case Remedy::Sort::Event: break;
  }
  std::string entry = fmt::format("{}: turn={}", remedy.name, remedy.turn);
  for (const auto& [name, value] : remedy.values) entry += fmt::format(", {}={}", name, value);
  return entry;
}

std::string as_option(const Remedy& remedy) {
  const std::string entry = as_request_entry(remedy);
  switch (remedy.sort) {
    case Remedy::Sort::Setting: return "--set " + entry;
    case Remedy::Sort::Policy: return "--choose " + entry;
    case Remedy::Sort::Fact:
    case Remedy::Sort::FactOfEntity: return "--fact '" + entry + "'";
    case Remedy::Sort::Event: return "--event '" + entry + "'";
    case Remedy::Sort::Stored: break;
  }
  return remedy.name;
}

}  // namespace muster
