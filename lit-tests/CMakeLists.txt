configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${ALLELE_LLVM_ROOT}/bin/lit -v ${CMAKE_CURRENT_BINARY_DIR})
