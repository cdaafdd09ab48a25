find_library(ALLELE_Z3 z3 REQUIRED)
allele_library(solve allele_solving allele_llvm ${ALLELE_Z3})

add_executable(allele_solver Main.cpp)
target_link_libraries(allele_solver PRIVATE allele_solve allele_os)
set_target_properties(allele_solver PROPERTIES
  OUTPUT_NAME allele-solve RUNTIME_OUTPUT_DIRECTORY ${ALLELE_LIB_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS allele_solver DESTINATION lib/allele)
