# The benchmarks that bench/api/run starts.

file(GLOB_RECURSE api_bench_sources CONFIGURE_DEPENDS bench/api/src/*.java)
jcl_compile_java(api-bench SOURCES ${api_bench_sources} CLASSPATH ${product_classpath} DEPENDS ${classes_stamp})
add_dependencies(api-bench classes)
