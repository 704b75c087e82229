# The translator as a product: libjcl, and jcl-translate, which carries its own copy of it.

file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.c)
add_library(jcl_api OBJECT ${api_sources})
target_include_directories(jcl_api PUBLIC include)
target_compile_definitions(jcl_api PRIVATE JCL_IS_BEING_BUILT)
target_link_libraries(jcl_api PUBLIC jcl_core)

add_library(jcl SHARED)
target_link_libraries(jcl PRIVATE jcl_api)
target_include_directories(jcl PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(jcl PRIVATE ${library_link_options})
set_target_properties(jcl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(jcl_cli STATIC ${cli_sources})
target_link_libraries(jcl_cli PUBLIC jcl_api)
add_executable(jcl-translate src/cli/main.c)
target_link_libraries(jcl-translate PRIVATE jcl_cli)

if(CMAKE_CROSSCOMPILING)
    # The command can be linked only on request, given JCL_LIBZIP: libzip and zlib, as static libraries for the target.
    jcl_use_headers(jcl_cli zip.h zipconf.h)
    target_compile_definitions(jcl_cli PUBLIC ZIP_STATIC)
    target_link_libraries(jcl_cli PUBLIC ${JCL_LIBZIP})
    set_target_properties(jcl jcl-translate PROPERTIES EXCLUDE_FROM_ALL TRUE)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
target_link_libraries(jcl_cli PUBLIC PkgConfig::LIBZIP)

# For bench/translation/measure.
add_executable(translation-cost bench/translation/cost.c)
target_link_libraries(translation-cost PRIVATE jcl_cli)
