# Derives the sources of com.amd.aparapi from those of com.aparapi, by changing the package's name. A file that
# java/aparapi/com/amd/aparapi has of its own takes the place of the derived one.

set(derived_aparapi_folder ${PROJECT_BINARY_DIR}/derived-sources)

# The jar of 2013 has a single package, so these are derived a second time, to lie beside Kernel.
set(flattened_aparapi_sources opencl/OpenCL.java opencl/OpenCLAdapter.java exception/DeprecatedException.java
    internal/exception/AparapiException.java)

# Runs once the classes of both packages are compiled.
find_file(JAR_asm asm.jar PATHS /usr/share/java PATH_SUFFIXES objectweb-asm REQUIRED)
find_file(JAR_asm-tree asm-tree.jar PATHS /usr/share/java PATH_SUFFIXES objectweb-asm REQUIRED)
set(method_publisher ${PROJECT_SOURCE_DIR}/cmake/amd/PublishMethods.java)
set(publish_aparapi_methods ${Java_JAVA_EXECUTABLE} -XX:TieredStopAtLevel=1
    -cp ${JAR_asm}${java_path_separator}${JAR_asm-tree} ${method_publisher} ${PROJECT_BINARY_DIR}/classes/jcl.aparapi)

# Derives the file `name` from `original`, with any further arguments for sed, and appends it to `derived_sources`.
function(jcl_derive_amd_source name original)
    set(original ${PROJECT_SOURCE_DIR}/java/aparapi/com/aparapi/${original})
    set(derived ${derived_aparapi_folder}/com/amd/aparapi/${name})
    cmake_path(GET derived PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${derived}
        COMMAND sed ${ARGN} -e "s/com[.]aparapi/com.amd.aparapi/g" ${original} > ${derived}
        DEPENDS ${original} COMMENT "Deriving com/amd/aparapi/${name}" VERBATIM)
    set(derived_sources ${derived_sources} ${derived} PARENT_SCOPE)
endfunction()

# Appends the derived files to the list that `sources_variable` names.
function(jcl_derive_amd_sources sources_variable)
    set(shells ${PROJECT_SOURCE_DIR}/java/aparapi)
    file(GLOB_RECURSE originals CONFIGURE_DEPENDS RELATIVE ${shells}/com/aparapi ${shells}/com/aparapi/*.java)
    list(FILTER originals EXCLUDE REGEX "^(LaterMaths.java|natives/)")
    set(derived_sources "")
    foreach(name IN LISTS originals)
        if(NOT EXISTS ${shells}/com/amd/aparapi/${name})
            jcl_derive_amd_source(${name} ${name})
        endif()
    endforeach()
    foreach(original IN LISTS flattened_aparapi_sources)
        cmake_path(GET original FILENAME name)
        jcl_derive_amd_source(${name} ${original}
            -e "s/^package [a-z.]*/package com.aparapi/" -e "/^import com[.]aparapi/d")
    endforeach()
    # What an earlier build derived and this one does not would end up among the published sources.
    file(GLOB_RECURSE stale ${derived_aparapi_folder}/*.java)
    list(REMOVE_ITEM stale ${derived_sources})
    if(stale)
        file(REMOVE ${stale})
    endif()
    set(${sources_variable} ${${sources_variable}} ${derived_sources} PARENT_SCOPE)
endfunction()
