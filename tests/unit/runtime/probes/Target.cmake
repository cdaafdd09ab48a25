# As in an instrumented binary.
target_compile_options(probes_test PRIVATE -fno-omit-frame-pointer)
target_link_options(probes_test PRIVATE -no-pie)
