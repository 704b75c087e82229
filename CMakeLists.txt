# The one build: the C core, its three products (libjcl, jcl-translate, the JNI library), the jars and the tests.
# A cross build makes only the C products. Sources are found by pattern. Each cmake/*.cmake file adds one further part.
cmake_minimum_required(VERSION 3.22)
project(jcl VERSION 0.2.0 DESCRIPTION "Translator from Java bytecode to OpenCL C" LANGUAGES C)

option(JCL_SANITIZE "Build the C code with ASan and UBSan, and with assertions" OFF)
option(JCL_FUZZ "Instrument the C code for libFuzzer; needs Clang" OFF)
option(JCL_WERROR "Treat the C compiler's warnings as errors" ON)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
if(NOT CMAKE_CROSSCOMPILING) # zig has a cache of its own
    find_program(CMAKE_C_COMPILER_LAUNCHER ccache)
endif()
if(NOT CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER "")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE= JCL_VERSION="${PROJECT_VERSION}")
# Constant folding must round each operation as the JVM does, so the compiler may not fuse them.
add_compile_options(-Wall -Wextra -ffp-contract=off -fsigned-char -ffunction-sections -fdata-sections)
include(cmake/platforms/system.cmake)
if(JCL_WERROR)
    add_compile_options(-Werror)
endif()
if(JCL_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -UNDEBUG)
    add_link_options(-fsanitize=address,undefined)
endif()
if(JCL_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Java 17 REQUIRED COMPONENTS Development)

# The core: everything internal.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(api|cli|os/${other_os})/[^/]*$")
add_library(jcl_core STATIC ${core_sources})
target_include_directories(jcl_core PUBLIC src)
target_link_libraries(jcl_core PUBLIC ${system_libraries})
jcl_use_headers(jcl_core uthash.h)
jcl_use_headers(jcl_core CL/cl_icd.h)

# The JNI library, which travels inside jcl.jar.
file(GLOB jni_sources CONFIGURE_DEPENDS jni/*.c)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac_path)
cmake_path(SET jdk_include NORMALIZE ${javac_path}/../../include)
if(APPLE) # The JVM loads a .dylib, and a module would be a bundle.
    add_library(jcljni SHARED ${jni_sources})
    # macOS 11 takes two libraries with the same absolute name for one, but each class loader needs its own copy.
    set_target_properties(jcljni PROPERTIES BUILD_WITH_INSTALL_NAME_DIR ON INSTALL_NAME_DIR @loader_path)
else()
    add_library(jcljni MODULE ${jni_sources})
endif()
if(WIN32)
    set_target_properties(jcljni PROPERTIES PREFIX "")
endif()
target_include_directories(jcljni PRIVATE jni)
target_include_directories(jcljni SYSTEM PRIVATE ${jdk_include})
target_link_libraries(jcljni PRIVATE jcl_core)
target_link_options(jcljni PRIVATE ${jni_link_options} ${library_link_options})

include(cmake/translator.cmake)
if(CMAKE_CROSSCOMPILING)
    set_target_properties(jcljni PROPERTIES LIBRARY_OUTPUT_DIRECTORY library)
    target_link_options(jcljni PRIVATE -s)
    return()
endif()

include(cmake/java.cmake)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux) # The C tests use glibc and GNU ld.
    set(BUILD_TESTING OFF)
endif()
if(BUILD_TESTING)
    enable_testing()
    include(cmake/tests.cmake)
endif()

file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
list(FILTER parts EXCLUDE REGEX "/(java|translator|tests)\\.cmake$")
foreach(part IN LISTS parts)
    include(${part})
endforeach()

# What scripts/build makes by default.
add_custom_target(products)
add_dependencies(products jars jcl jcl-translate)
