// What each command of `allele` does. They give the exit status, or throw what project/Errors.h describes.
#pragma once

#include "driver/cli/Request.h"
#include "driver/project/Subject.h"

namespace allele::cli {

/// With suites to merge, it takes their tests and does not search.
int generate(const Request &request);
int merge(const Request &request);
int check(Request request);
int explain(const Request &request);
int mutate(const Request &request);
int locate(const Request &request);
int select(const Request &request);
/// Writes the report's pages and checks the gates.
int writeReport(const Request &request);
/// One of the files may be FILE:LINE.
int rank(Request request);

unsigned jobsOf(const Request &request);
project::Subject subjectOf(const Request &request);
void warnOfLeftOut(const project::Subject &subject);
void writeReports(const std::filesystem::path &suite);
/// Says which gates fail.
int statusOfGates(const Request &request);

} // namespace allele::cli
