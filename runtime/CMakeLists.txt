add_library(muster_ir STATIC)
muster_add_folders(muster_ir ir+rows planes passes)
target_link_libraries(muster_ir PUBLIC muster_settings fmt::fmt)

add_library(muster_interpreter STATIC)
muster_add_folders(muster_interpreter game+interpreter lockstep)
target_link_libraries(muster_interpreter PUBLIC muster_ir)

add_library(muster_batch STATIC)
muster_add_folders(muster_batch batch)
target_link_libraries(muster_batch PUBLIC muster_interpreter)

add_library(muster_solver STATIC)
muster_add_folders(muster_solver pools solver)
target_link_libraries(muster_solver PUBLIC muster_ir ${GMPXX_LIBRARY} ${GMP_LIBRARY})

add_library(muster_outcomes STATIC)
muster_add_folders(muster_outcomes outcomes)
target_link_libraries(muster_outcomes PUBLIC muster_batch muster_solver)

add_library(muster_strategy STATIC)
muster_add_folders(muster_strategy strategy)
target_link_libraries(muster_strategy PUBLIC muster_solver)

if(NOT MUSTER_JIT)
  return()
endif()
add_library(muster_jit MODULE)
muster_add_folders(muster_jit jit)
target_include_directories(muster_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# It only writes code for LLVM, where the time goes.
target_compile_options(muster_jit PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(muster_jit PRIVATE muster_ir LLVM)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/jit.symbols "{ global: muster_jit_compilers; local: *; };")
target_link_options(muster_jit PRIVATE
  -Wl,--no-undefined -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/jit.symbols)
set_target_properties(muster_jit PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/muster)
