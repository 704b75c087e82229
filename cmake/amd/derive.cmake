# Derives the sources of com.amd.aparapi from those of com.aparapi, by changing the package's name. A file that
# java/aparapi/com/amd/aparapi has of its own takes the place of the derived one.

set(derived_aparapi_folder ${PROJECT_BINARY_DIR}/derived-sources)

# Appends the derived files to the list that `sources_variable` names.
function(jcl_derive_amd_sources sources_variable)
    set(shells ${PROJECT_SOURCE_DIR}/java/aparapi)
    file(GLOB_RECURSE originals CONFIGURE_DEPENDS RELATIVE ${shells}/com/aparapi ${shells}/com/aparapi/*.java)
    list(FILTER originals EXCLUDE REGEX "^(LaterMaths.java|natives/)")
    foreach(name IN LISTS originals)
        if(NOT EXISTS ${shells}/com/amd/aparapi/${name})
            set(derived ${derived_aparapi_folder}/com/amd/aparapi/${name})
            cmake_path(GET derived PARENT_PATH folder)
            file(MAKE_DIRECTORY ${folder})
            add_custom_command(OUTPUT ${derived}
                COMMAND sed "s/com[.]aparapi/com.amd.aparapi/g" ${shells}/com/aparapi/${name} > ${derived}
                DEPENDS ${shells}/com/aparapi/${name} COMMENT "Deriving com/amd/aparapi/${name}" VERBATIM)
            list(APPEND ${sources_variable} ${derived})
        endif()
    endforeach()
    set(${sources_variable} ${${sources_variable}} PARENT_SCOPE)
endfunction()
