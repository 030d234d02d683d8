find_program(ANTLR_TOOL antlr4 REQUIRED)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR_LIBRARY antlr4-runtime REQUIRED)

# Version 4.10 changed what the generator writes, and added Version.h to the runtime. A pair from
# either side of that change would fail later, with pages of errors in generated code.
if(NOT ANTLR_TOOL_VERSION)
  execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE banner ERROR_VARIABLE banner)
  if(NOT banner MATCHES "Version ([0-9.]+)")
    message(FATAL_ERROR "${ANTLR_TOOL} does not run. It needs Java. It said: ${banner}")
  endif()
  set(ANTLR_TOOL_VERSION ${CMAKE_MATCH_1} CACHE INTERNAL "")
endif()
if((ANTLR_TOOL_VERSION VERSION_LESS 4.10 AND EXISTS ${ANTLR_INCLUDE_DIR}/Version.h) OR
   (ANTLR_TOOL_VERSION VERSION_GREATER_EQUAL 4.10 AND NOT EXISTS ${ANTLR_INCLUDE_DIR}/Version.h))
  message(FATAL_ERROR
    "The ANTLR generator ${ANTLR_TOOL} (${ANTLR_TOOL_VERSION}) does not match the runtime in "
    "${ANTLR_INCLUDE_DIR}. Take both from one source, or set ANTLR_TOOL and ANTLR_INCLUDE_DIR.")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(outputs MusterLexer.cpp MusterLexer.h MusterParser.cpp MusterParser.h)
list(TRANSFORM outputs PREPEND ${generated}/)
add_custom_command(
  OUTPUT ${outputs}
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -encoding UTF-8 -Werror -no-listener
          -package muster_grammar -o ${generated} MusterLexer.g4 MusterParser.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS MusterLexer.g4 MusterParser.g4
  COMMENT "Generating the lexer and the parser")

add_library(muster_grammar STATIC ${outputs})
target_include_directories(muster_grammar SYSTEM PUBLIC ${generated} ${ANTLR_INCLUDE_DIR})
target_link_libraries(muster_grammar PUBLIC ${ANTLR_LIBRARY})
# The generator writes u8 strings where it means plain ones. The parser's time goes on prediction
# in the runtime, so more optimisation here would only slow the build.
target_compile_options(muster_grammar PRIVATE -fno-char8_t -w -O1)
