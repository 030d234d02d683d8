#include "tests/support/rules.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "native/disk.h"

namespace muster::testing {

namespace fs = std::filesystem;

fs::path project_root() { return MUSTER_ROOT; }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::string> files_under(const std::string& folder, const std::string& extension) {
  std::vector<std::string> paths;
  for (const auto& entry : fs::recursive_directory_iterator(project_root() / folder)) {
    if (entry.path().extension() == extension) {
      paths.push_back(entry.path().lexically_relative(project_root()).string());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::string test_name(const std::string& path) {
  std::string name = fs::path(path).replace_extension().string();
  std::ranges::replace_if(name, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '_');
  return name;
}

Rules::Rules(const Request& request, const FileTexts& files)
    : library_(std::make_shared<native::Disk>(), {"rulesets"}) {
  fs::current_path(project_root());
  for (const auto& [path, text] : files) library_.provide(path, text);
  compilation_ = compile(request, library_);
  for (const Diagnostic& diagnostic : compilation_.diagnostics) {
    messages_ += render(library_.sources(), diagnostic);
  }
}

Rules Rules::from_text(const std::string& text, Request request) {
  request.ruleset = "test.rules";
  return Rules(request, {{request.ruleset, text}});
}

const ir::Program& Rules::program() const {
  if (!compilation_.program) throw std::runtime_error(messages_);
  return *compilation_.program;
}

std::pair<int32_t, int32_t> find_result(const ir::Program& program, const std::string& measure,
                                        const std::string& subject) {
  const auto number =
      std::ranges::find(program.measures, measure, &ir::Measure::name) - program.measures.begin();
  const int32_t kind = program.measures.at(number).kind;
  if (kind == ir::kNoId) return {number, 0};
  const auto& names = program.kinds[kind].entities;
  return {number, std::ranges::find_if(names, [&](const std::string& name) {
                    return name.starts_with(subject);
                  }) - names.begin()};
}

const Counts& counts_of(const ir::Program& program, const Simulation& simulation,
                        const std::string& measure, const std::string& subject) {
  if (simulation.fault) throw std::runtime_error(simulation.fault->message);
  const auto [number, entity] = find_result(program, measure, subject);
  return simulation.measures.at(number).at(entity);
}

}  // namespace muster::testing
