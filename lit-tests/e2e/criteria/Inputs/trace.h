// Marks for a subject. They are nothing while Allele works on it. With TRACE they print what a replay of its suite
// does, by means that share nothing with Allele's probes.
#pragma once

#ifdef TRACE
#include <cstdio>
#include <fcntl.h>
#include <map>
#include <string>
#include <typeinfo>

/// Not standard output, which an isolated test captures.
inline const int traces = open("replay.txt", O_WRONLY | O_CREAT | O_APPEND, 0600);

/// Prints the marks of one call as it ends.
struct Call {
  const char *function;
  std::string marks = "";
  ~Call() { dprintf(traces, "trace %s %s\n", function, marks.c_str()); }
};
inline std::map<const void *, int> lastSet;

#define CALL Call call{__func__};
#define MARK(text) call.marks += text;
#define AND(text) (call.marks += text, true) &&
#define OR(text) (call.marks += text, false) ||
#define SET(variable) lastSet[&(variable)] = __LINE__;
#define USE(variable) dprintf(traces, "trace pair %d-%d\n", lastSet[&(variable)], __LINE__);
#define MEETS(object) dprintf(traces, "trace %s %s\n", __func__, typeid(object).name() + 1);
#else
#define CALL
#define MARK(text)
#define AND(text)
#define OR(text)
#define SET(variable)
#define USE(variable)
#define MEETS(object)
#endif
