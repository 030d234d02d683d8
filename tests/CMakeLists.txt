find_package(GTest REQUIRED)

include(GoogleTest)

# It links nothing that knows the machine.
add_executable(muster_portable_tests portable/services_test.cpp)
target_link_libraries(muster_portable_tests PRIVATE muster_services GTest::gmock_main)
target_compile_options(muster_portable_tests PRIVATE -O0)
gtest_discover_tests(muster_portable_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

add_test(NAME TestsInRulesets
  COMMAND muster test rulesets examples tests/language
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(NOT MUSTER_JIT)
  add_test(NAME WithoutJit.Simulates COMMAND muster simulate cwb/seven_pines --games 200000)
  add_test(NAME WithoutJit.RefusesTheJit COMMAND muster simulate cwb/seven_pines --engine jit)
  set_tests_properties(WithoutJit.RefusesTheJit PROPERTIES
    PASS_REGULAR_EXPRESSION "^muster: error: This Muster was built without LLVM")
  return()
endif()

add_library(muster_test_support STATIC fuzz/run_targets.cpp fuzz/seeds.cpp)
muster_add_folders(muster_test_support support)
target_link_libraries(muster_test_support PUBLIC muster_lsp muster_native)
target_compile_definitions(muster_test_support PUBLIC
  MUSTER_ROOT="${PROJECT_SOURCE_DIR}" MUSTER_PROGRAM="$<TARGET_FILE:muster>")
# The tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(muster_test_support PUBLIC -O0)
set_source_files_properties(support/engines.cpp support/enumeration.cpp PROPERTIES COMPILE_OPTIONS -O1)

# Every build compiles this, which puts it under the warnings and the linter.
add_library(muster_fuzzer OBJECT fuzz/fuzzer.cpp)
target_link_libraries(muster_fuzzer PUBLIC muster_test_support)
target_compile_options(muster_fuzzer PRIVATE -fvisibility=default)
if(MUSTER_SANITISE)
  add_executable(muster_fuzz)
  # With -fsanitize=fuzzer, Clang would put the C++ library before ASan, which has to come first.
  target_link_libraries(muster_fuzz
    PRIVATE muster_fuzzer ${sanitiser_folder}/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)
endif()

add_executable(muster_tests fuzz/findings_test.cpp)
muster_add_folders(muster_tests cli compiler engines outcomes runtime services)
target_link_libraries(muster_tests PRIVATE muster_test_support GTest::gmock_main)
add_dependencies(muster_tests muster)
gtest_discover_tests(muster_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

add_executable(muster_syntax_tests)
muster_add_folders(muster_syntax_tests syntax)
target_link_libraries(muster_syntax_tests PRIVATE muster_grammar muster_test_support GTest::gtest_main)
# The grammar has a token of that name.
target_compile_definitions(muster_syntax_tests PRIVATE GTEST_DONT_DEFINE_TEST=1)
gtest_discover_tests(muster_syntax_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

add_executable(muster_api_tests api/c_api_test.cpp)
target_link_libraries(muster_api_tests PRIVATE Muster::muster muster_settings GTest::gmock_main)
target_compile_definitions(muster_api_tests PRIVATE MUSTER_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(muster_api_tests PRIVATE -O0)
gtest_discover_tests(muster_api_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

# Building the examples here puts them under the warnings and the linter.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/embedding examples)
target_link_libraries(arrival_odds PRIVATE muster_settings)
target_link_libraries(seven_pines PRIVATE muster_settings)

# Debian's packages are for Debian's own Python, whatever else is on the path.
find_program(MUSTER_PYTHON python3 HINTS /usr/bin REQUIRED)
set(python_environment PYTHONPATH=${PROJECT_BINARY_DIR}/python MUSTER_PROGRAM=$<TARGET_FILE:muster>)
if(MUSTER_SANITISE)
  # Python has to load the sanitisers first, and it never frees much of its own memory.
  list(APPEND python_environment LD_PRELOAD=${sanitiser_library} ASAN_OPTIONS=detect_leaks=0)
endif()
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(path IN LISTS python_tests)
  cmake_path(GET path STEM name)
  add_test(NAME Python.${name} COMMAND ${MUSTER_PYTHON} -B -m pytest -q -p no:cacheprovider ${path})
  set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT "${python_environment}" TIMEOUT 600)
endforeach()

file(GLOB editor_tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/editors/vscode/test/*.test.mjs)
add_test(NAME Editor COMMAND node --test ${editor_tests})
set_tests_properties(Editor PROPERTIES ENVIRONMENT MUSTER_PROGRAM=$<TARGET_FILE:muster> TIMEOUT 120)

if(MUSTER_SANITISE)
  return()
endif()

# These need what tools/build --web makes.
file(GLOB web_tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/test/*.test.mjs)
foreach(path IN LISTS web_tests)
  cmake_path(GET path STEM name)
  add_test(NAME Web.${name} COMMAND node --test --test-reporter=spec ${path})
  set_tests_properties(Web.${name} PROPERTIES
    ENVIRONMENT MUSTER_PROGRAM=$<TARGET_FILE:muster> LABELS web TIMEOUT 1200)
endforeach()

find_package(benchmark REQUIRED)
add_executable(muster_benchmark support/hostile.cpp)
muster_add_folders(muster_benchmark benchmarks)
target_link_libraries(muster_benchmark
  PRIVATE muster_native Muster::muster benchmark::benchmark)
target_compile_definitions(muster_benchmark PRIVATE MUSTER_ROOT="${PROJECT_SOURCE_DIR}")
# The yardsticks get every advantage that a tool writer would give them.
set_source_files_properties(benchmarks/by_hand.cpp benchmarks/by_hand_staged.cpp benchmarks/drawing_outcomes.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(sets_lanes 16 8 4)
  set(sets_processors native haswell nehalem)
  foreach(lanes processor IN ZIP_LISTS sets_lanes sets_processors)
    add_library(muster_sets_${lanes} OBJECT benchmarks/sets/sets.cpp)
    target_link_libraries(muster_sets_${lanes} PRIVATE muster_settings)
    target_compile_options(muster_sets_${lanes} PRIVATE -O3 -march=${processor} -DMUSTER_LANES=${lanes})
    target_link_libraries(muster_benchmark PRIVATE muster_sets_${lanes})
  endforeach()
endif()
