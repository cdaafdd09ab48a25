cmake_minimum_required(VERSION 3.25)

set(ALLELE_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM and Clang 22 are installed")
set(CMAKE_C_COMPILER ${ALLELE_LLVM_ROOT}/bin/clang CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER ${ALLELE_LLVM_ROOT}/bin/clang++ CACHE FILEPATH "")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
# Assertions stay on: a broken invariant must stop Allele, not produce a wrong suite.
set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "")

project(Allele VERSION 0.1.0 LANGUAGES C CXX)

option(ALLELE_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build Allele's own tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ALLELE_WERROR})
add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(ALLELE_LLVM_ROOT="${ALLELE_LLVM_ROOT}" ALLELE_VERSION="${PROJECT_VERSION}")

# The build tree has the layout of an installed one, so programs find each other the same way in both.
set(ALLELE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ALLELE_LIB_DIR ${PROJECT_BINARY_DIR}/lib/allele)

# Makes the current folder's sources the library allele_<name>, which may use only the listed targets.
function(allele_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  if(sources)
    add_library(allele_${name} STATIC ${sources})
    target_link_libraries(allele_${name} PUBLIC ${ARGN})
  else()
    add_library(allele_${name} INTERFACE)
    target_link_libraries(allele_${name} INTERFACE ${ARGN})
  endif()
endfunction()

add_subdirectory(runtime)
add_subdirectory(passes)
add_subdirectory(gnn)
add_subdirectory(driver)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(lit-tests)
endif()
