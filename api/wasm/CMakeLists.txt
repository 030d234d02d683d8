# Every build compiles these, which puts them under the linter.
add_library(muster_wasm_calls OBJECT)
muster_add_folders(muster_wasm_calls .)
target_include_directories(muster_wasm_calls PUBLIC ../include)
target_compile_options(muster_wasm_calls PUBLIC ${light_optimisation})
target_link_libraries(muster_wasm_calls PUBLIC muster_lsp)
if(NOT EMSCRIPTEN)
  set_target_properties(muster_wasm_calls PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

# The C library, over files in memory.
add_executable(engine ${PROJECT_SOURCE_DIR}/native/disk.cpp ${PROJECT_SOURCE_DIR}/native/platform.cpp)
muster_add_folders(engine ../c)
target_compile_definitions(engine PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(engine PRIVATE muster_wasm_calls muster_lsp)

set(exports _malloc _free)
foreach(header ../include/muster.h muster_wasm.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} declarations REGEX "^MUSTER_API ")
  list(TRANSFORM declarations REPLACE "^[^(]* (muster_[a-z_]+)\\(.*" "_\\1")
  list(FILTER declarations INCLUDE REGEX "^_muster")
  list(APPEND exports ${declarations})
endforeach()
list(JOIN exports "," exports)

file(GLOB_RECURSE shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rulesets/*)
set_target_properties(engine PROPERTIES SUFFIX .mjs LINK_DEPENDS "${shipped}")
target_link_options(engine PRIVATE -O1 --no-entry -fwasm-exceptions -sASSERTIONS=0
  -sEXPORTED_FUNCTIONS=${exports}
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,addFunction
  -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
  -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0 -sALLOW_TABLE_GROWTH
  -sSTACK_SIZE=8MB -Wl,--stack-first
  --embed-file=${PROJECT_SOURCE_DIR}/rulesets@/share/muster/rulesets)

# -Oz leaves even a string's smallest members as calls. Inlining those alone halves the time of writing
# JSON. Inlining more would make the page too large, and deep recursion's frames too.
add_custom_command(TARGET engine POST_BUILD WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  COMMAND $ENV{EM_BINARYEN_ROOT}/bin/wasm-opt -O1 --inlining-optimizing
    --always-inline-max-function-size=12 --one-caller-inline-max-function-size=12 --enable-simd --enable-exception-handling
    --enable-bulk-memory --enable-nontrapping-float-to-int engine.wasm -o engine.wasm)
