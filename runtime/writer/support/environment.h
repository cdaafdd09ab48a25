/* Standard input, files and failing allocations as a test's input. Use them only in an isolated
 * test. */
#ifndef ALLELE_ENVIRONMENT_H
#define ALLELE_ENVIRONMENT_H

#ifdef __cplusplus
extern "C" {
#endif

struct _IO_FILE; /* FILE, without <stdio.h> */

/* Makes these bytes all that is left of standard input. */
void allele_set_stdin(const char *, __SIZE_TYPE__);
/* Creates the named file with these bytes, and returns its name. */
const char *allele_write_file(const char *, const char *, __SIZE_TYPE__);
/* Opens a stream for reading and writing, at the start of a file that holds these bytes. */
struct _IO_FILE *allele_open_stream(const char *, __SIZE_TYPE__);
/* Opens or creates the named file for reading and writing. Descriptors count up from 100. */
int allele_open_descriptor(const char *);
/* Makes the nth malloc, calloc or realloc from now fail, once. The first is 1; 0 fails none. */
void allele_fail_allocation(unsigned);

/* For a reproducer: moves to a new temporary folder, with nothing on standard input. */
void allele_enter_scratch_folder(void);

#ifdef __cplusplus
}
#endif
#endif
