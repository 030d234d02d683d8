find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
include(GoogleTest)

add_executable(muster_tests
  cli/command_test.cpp
  cli/odds_test.cpp
  cli/output_test.cpp
  compiler/errors_test.cpp
  compiler/limits_test.cpp
  compiler/lowering_test.cpp
  compiler/mods_test.cpp
  compiler/rosters_test.cpp
  docs/docs_test.cpp
  engines/agreement_test.cpp
  engines/faults_test.cpp
  engines/known_answers_test.cpp
  engines/solver_test.cpp
  runtime/game_test.cpp
  runtime/stream_test.cpp
  runtime/verify_test.cpp
  support/command.cpp
  support/playable.cpp
  support/rules.cpp)
target_link_libraries(muster_tests PRIVATE muster_tools GTest::gmock_main)
target_compile_definitions(muster_tests PRIVATE
  MUSTER_ROOT="${PROJECT_SOURCE_DIR}" MUSTER_PROGRAM="$<TARGET_FILE:muster>")
# The tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(muster_tests PRIVATE -O0)
add_dependencies(muster_tests muster)
gtest_discover_tests(muster_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

add_test(NAME TestsInRulesets
  COMMAND muster test rulesets examples tests/language
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_executable(muster_benchmark
  benchmarks/by_hand.cpp
  benchmarks/main.cpp
  benchmarks/simulating.cpp
  benchmarks/solving.cpp)
target_link_libraries(muster_benchmark
  PRIVATE muster_compiler muster_runtime muster_solver benchmark::benchmark)
target_compile_definitions(muster_benchmark PRIVATE MUSTER_ROOT="${PROJECT_SOURCE_DIR}")
# The yardstick gets every advantage that a tool writer would give it.
set_source_files_properties(benchmarks/by_hand.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
