allele_library(cli allele_project allele_verify allele_report allele_check allele_assess allele_change allele_graph allele_options)

add_executable(allele Main.cpp)
target_link_libraries(allele PRIVATE allele_cli)
set_target_properties(allele PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ALLELE_BIN_DIR} INSTALL_RPATH_USE_LINK_PATH ON)

# Optimising these would only slow the build. The rest must be, since the linker keeps their copy of the JSON parser.
set_source_files_properties(CommandLine.cpp SettingsFile.cpp Manual.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_options(allele PRIVATE -O0)

install(TARGETS allele DESTINATION bin)
install(FILES ${ALLELE_LIB_DIR}/allele-plugin.so ${ALLELE_LIB_DIR}/allele-runtime.o DESTINATION lib/allele)
