# The benchmarks, which bench/stage gathers. Their peers in C are built only for it, since they need more libraries.

file(GLOB_RECURSE bench_sources CONFIGURE_DEPENDS bench/src/*.java)
list(APPEND bench_sources ${PROJECT_SOURCE_DIR}/tests/java/streams/plain/Programs.java)
jcl_compile_java(bench-classes SOURCES ${bench_sources} CLASSPATH ${product_classpath} DEPENDS ${classes_stamp})
add_dependencies(bench-classes classes)

add_executable(bench-by-hand EXCLUDE_FROM_ALL bench/peers/by_hand.c bench/peers/peer.c)
target_link_libraries(bench-by-hand PRIVATE OpenCL m)

# CLBlast is staged beside the program.
add_executable(bench-ops EXCLUDE_FROM_ALL bench/peers/ops.c bench/peers/peer.c)
target_link_libraries(bench-ops PRIVATE clblast OpenCL)
set_target_properties(bench-ops PROPERTIES BUILD_RPATH $ORIGIN)
