# The samples, which scripts/demo runs.
file(GLOB sample_sources CONFIGURE_DEPENDS samples/*.java)
jcl_compile_java(samples SOURCES ${sample_sources} CLASSPATH ${product_classpath} DEPENDS ${classes_stamp})
add_dependencies(samples classes)
