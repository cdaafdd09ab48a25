allele_library(tool allele_net)

add_executable(allele_rank Main.cpp)
target_link_libraries(allele_rank PRIVATE allele_tool allele_options allele_os)
set_target_properties(allele_rank PROPERTIES OUTPUT_NAME allele-rank RUNTIME_OUTPUT_DIRECTORY ${ALLELE_LIB_DIR})
install(TARGETS allele_rank DESTINATION lib/allele)
