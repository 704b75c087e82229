# cmake --install, and the .deb and tarball of CPack.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS jcl-translate)
install(TARGETS jcl EXPORT jcl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/jcl TYPE INCLUDE)
install(FILES ${jars} DESTINATION ${CMAKE_INSTALL_DATADIR}/java)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

configure_file(packaging/jcl-translate.1.in jcl-translate.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/jcl-translate.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The pkg-config file finds its prefix from its own place, so the tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_to_lib ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/jcl.pc.in jcl.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/jcl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

write_basic_package_version_file(jcl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT jcl NAMESPACE jcl:: FILE jcl-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/jcl)
install(FILES ${PROJECT_BINARY_DIR}/jcl-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/jcl)

# For scripts/install-maven.
configure_file(packaging/jcl.pom.in jcl.pom @ONLY)
configure_file(packaging/jcl-aparapi.pom.in jcl-aparapi.pom @ONLY)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(FILE_COMMAND file)
if(DPKG_SHLIBDEPS AND FILE_COMMAND)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME jcl-${PROJECT_VERSION}-${JCL_PLATFORM})
set(CPACK_PACKAGE_CONTACT "The jcl project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs ordinary Java on the GPU")
set(CPACK_PACKAGE_DESCRIPTION "Holds jcl.jar, jcl-aparapi.jar, the jcl-translate command and the C library libjcl.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "default-jre-headless (>= 2:1.17) | java17-runtime-headless, pocl-opencl-icd | opencl-icd")
include(CPack)
