# C tests (one cmocka program for each tests/c/*_test.c) and Java tests (JUnit 5). scripts/test runs them.

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
pkg_check_modules(OPENCL IMPORTED_TARGET OpenCL)
set(test_libraries "")
foreach(library junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons
        junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting
        opentest4j apiguardian-api picocli univocity-parsers asm-all)
    find_file(JAR_${library} ${library}.jar PATHS /usr/share/java PATH_SUFFIXES junit5)
    list(APPEND test_libraries ${JAR_${library}})
endforeach()
if(NOT CMOCKA_FOUND OR NOT OPENCL_FOUND OR test_libraries MATCHES NOTFOUND)
    message(STATUS "Leaving out the tests: they need cmocka, the OpenCL loader, JUnit 5 and ASM")
    set(BUILD_TESTING OFF)
    return()
endif()
list(JOIN test_libraries ":" joined_libraries)
file(GENERATE OUTPUT test-libraries.txt CONTENT "${joined_libraries}\n")

file(GLOB c_tests CONFIGURE_DEPENDS tests/c/*_test.c)
file(GLOB support_sources CONFIGURE_DEPENDS tests/c/*.c)
list(FILTER support_sources EXCLUDE REGEX "_test\\.c$")
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC jcl_core PkgConfig::CMOCKA PkgConfig::OPENCL m)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BUILD_DIR="${PROJECT_BINARY_DIR}" FIXTURES_DIR="${PROJECT_BINARY_DIR}/fixtures")

# Classes for the C tests to read.
file(GLOB_RECURSE fixture_sources CONFIGURE_DEPENDS tests/c/fixtures/*.java)
jcl_compile_java(fixtures SOURCES ${fixture_sources} CLASSPATH ${product_classpath} DEPENDS ${classes_stamp})
add_dependencies(fixtures classes)

add_custom_target(c-tests)
foreach(source IN LISTS c_tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    target_link_libraries(${name} PRIVATE test_support)
    file(STRINGS ${source} fixture_uses REGEX "[Ff]ixture|FIXTURES_DIR")
    if(fixture_uses)
        add_dependencies(${name} fixtures)
    endif()
    add_dependencies(c-tests ${name})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300
        ENVIRONMENT LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/c/lsan.supp:print_suppressions=0)
endforeach()
target_link_libraries(api_test PRIVATE jcl)
target_link_libraries(cli_test PRIVATE PkgConfig::LIBZIP)
add_dependencies(cli_test jcl-translate)

# A driver with flaws to order, which drivers_test loads.
foreach(mock mock_driver nvidia_mock)
    add_library(${mock} MODULE tests/c/preload/mock_driver.c)
    target_include_directories(${mock} PRIVATE src)
    add_dependencies(drivers_test ${mock})
endforeach()
target_compile_definitions(nvidia_mock PRIVATE IS_NVIDIA=1)

file(GLOB_RECURSE java_tests CONFIGURE_DEPENDS tests/java/*.java)
# The manifests of Debian's jars name optional jars that may be absent.
jcl_compile_java(test-classes SOURCES ${java_tests} FLAGS -Xlint:-path
    CLASSPATH ${product_classpath} ${test_libraries} DEPENDS ${classes_stamp})
add_dependencies(test-classes classes)
