add_library(muster_compiler STATIC)
muster_add_folders(muster_compiler source+grid check syntax compose
  lower/model+lower/emitter lower/values lower/statements+lower/turns lower/outputs+outline+.)
# Compiling a ruleset spends its time in ANTLR, so more optimisation would only slow the build.
target_compile_options(muster_compiler PRIVATE ${light_optimisation})
target_include_directories(muster_compiler SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(muster_compiler
  PUBLIC muster_ir
  PRIVATE muster_grammar muster_interpreter Iconv::Iconv ${UTF8PROC_LIBRARY} ${CMARK_LIBRARY})
