# jcl.jar and jcl-aparapi.jar. Classes and jars are separate steps, so a change to C code compiles no Java.

# These tools run for seconds, so the JVM's quickest start serves them best.
set(quick_jvm -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
set(javac_flags --release 17 -g -encoding UTF-8 -proc:none -Xlint:all -Werror)

# jcl_compile_java(NAME SOURCES ... [CLASSPATH ...] [FLAGS ...] [THEN COMMAND ...] [DEPENDS ...])
# Adds the target NAME, which compiles into the folder NAME of the build tree, runs any command, and touches NAME.stamp.
function(jcl_compile_java name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CLASSPATH;FLAGS;THEN;DEPENDS")
    set(folder ${PROJECT_BINARY_DIR}/${name})
    # Depending on the list makes the removal of a source count as a change.
    list(JOIN arg_SOURCES "\"\n\"" quoted_sources)
    file(GENERATE OUTPUT ${folder}.sources CONTENT "\"${quoted_sources}\"\n")
    if(arg_CLASSPATH)
        list(JOIN arg_CLASSPATH ${java_path_separator} classpath)
        list(APPEND arg_FLAGS -cp ${classpath})
    endif()
    add_custom_command(OUTPUT ${folder}.stamp
        COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder} ${folder}.stamp
        COMMAND ${Java_JAVAC_EXECUTABLE} ${quick_jvm} ${javac_flags} ${arg_FLAGS} -d ${folder} @${folder}.sources
        ${arg_THEN}
        COMMAND ${CMAKE_COMMAND} -E touch ${folder}.stamp
        DEPENDS ${arg_SOURCES} ${folder}.sources ${arg_DEPENDS}
        COMMENT "Compiling Java: ${name}" VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${folder}.stamp)
endfunction()

# jcl_add_jar(NAME MODULE [MANIFEST lines] [CONTENTS jar arguments...] [DEPENDS ...])
function(jcl_add_jar name module)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "MANIFEST" "CONTENTS;DEPENDS")
    set(jar ${PROJECT_BINARY_DIR}/${name}.jar)
    file(GENERATE OUTPUT ${name}.manifest
        CONTENT "Implementation-Title: ${name}\nImplementation-Version: ${PROJECT_VERSION}\n${arg_MANIFEST}")
    add_custom_command(OUTPUT ${jar}
        COMMAND ${Java_JAR_EXECUTABLE} ${quick_jvm} --create --file ${jar} --manifest ${name}.manifest
                -C classes/${module} . ${arg_CONTENTS}
        DEPENDS ${classes_stamp} ${PROJECT_BINARY_DIR}/${name}.manifest ${arg_DEPENDS}
        COMMENT "Packing ${name}.jar" VERBATIM)
    set(jars ${jars} ${jar} PARENT_SCOPE)
endfunction()

set(classes_stamp ${PROJECT_BINARY_DIR}/classes.stamp)
set(product_classpath ${PROJECT_BINARY_DIR}/classes/jcl ${PROJECT_BINARY_DIR}/classes/jcl.aparapi)
file(GLOB_RECURSE jcl_sources CONFIGURE_DEPENDS java/jcl/*.java)
file(GLOB_RECURSE aparapi_sources CONFIGURE_DEPENDS java/aparapi/*.java)
include(cmake/amd/derive.cmake)
jcl_derive_amd_sources(aparapi_sources)
jcl_compile_java(classes SOURCES ${jcl_sources} ${aparapi_sources}
    FLAGS --module-version ${PROJECT_VERSION} --module-source-path jcl=${PROJECT_SOURCE_DIR}/java/jcl
          --module-source-path jcl.aparapi=${PROJECT_SOURCE_DIR}/java/aparapi${java_path_separator}${derived_aparapi_folder}
    THEN COMMAND ${publish_aparapi_methods} DEPENDS ${method_publisher})

set(native_folder ${PROJECT_BINARY_DIR}/native/jcl/internal/runtime/native/${JCL_PLATFORM})
if(WIN32)
    set(native_library ${native_folder}/jcljni.dll)
else()
    set(native_library ${native_folder}/libjcljni${CMAKE_SHARED_LIBRARY_SUFFIX})
endif()
add_custom_command(OUTPUT ${native_library}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${native_folder}
    COMMAND ${CMAKE_STRIP} -S -o ${native_library} $<TARGET_FILE:jcljni>
    DEPENDS jcljni COMMENT "Stripping the native library" VERBATIM)
include(cmake/offload/rewriter.cmake)
jcl_add_jar(jcl jcl MANIFEST "${offload_manifest}" CONTENTS -C native . -C offload .
    DEPENDS ${native_library} ${offload_jar})
jcl_add_jar(jcl-aparapi jcl.aparapi)
add_custom_target(jars ALL DEPENDS ${jars})
add_dependencies(jars classes rewriter-classes)
