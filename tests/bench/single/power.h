// The only part of fdlibm's API that the throughput benchmark calls.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

double __ieee754_pow(double x,
                     double y); // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

#ifdef __cplusplus
}
#endif
