// The subject's FILE streams, and the standard C++ ones.
#pragma once

#include <cstdio>

namespace allele::probes {

/// Gives the standard streams buffers of their own.
void prepareStreams();
/// Makes the streams that are open now, as they are now, the ones that every run starts with.
void keepStreams();

/// Before a run: any stream opened after this is the subject's.
void markStreams();
/// Moves what waits in the buffer of standard output to the console.
void drainStandardOutput();
/// After a run: whether closeStreams() has anything to do. It can reach the subject's code, and must run as
/// such.
bool hasStreamsToClose();
void closeStreams();
void restoreStreams();

/// Ends the run unless the stream is open.
void checkStream(const FILE *stream);

} // namespace allele::probes
