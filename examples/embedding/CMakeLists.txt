# A project that uses Muster: an installed copy, or with -DMUSTER_GIT=URL one that it builds itself.
cmake_minimum_required(VERSION 3.25)
project(MusterExamples LANGUAGES C)

if(MUSTER_GIT)
  include(FetchContent)
  FetchContent_Declare(Muster GIT_REPOSITORY ${MUSTER_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Muster)
elseif(NOT TARGET Muster::muster)
  find_package(Muster 0.1 REQUIRED)
endif()

foreach(program arrival_odds seven_pines)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE Muster::muster)
endforeach()
