# These read and write the figures of large batches.
add_library(muster_results STATIC)
muster_add_folders(muster_results formats+results+queries rules+play)
target_include_directories(muster_results SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_options(muster_results PRIVATE $<$<BOOL:${EMSCRIPTEN}>:-Os>)
target_link_libraries(muster_results
  PUBLIC muster_compiler muster_batch muster_solver nlohmann_json::nlohmann_json)

# These wait on people and on the engines, so more optimisation would only slow the build.
add_library(muster_services STATIC)
muster_add_folders(muster_services analysis+report+umpire authoring+editor+rule_tests tuning strategy)
target_compile_options(muster_services PRIVATE ${light_optimisation})
target_link_libraries(muster_services PUBLIC muster_results muster_outcomes muster_strategy)
