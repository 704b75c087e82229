# The libFuzzer targets, which scripts/fuzz builds. Other builds only compile them, so that they stay in step.
if(NOT BUILD_TESTING)
    return()
endif()

foreach(name classfile_fuzzer translate_fuzzer)
    if(JCL_FUZZ)
        add_executable(${name} tests/fuzz/${name}.c tests/fuzz/mutator.c)
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        # libFuzzer finds the custom mutator by a weak reference, which does not keep it from being discarded.
        target_link_options(${name} PRIVATE LINKER:--undefined=LLVMFuzzerCustomMutator)
    else()
        add_library(${name} OBJECT tests/fuzz/${name}.c tests/fuzz/mutator.c)
    endif()
    target_compile_options(${name} PRIVATE -UNDEBUG)
    target_link_libraries(${name} PRIVATE jcl_core)
endforeach()
target_link_libraries(translate_fuzzer PRIVATE jcl_api)
