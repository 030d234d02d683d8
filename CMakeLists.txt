cmake_minimum_required(VERSION 3.25)
# LLVM's package runs checks that need the C compiler.
project(Muster VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A compiler and runtime for the scenario rules of tabletop wargames")

option(MUSTER_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MUSTER_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)
option(MUSTER_JIT "Build the JIT, which takes LLVM" ON)
option(MUSTER_UNITY "Compile each folder as one unit, which makes a whole build much quicker" ON)
option(MUSTER_SANITISE "Build with ASan, UBSan and libFuzzer, which takes Clang" OFF)

# As a part of another project, this holds for Muster's own folders only.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(EMSCRIPTEN)
  # Without vectors, the interpreter gains nothing by playing games in step.
  add_compile_options(-fwasm-exceptions -msimd128)
else()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# An installed copy keeps using the libraries that it was built with, wherever those are.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)

if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  find_package(CLI11 REQUIRED)
  find_library(GMPXX_LIBRARY gmpxx REQUIRED)
endif()
find_package(Iconv REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
if(MUSTER_JIT)
  find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

add_library(muster_settings INTERFACE)
target_include_directories(muster_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(muster_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  # This is what stops an engine from passing over an operation of the IR.
  -Werror=switch
  $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>
  $<$<BOOL:${MUSTER_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 gives these falsely inside std::string, as in its bug 105651.
  target_compile_options(muster_settings INTERFACE -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(EMSCRIPTEN)
  # Clang warns of an alias that two files of a unit both have, and of loops that -Oz leaves rolled.
  target_compile_options(muster_settings INTERFACE -Wno-shadow -Wno-pass-failed)
endif()

if(MUSTER_SANITISE)
  # The program, the library and the JIT module have to share one copy of the sanitisers.
  execute_process(OUTPUT_VARIABLE sanitiser_library OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  cmake_path(GET sanitiser_library PARENT_PATH sanitiser_folder)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link
    -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined -shared-libasan -Wl,-rpath,${sanitiser_folder})
endif()

# For code that is not where the time goes. A page has to be small, and elsewhere the build quick.
set(light_optimisation $<$<CONFIG:Release>:$<IF:$<BOOL:${EMSCRIPTEN}>,-Oz,-O1>>)

# Gives a target the sources in some folders. Most of a file's compile time goes on the headers and
# templates that its neighbours use too, so each folder is one unit. Small ones share a unit, as a+b.
function(muster_add_folders target)
  foreach(unit IN LISTS ARGN)
    string(REPLACE "+" ";" patterns ${unit})
    list(TRANSFORM patterns APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    string(MAKE_C_IDENTIFIER ${unit} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MUSTER_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(runtime)
add_subdirectory(grammar)
add_subdirectory(compiler)
add_subdirectory(services)
add_subdirectory(lsp)
add_subdirectory(api/wasm)
if(EMSCRIPTEN)
  return()
endif()
add_subdirectory(native)
add_subdirectory(api)
add_subdirectory(cli)
add_subdirectory(packaging)
if(MUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
