allele_library(app allele_corpus allele_criteria allele_search allele_solving allele_oracle allele_writer allele_options)
add_library(allele_main OBJECT Main.cpp)

# The sealed runtime: one object that hides every symbol but those that a subject needs. Otherwise the final link
# would merge the runtime's std:: instantiations with the subject's instrumented ones.
set(parts app corpus criteria exec search solving graph oracle writer options mutation contracts sequence model os)
list(TRANSFORM parts PREPEND allele_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
set(exported ${PROJECT_SOURCE_DIR}/runtime/probes/exported.txt)
set(sealed ${ALLELE_LIB_DIR}/allele-runtime.o)
add_custom_command(
  OUTPUT ${sealed}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${ALLELE_LIB_DIR}
  COMMAND ld -r --force-group-allocation -o joined.o $<TARGET_OBJECTS:allele_main>
          --whole-archive $<TARGET_FILE:allele_probes> --no-whole-archive ${archives}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=main --keep-global-symbols=${exported} joined.o ${sealed}
  DEPENDS allele_main $<TARGET_OBJECTS:allele_main> allele_probes ${parts} ${exported}
  VERBATIM)
add_custom_target(allele_runtime ALL DEPENDS ${sealed})
