add_library(muster_tools STATIC
  authoring/formatter.cpp
  authoring/starter.cpp
  lsp/dice_notes.cpp
  lsp/document.cpp
  lsp/places.cpp
  lsp/server.cpp
  play/cues.cpp
  play/screen.cpp
  play/umpire.cpp
  report/charts.cpp
  report/html.cpp
  report/report.cpp
  report/strength.cpp
  rule_tests/expected_odds.cpp
  rule_tests/runner.cpp
  rule_tests/scripted_chance.cpp)
# These wait on people and on the libraries, so more optimisation would only slow the build.
add_compile_options($<$<CONFIG:Release>:-O1>)
target_compile_options(muster_tools PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(muster_tools PUBLIC MUSTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(muster_tools PUBLIC muster_services)

add_executable(muster
  cli/analysis.cpp
  cli/authoring_commands.cpp
  cli/check_command.cpp
  cli/command_line.cpp
  cli/eval_command.cpp
  cli/ir_command.cpp
  cli/main.cpp
  cli/odds_commands.cpp
  cli/output.cpp
  cli/play_command.cpp
  cli/progress.cpp
  cli/report_command.cpp
  cli/row_reader.cpp
  cli/run_command.cpp
  cli/schedule_command.cpp
  cli/simulate_command.cpp
  cli/test_command.cpp
  cli/workspace.cpp)
target_link_libraries(muster PRIVATE muster_tools CLI11::CLI11)

# The program finds the shipped rulesets beside its own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rulesets ${PROJECT_BINARY_DIR}/share/muster/rulesets SYMBOLIC)
