add_library(muster_tools STATIC
  rule_tests/expected_odds.cpp
  rule_tests/runner.cpp
  rule_tests/scripted_chance.cpp)
target_link_libraries(muster_tools PUBLIC muster_services)

add_executable(muster
  cli/analysis.cpp
  cli/check_command.cpp
  cli/eval_command.cpp
  cli/ir_command.cpp
  cli/main.cpp
  cli/odds_commands.cpp
  cli/output.cpp
  cli/progress.cpp
  cli/row_reader.cpp
  cli/run_command.cpp
  cli/simulate_command.cpp
  cli/test_command.cpp
  cli/workspace.cpp)
target_compile_definitions(muster PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(muster PRIVATE muster_tools CLI11::CLI11)

# The program finds the shipped rulesets beside its own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rulesets ${PROJECT_BINARY_DIR}/share/muster/rulesets SYMBOLIC)
