add_library(allele_plugin MODULE Action.cpp Classes.cpp Declarations.cpp Mutants.cpp Registration.cpp Settings.cpp)
target_link_libraries(allele_plugin PRIVATE allele_instrument allele_thunks)
set_target_properties(allele_plugin PROPERTIES
  OUTPUT_NAME allele-plugin PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${ALLELE_LIB_DIR})
