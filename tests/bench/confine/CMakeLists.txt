add_executable(bench_confine Main.cpp)
target_link_libraries(bench_confine PRIVATE allele_os)
