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

# Gives the tokens between two lines of the lexer, as the alternatives of a parser's rule.
function(tokens_between first last result)
  file(READ MusterLexer.g4 lexer)
  if(NOT lexer MATCHES "\n${first}(.*)\n${last}")
    message(FATAL_ERROR "MusterLexer.g4 has no section from '${first}' to '${last}'.")
  endif()
  string(REGEX MATCHALL "\n[A-Z_]+" tokens "${CMAKE_MATCH_1}")
  list(JOIN tokens " |" alternatives)
  set(${result} "${alternatives}" PARENT_SCOPE)
endfunction()
tokens_between("// Words that can follow" "// Words that are keywords only" connectives)
tokens_between("// Words that are keywords only" "MERIDIEM" nouns)
file(CONFIGURE OUTPUT ${generated}/MusterNames.g4 CONTENT
  "parser grammar MusterNames;\nconnective: ${connectives};\nnoun: WORD | MONTH | MERIDIEM | ${nouns};\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS MusterLexer.g4)

set(outputs MusterLexer.cpp MusterLexer.h MusterParser.cpp MusterParser.h)
list(TRANSFORM outputs PREPEND ${generated}/)
add_custom_command(
  OUTPUT ${outputs}
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -encoding UTF-8 -Werror -no-listener
          -package muster_grammar -lib ${generated} -o ${generated} MusterLexer.g4 MusterParser.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS MusterLexer.g4 MusterParser.g4 ${generated}/MusterNames.g4
  COMMENT "Generating the lexer and the parser")

add_custom_target(muster_generated DEPENDS ${outputs})
add_library(muster_grammar STATIC ${outputs})
add_dependencies(muster_grammar muster_generated)
target_include_directories(muster_grammar SYSTEM PUBLIC ${generated} ${ANTLR_INCLUDE_DIR})
target_link_libraries(muster_grammar PUBLIC ${ANTLR_LIBRARY})
# The generator writes u8 strings where it means plain ones. The parser's time goes on prediction
# in the runtime, so more optimisation here would only slow the build.
target_compile_options(muster_grammar PRIVATE -fno-char8_t -w $<IF:$<BOOL:${EMSCRIPTEN}>,-Oz,-O1>)
