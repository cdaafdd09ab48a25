add_library(allele_trace_object OBJECT Trace.c)
target_compile_definitions(allele_trace_object PRIVATE _GNU_SOURCE)
set(object ${ALLELE_LIB_DIR}/allele-trace.o)
add_custom_command(
  OUTPUT ${object}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:allele_trace_object> ${object}
  DEPENDS allele_trace_object $<TARGET_OBJECTS:allele_trace_object>)
add_custom_target(allele_trace ALL DEPENDS ${object})
install(FILES ${object} DESTINATION lib/allele)
