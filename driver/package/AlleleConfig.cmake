# find_package(Allele) gives the program Allele::allele, and:
#
#   allele_add_tests(TARGET [OUT folder] [OPTIONS option...])
#
# The first build generates a suite for the target's sources, unless the folder has one. CTest builds and runs it
# as the test allele.TARGET. Building TARGET_allele brings it up to date. OPTIONS go to `allele gen`.
cmake_policy(VERSION 3.20)

if(NOT TARGET Allele::allele)
  get_filename_component(allele_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/allele" ABSOLUTE)
  add_executable(Allele::allele IMPORTED GLOBAL)
  set_target_properties(Allele::allele PROPERTIES IMPORTED_LOCATION "${allele_program}")
  unset(allele_program)
endif()

# A target may need the sources of any other, so all of them must be in compile_commands.json.
function(allele_export_commands folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    allele_export_commands("${subfolder}")
  endforeach()
endfunction()

function(allele_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" OUT OPTIONS)
  if(NOT TARGET ${target} OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: allele_add_tests(TARGET [OUT folder] [OPTIONS option...])")
  endif()
  set(suite "${CMAKE_CURRENT_BINARY_DIR}/${target}-tests")
  if(given_OUT)
    get_filename_component(suite "${given_OUT}" ABSOLUTE)
  endif()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL allele_export_commands "${CMAKE_SOURCE_DIR}")

  get_target_property(folder ${target} SOURCE_DIR)
  set(sources "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,\\.(c|cc|cpp|cxx|C)$>")
  set(generate $<TARGET_FILE:Allele::allele> gen -p "${CMAKE_BINARY_DIR}" --out "${suite}" ${given_OPTIONS} "${sources}")
  set(manner WORKING_DIRECTORY "${folder}" COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
  add_custom_target(${target}_allele COMMAND ${generate} ${manner})
  add_custom_target(${target}_allele_once ALL COMMAND test -e "${suite}/CMakeLists.txt" || ${generate} ${manner})
  add_dependencies(${target}_allele ${target})
  add_dependencies(${target}_allele_once ${target})

  set(settings "")
  foreach(name CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_C_FLAGS CMAKE_CXX_FLAGS)
    if(${name})
      list(APPEND settings "-D${name}=${${name}}")
    endif()
  endforeach()
  add_test(NAME allele.${target}
    COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${suite}" "${CMAKE_CURRENT_BINARY_DIR}/${target}-tests-build"
            --build-generator "${CMAKE_GENERATOR}" --build-noclean --build-options ${settings}
            --test-command "${CMAKE_CTEST_COMMAND}" --output-on-failure)
endfunction()
