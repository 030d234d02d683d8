add_library(muster_library SHARED)
muster_add_folders(muster_library c)
add_library(Muster::muster ALIAS muster_library)
set_target_properties(muster_library PROPERTIES
  OUTPUT_NAME muster EXPORT_NAME muster VERSION ${PROJECT_VERSION} SOVERSION 1
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
target_include_directories(muster_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(muster_library PRIVATE MUSTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(muster_library PRIVATE muster_native)
# Hidden visibility alone would still export the standard library's templates. The library cannot be
# unloaded, because the JIT module and ANTLR's caches cannot.
target_link_options(muster_library PRIVATE
  -Wl,--no-undefined -Wl,-z,nodelete -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)

# With build/python on PYTHONPATH, the package in the source tree uses the library in the build.
file(GLOB python_files CONFIGURE_DEPENDS python/muster/*.py python/muster/py.typed)
set(python_package ${PROJECT_BINARY_DIR}/python/muster)
file(REMOVE_RECURSE ${python_package})
file(MAKE_DIRECTORY ${python_package}/_native)
foreach(source IN LISTS python_files)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${python_package}/${name} SYMBOLIC)
endforeach()
foreach(folder bin lib)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${python_package}/_native/${folder} SYMBOLIC)
endforeach()
