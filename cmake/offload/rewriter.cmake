# The rewriter of @Offload methods and streams. It travels inside jcl.jar, with ASM, as a jar that no user's class
# loader sees. That jar is not compressed again, since a program waits for the agent to read it.

set(offload_folder ${PROJECT_BINARY_DIR}/offload/META-INF/offload)
set(offload_jar ${offload_folder}/rewriter.jar)
set(offload_manifest "Premain-Class: jcl.internal.offload.Agent\nMain-Class: jcl.internal.command.Main\n")

set(asm_jars "")
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/asm-classes)
foreach(library asm asm-tree asm-analysis)
    find_file(JAR_${library} ${library}.jar PATHS /usr/share/java PATH_SUFFIXES objectweb-asm REQUIRED)
    file(ARCHIVE_EXTRACT INPUT ${JAR_${library}} DESTINATION ${PROJECT_BINARY_DIR}/asm-classes PATTERNS org/*)
    list(APPEND asm_jars ${JAR_${library}})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asm_jars})
configure_file(java/rewriter/ASM-LICENSE ${offload_folder}/ASM-LICENSE COPYONLY)

file(GLOB_RECURSE rewriter_sources CONFIGURE_DEPENDS java/rewriter/*.java)
jcl_compile_java(rewriter-classes SOURCES ${rewriter_sources} FLAGS -Xlint:-path
    CLASSPATH ${product_classpath} ${asm_jars} DEPENDS ${classes_stamp})
add_dependencies(rewriter-classes classes)
add_custom_command(OUTPUT ${offload_jar}
    COMMAND ${Java_JAR_EXECUTABLE} ${quick_jvm} --create --no-compress --no-manifest --file ${offload_jar}
            -C rewriter-classes jcl -C asm-classes org
    DEPENDS ${PROJECT_BINARY_DIR}/rewriter-classes.stamp COMMENT "Packing rewriter.jar" VERBATIM)
