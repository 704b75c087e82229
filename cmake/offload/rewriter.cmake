# The rewriter behind @Offload. It travels inside jcl.jar, with ASM, as jars that no user's class loader sees.

set(offload_folder ${PROJECT_BINARY_DIR}/offload/META-INF/offload)
set(offload_jar ${offload_folder}/rewriter.jar)
set(offload_manifest "Premain-Class: jcl.internal.offload.Agent\nMain-Class: jcl.internal.command.Main\n")

set(asm_jars "")
foreach(library asm asm-tree asm-analysis)
    find_file(JAR_${library} ${library}.jar PATHS /usr/share/java PATH_SUFFIXES objectweb-asm REQUIRED)
    configure_file(${JAR_${library}} ${offload_folder}/${library}.jar COPYONLY)
    list(APPEND asm_jars ${offload_folder}/${library}.jar)
endforeach()
configure_file(java/rewriter/ASM-LICENSE ${offload_folder}/ASM-LICENSE COPYONLY)

file(GLOB_RECURSE rewriter_sources CONFIGURE_DEPENDS java/rewriter/*.java)
jcl_compile_java(rewriter-classes SOURCES ${rewriter_sources} FLAGS -Xlint:-path
    CLASSPATH ${product_classpath} ${asm_jars} DEPENDS ${classes_stamp})
add_dependencies(rewriter-classes classes)
add_custom_command(OUTPUT ${offload_jar}
    COMMAND ${CMAKE_COMMAND} -E chdir rewriter-classes ${CMAKE_COMMAND} -E tar cf ${offload_jar} --format=zip jcl
    DEPENDS ${PROJECT_BINARY_DIR}/rewriter-classes.stamp COMMENT "Packing rewriter.jar" VERBATIM)
