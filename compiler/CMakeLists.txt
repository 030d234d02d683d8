file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(muster_compiler STATIC ${sources})
# Compiling a ruleset spends its time in ANTLR, so more optimisation would only slow the build.
target_compile_options(muster_compiler PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(muster_compiler
  PUBLIC muster_ir
  PRIVATE muster_grammar muster_interpreter ${UTF8PROC_LIBRARY} ${CSV_LIBRARY})
