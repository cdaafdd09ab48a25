add_executable(allele_cc Main.cpp)
target_link_libraries(allele_cc PRIVATE allele_os)
set_target_properties(allele_cc PROPERTIES OUTPUT_NAME allele-cc RUNTIME_OUTPUT_DIRECTORY ${ALLELE_BIN_DIR})
add_custom_command(TARGET allele_cc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink allele-cc ${ALLELE_BIN_DIR}/allele-c++)

install(TARGETS allele_cc DESTINATION bin)
install(FILES ${ALLELE_BIN_DIR}/allele-c++ DESTINATION bin)
