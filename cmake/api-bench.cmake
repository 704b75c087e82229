# The benchmarks that bench/api/run starts.

file(GLOB_RECURSE api_bench_sources CONFIGURE_DEPENDS bench/api/src/*.java)
list(APPEND api_bench_sources ${PROJECT_SOURCE_DIR}/tests/java/streams/plain/Programs.java)
jcl_compile_java(api-bench SOURCES ${api_bench_sources} CLASSPATH ${product_classpath} DEPENDS ${classes_stamp})
add_dependencies(api-bench classes)
