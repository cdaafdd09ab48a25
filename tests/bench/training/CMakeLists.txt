# Not built by default: cmake --build build --target bench_training
add_executable(bench_training EXCLUDE_FROM_ALL Main.cpp)
target_link_libraries(bench_training PRIVATE allele_net)
target_include_directories(bench_training SYSTEM PRIVATE ${ALLELE_TORCH_API})
set_target_properties(bench_training PROPERTIES CXX_STANDARD 17)
