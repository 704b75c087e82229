# For bench/ops/run. Only that builds it, since it needs CLBlast.
add_executable(ops-peers EXCLUDE_FROM_ALL bench/ops/peers.c)
target_link_libraries(ops-peers PRIVATE clblast OpenCL)
