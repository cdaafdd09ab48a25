find_package(GTest REQUIRED)

# tests/unit/<top>/<folder>/ tests the library allele_<folder>, as the program <folder>_test.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*/*)
foreach(folder ${folders})
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE allele_${name} GTest::gmock GTest::gtest_main)
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME unit/${name} COMMAND ${name}_test)
  include(${folder}/Target.cmake OPTIONAL)
endforeach()

add_subdirectory(bench/confine)
add_subdirectory(bench/training)
