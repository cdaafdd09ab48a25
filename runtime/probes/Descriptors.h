// The subject's file descriptors. They are numbered apart from the process's, so it cannot name the
// runtime's.
#pragma once

#include <cstdint>

namespace allele::probes {

enum class Device : std::uint8_t {
  Unopened,
  Closed,
  Stdin,
  Stdout,
  Stderr,
  File,   // in the scratch folder, or with no name
  System, // outside it, and harmless
  Random,
};

struct OpenFile {
  Device device = Device::Unopened;
  bool isOwned = false; // closing it closes `real`
  int real = -1;        // the process's descriptor; that of /dev/null for a standard stream
};

/// Also points the process's own standard input and output at /dev/null.
void openStandardDescriptors();
/// Makes those that are open now the ones that every run starts with.
void keepDescriptors();
void restoreDescriptors();

/// A closed one if the number is invalid anywhere. Ends the run if it could be the test program's.
OpenFile lookUpDescriptor(int number);
/// Takes `real` over, and returns the subject's number for it: the lowest free one from `least` up.
int addDescriptor(Device device, int real, int least = 0);
/// Takes `real` over, and returns the next of the numbers that a test's own descriptors have.
int addTestDescriptor(int real);

/// These three answer as the kernel does: with a result, or a negated error number.
long closeDescriptor(int number);
long duplicateDescriptor(int number, int least);
long duplicateDescriptorOnto(int number, int target);

} // namespace allele::probes
