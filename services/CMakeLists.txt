add_library(muster_services STATIC
  analysis.cpp
  compiled_rules.cpp
  digest.cpp
  packing.cpp
  play/journal.cpp
  play/outlook.cpp
  play/saved_game.cpp
  play/session.cpp
  play/session_input.cpp
  play/throws.cpp
  play/view.cpp
  query.cpp
  results/description.cpp
  results/difference.cpp
  results/game_columns.cpp
  results/layout.cpp
  results/merge.cpp
  results/read_json.cpp
  results/results.cpp
  results/shard_format.cpp
  results/write_csv.cpp
  results/write_json.cpp
  results/write_sweep.cpp
  results/write_text.cpp)
target_include_directories(muster_services SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(muster_services
  PUBLIC muster_compiler muster_runtime muster_solver nlohmann_json::nlohmann_json)
