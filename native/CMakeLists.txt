add_library(muster_native STATIC)
muster_add_folders(muster_native .)
target_link_libraries(muster_native PUBLIC muster_services PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(MUSTER_JIT)
  target_compile_definitions(muster_native PRIVATE MUSTER_JIT_MODULE="$<TARGET_FILE_NAME:muster_jit>")
  add_dependencies(muster_native muster_jit)
endif()

# The program and the library find the shipped rulesets beside their own folders.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rulesets ${PROJECT_BINARY_DIR}/share/muster/rulesets SYMBOLIC)
