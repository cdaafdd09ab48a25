/* Gives a test a process and a folder of its own, in C or C++. */
#ifndef ALLELE_ISOLATION_H
#define ALLELE_ISOLATION_H

#ifdef __cplusplus
extern "C" {
#endif

/* Each takes a file and a line first. */
int allele_fork_test(const char *, int);
void allele_expect_output(const char *, int, const char *);
void allele_expect_exit(const char *, int, int);

#ifdef __cplusplus
}
#endif

/* Runs the rest of the test in a child process, in an empty folder, with nothing on standard input
 * and with its output captured. */
#define RUN_ISOLATED()                                                                             \
  do {                                                                                             \
    if (allele_fork_test(__FILE__, __LINE__))                                                      \
      return;                                                                                      \
  } while (0)

/* All that an isolated test has written to standard output by the time that it ends. */
#define EXPECT_OUTPUT(text) allele_expect_output(__FILE__, __LINE__, text)

/* The last statement of an isolated test, which must end the process. Leaks are then no failure. */
#define EXPECT_EXIT_STATUS(statement, status)                                                      \
  do {                                                                                             \
    allele_expect_exit(__FILE__, __LINE__, status);                                                \
    statement;                                                                                     \
  } while (0)

#endif
