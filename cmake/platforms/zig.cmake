# The toolchain file for every platform of the jar. JCL_PLATFORM chooses one, and JCL_ZIG is the zig command.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES JCL_PLATFORM JCL_ZIG)

# CMake's name for the system, and zig's for the target with the oldest release that it is to run on.
set(linux-x86_64 Linux x86_64-linux-gnu.2.17)
set(linux-aarch64 Linux aarch64-linux-gnu.2.17)
set(linux-musl-x86_64 Linux x86_64-linux-musl)
set(windows-x86_64 Windows x86_64-windows-gnu)
set(windows-aarch64 Windows aarch64-windows-gnu)
set(macos-x86_64 Darwin x86_64-macos.11.0)
set(macos-aarch64 Darwin aarch64-macos.11.0)
if(NOT DEFINED ${JCL_PLATFORM} OR NOT EXISTS "${JCL_ZIG}")
    message(FATAL_ERROR "Set JCL_PLATFORM to a platform of ${CMAKE_CURRENT_LIST_FILE}, and JCL_ZIG to zig's path")
endif()
list(GET ${JCL_PLATFORM} 0 CMAKE_SYSTEM_NAME)
list(GET ${JCL_PLATFORM} 1 zig_target)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${zig_target})

set(CMAKE_C_COMPILER ${JCL_ZIG} cc -target ${zig_target})
# Left to itself, zig adds debugging information, and checks for undefined behaviour.
set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")
set(CMAKE_AR ${JCL_ZIG} CACHE FILEPATH "")
set(CMAKE_USER_MAKE_RULES_OVERRIDE_C ${CMAKE_CURRENT_LIST_DIR}/zig-rules.cmake)
set(CMAKE_INSTALL_NAME_TOOL unused CACHE FILEPATH "")
set(CMAKE_RC_COMPILER ${JCL_ZIG} CACHE FILEPATH "")

# To find these out, CMake would link a program, and zig would first build the C library for programs.
set(CMAKE_C_COMPILER_ID_RUN TRUE)
set(CMAKE_C_COMPILER_FORCED TRUE)
set(CMAKE_C_COMPILER_ID Clang)
set(CMAKE_C_COMPILER_VERSION 22)
set(CMAKE_C_COMPILER_FRONTEND_VARIANT GNU)
set(CMAKE_SIZEOF_VOID_P 8)
