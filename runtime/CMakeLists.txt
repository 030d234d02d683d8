add_library(muster_ir STATIC
  ir/builder.cpp
  ir/describe.cpp
  ir/dice.cpp
  ir/evaluate.cpp
  ir/layout.cpp
  ir/print.cpp
  ir/program.cpp
  ir/spread.cpp
  ir/verify.cpp
  ir/work.cpp
  passes/copy.cpp
  passes/dead_code.cpp
  passes/narrow_loops.cpp
  passes/observe_measures.cpp
  passes/prepare.cpp
  passes/prove_checks.cpp
  passes/resume.cpp
  passes/specialise.cpp
  passes/split.cpp
  passes/unused_data.cpp
  rows/columns.cpp
  rows/row_program.cpp)
target_link_libraries(muster_ir PUBLIC muster_settings fmt::fmt)

add_library(muster_interpreter STATIC
  game/stream.cpp
  interpreter/bytecode.cpp
  interpreter/execute.cpp
  interpreter/game.cpp)
target_link_libraries(muster_interpreter PUBLIC muster_ir)

add_library(muster_jit MODULE
  jit/avx2_masks.cpp
  jit/bands.cpp
  jit/chance.cpp
  jit/frame_layout.cpp
  jit/game_kernel.cpp
  jit/group_kernels.cpp
  jit/kernel.cpp
  jit/lanes.cpp
  jit/numbers.cpp
  jit/orc.cpp
  jit/philox.cpp
  jit/row_kernel.cpp
  jit/skipping.cpp
  jit/slots.cpp
  jit/uniformity.cpp)
target_include_directories(muster_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(muster_jit PRIVATE muster_ir LLVM)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/jit.symbols "{ global: muster_jit_compilers; local: *; };")
target_link_options(muster_jit PRIVATE
  -Wl,--no-undefined -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/jit.symbols)
set_target_properties(muster_jit PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/muster)

add_library(muster_runtime STATIC
  batch/interpreter_player.cpp
  batch/lane_player.cpp
  batch/simulator.cpp
  batch/tally.cpp
  installation.cpp
  jit/loader.cpp
  rows/evaluator.cpp)
target_compile_definitions(muster_runtime PRIVATE
  MUSTER_JIT_MODULE="$<TARGET_FILE_NAME:muster_jit>")
target_link_libraries(muster_runtime
  PUBLIC muster_interpreter
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(muster_runtime muster_jit)

add_library(muster_solver STATIC
  solver/explore.cpp
  solver/ground.cpp
  solver/influence.cpp
  solver/machine.cpp
  solver/odds.cpp
  solver/slice.cpp
  solver/stations.cpp
  solver/symmetry.cpp
  solver/totals.cpp)
target_link_libraries(muster_solver PUBLIC muster_ir ${GMPXX_LIBRARY} ${GMP_LIBRARY})
