# The one build: the C core, its three products (libjcl, jcl-translate, the JNI library), the jars and the tests.
# Sources are found by pattern. Each cmake/*.cmake file adds one further part.
cmake_minimum_required(VERSION 3.22)
project(jcl VERSION 0.1.0 DESCRIPTION "Translator from Java bytecode to OpenCL C" LANGUAGES C)

option(JCL_SANITIZE "Build the C code with ASan and UBSan, and with assertions" OFF)
option(JCL_FUZZ "Instrument the C code for libFuzzer; needs Clang" OFF)
option(JCL_WERROR "Treat the C compiler's warnings as errors" ON)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()
find_program(CMAKE_C_COMPILER_LAUNCHER ccache)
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
add_compile_options(-Wall -Wextra -ffp-contract=off -ffunction-sections -fdata-sections)
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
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

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Java 17 REQUIRED COMPONENTS Development)

# The core: everything internal.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(api|cli)/[^/]*$")
add_library(jcl_core STATIC ${core_sources})
target_include_directories(jcl_core PUBLIC src)
target_link_libraries(jcl_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# The JNI library, which travels inside jcl.jar.
file(GLOB jni_sources CONFIGURE_DEPENDS jni/*.c)
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac_path)
cmake_path(SET jdk_include NORMALIZE ${javac_path}/../../include)
add_library(jcljni MODULE ${jni_sources})
target_include_directories(jcljni SYSTEM PRIVATE ${jdk_include} ${jdk_include}/linux)
target_link_libraries(jcljni PRIVATE jcl_core)
target_link_options(jcljni PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/jni.map)
if(NOT JCL_SANITIZE) # Clang leaves the sanitizers' own symbols for the program to supply
    target_link_options(jcljni PRIVATE LINKER:--no-undefined)
endif()

include(cmake/java.cmake)
include(cmake/translator.cmake)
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
