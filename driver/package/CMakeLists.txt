include(CMakePackageConfigHelpers)
set(package_folder ${PROJECT_BINARY_DIR}/lib/cmake/Allele)
configure_file(AlleleConfig.cmake ${package_folder}/AlleleConfig.cmake COPYONLY)
write_basic_package_version_file(${package_folder}/AlleleConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${package_folder} DESTINATION lib/cmake)

# The program writes these from its own table of options.
add_custom_command(
  OUTPUT allele.1.gz allele.bash allele.zsh
  COMMAND allele config man | gzip -9n > allele.1.gz
  COMMAND allele config bash > allele.bash
  COMMAND allele config zsh > allele.zsh
  DEPENDS allele)
add_custom_target(allele_manual ALL DEPENDS allele.1.gz allele.bash allele.zsh)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/allele.1.gz DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/allele.bash DESTINATION share/bash-completion/completions RENAME allele)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/allele.zsh DESTINATION share/zsh/vendor-completions RENAME _allele)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/allele)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/allele)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/allele RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME allele)
set(CPACK_PACKAGE_CONTACT "The Allele project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Writes GoogleTest suites for C and C++ code")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Searches for tests that cover the branches and conditions of ordinary code,
and writes them with assertions, and a reproducer for each fault.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)
# Listed by hand: most are programs that Allele runs, and only a cluster needs MPI's libraries.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  binutils ccache clang-22 clang-tidy-22 "cmake (>= 3.20)" g++ "libc6 (>= 2.36)" libclang-cpp22 libclang-rt-22-dev libgtest-dev
  libllvm22 libopenblas0 "libstdc++6 (>= 12)" libtorch1.13 libz3-4 llvm-22 ninja-build)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, graphviz, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, openmpi-bin")
include(CPack)
