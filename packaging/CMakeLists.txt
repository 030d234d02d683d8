include(CMakePackageConfigHelpers)

# native/installation.h looks for lib/muster and share/muster, whatever the other folders are called.
install(TARGETS muster RUNTIME COMPONENT runtime)
if(MUSTER_JIT)
  install(TARGETS muster_jit LIBRARY DESTINATION lib/muster COMPONENT runtime)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/rulesets DESTINATION share/muster COMPONENT runtime)
install(TARGETS muster_library EXPORT Muster LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
install(FILES ${PROJECT_SOURCE_DIR}/api/include/muster.h TYPE INCLUDE)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Muster)
install(EXPORT Muster NAMESPACE Muster:: FILE MusterConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(MusterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/MusterConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH pkgconfig_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(muster.pc.in muster.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/muster.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/muster RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/examples
  DESTINATION share/doc/muster PATTERN __pycache__ EXCLUDE)

# This is where Debian's Python looks, so only the .deb has it. Elsewhere the wheel does that job.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/api/python/muster DESTINATION lib/python3/dist-packages
  COMPONENT debian_python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME muster)
  set(CPACK_PACKAGE_CONTACT "The Muster project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
  set(CPACK_PACKAGE_DESCRIPTION "It has the muster command, the C library, the Python package and the rulesets.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_COMPONENTS_ALL runtime development debian_python)
  set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION games)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-numpy, python3-pandas, python3-distributed")
  set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
  include(CPack)
endif()
