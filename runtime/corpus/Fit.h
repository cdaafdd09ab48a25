// Whether a test that was stored can still be made of the program as it is now.
#pragma once

#include "runtime/contracts/Contracts.h"

namespace allele::corpus {

/// Empty if the test is well typed, may call what it calls, and keeps the rules; otherwise why not.
/// Each node's operands must come before it, but nothing else need hold.
std::string findMisfit(const model::Program &program, const contracts::Contracts &rules,
                       const sequence::Test &test);

} // namespace allele::corpus
