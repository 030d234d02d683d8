#include "services/rules/packing.h"

#include <array>

namespace muster {
namespace {

constexpr std::array kLists{
    std::pair("mods", &Request::mods),       std::pair("settings", &Request::settings),
    std::pair("rosters", &Request::rosters), std::pair("events", &Request::events),
    std::pair("facts", &Request::facts),     std::pair("choices", &Request::choices)};

}  // namespace

Json pack_rules(const CompiledRules& rules) {
  const Request& request = rules.request();
  Json packed{{"ruleset", request.ruleset}};
  for (const auto& [name, list] : kLists) packed[name] = request.*list;
  packed["given"] = request.given;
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
  Request request{.ruleset = packed.at("ruleset"), .given = packed.at("given")};
  for (const auto& [name, list] : kLists) {
    packed.at(name).get_to(request.*list);
    std::ranges::copy(more.*list, std::back_inserter(request.*list));
  }
  if (!more.given.empty()) request.given = more.given;
  Bundle bundle;
  for (const Json& each : packed.at("found")) {
    bundle.found[{each.at("from").get<std::string>(), each.at("name").get<std::string>()}] =
        each.at("path");
  }
  for (const Json& file : packed.at("files"))
    bundle.files.push_back({file.at("path"), file.at("text")});
  return std::make_shared<CompiledRules>(request, Library::from(std::move(bundle)), accelerators);
}

}  // namespace muster
