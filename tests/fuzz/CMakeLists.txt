# Not built by default: see run.sh. The driver's own library would bring in all of LLVM.
add_executable(fuzz_readers EXCLUDE_FROM_ALL Readers.cpp ${PROJECT_SOURCE_DIR}/driver/cli/SettingsFile.cpp
               ${PROJECT_SOURCE_DIR}/runtime/app/HintFile.cpp ${PROJECT_SOURCE_DIR}/runtime/app/SeedFiles.cpp)
target_link_libraries(fuzz_readers PRIVATE allele_corpus allele_search)
target_compile_definitions(fuzz_readers PRIVATE FMT_HEADER_ONLY)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
