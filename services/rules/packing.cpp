#include "services/rules/packing.h"

#include <algorithm>
#include <array>

namespace muster {
namespace {

constexpr std::array kLists{
    std::pair("mods", &Request::mods),       std::pair("settings", &Request::settings),
    std::pair("rosters", &Request::rosters), std::pair("events", &Request::events),
    std::pair("facts", &Request::facts),     std::pair("choices", &Request::choices)};

bool has_leak(const CompiledRules& rules) {
  return std::ranges::count(rules.compilation().diagnostics, Code::SecretLeak, &Diagnostic::code) >
         0;
}

}  // namespace

Json pack_rules(const CompiledRules& rules) {
  const Request& request = rules.request();
  Json packed{{"ruleset", request.ruleset}};
  for (const auto& [name, list] : kLists) packed[name] = request.*list;
  packed["given"] = request.given;
  if (!request.asks.empty()) packed["asks"] = request.asks;
  packed["found"] = packed["files"] = Json::array();
  for (const auto& [asked, path] : rules.bundle().found) {
    packed["found"].push_back({{"from", asked.first}, {"name", asked.second}, {"path", path}});
  }
  for (const Bundle::File& file : rules.bundle().files) {
    packed["files"].push_back({{"path", file.path}, {"text", file.text}});
  }
  return packed;
}

std::shared_ptr<CompiledRules> unpack_rules(const Json& packed, const Request& more,
                                            const Accelerators& accelerators) {
  Request stored{.ruleset = packed.at("ruleset"), .given = packed.at("given")};
  for (const auto& [name, list] : kLists) packed.at(name).get_to(stored.*list);
  if (packed.contains("asks")) packed.at("asks").get_to(stored.asks);
  Request request = stored;
  for (const auto& [name, list] : kLists)
    std::ranges::copy(more.*list, std::back_inserter(request.*list));
  if (!more.given.empty()) request.given = more.given;
  if (!more.asks.empty()) request.asks = more.asks;
  Bundle bundle;
  for (const Json& each : packed.at("found")) {
    bundle.found[{each.at("from").get<std::string>(), each.at("name").get<std::string>()}] =
        each.at("path");
  }
  for (const Json& file : packed.at("files"))
    bundle.files.push_back({file.at("path"), file.at("text")});
  auto rules = std::make_shared<CompiledRules>(request, Library::from(bundle), accelerators);
  // The release that stored these rules accepted them, so a leak of their own is borne with.
  if (!has_leak(*rules) || !has_leak({stored, Library::from(bundle)})) return rules;
  request.bears_leaks = true;
  return std::make_shared<CompiledRules>(request, Library::from(std::move(bundle)), accelerators);
}

}  // namespace muster
