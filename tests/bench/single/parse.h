// The only part of cJSON's API that the throughput benchmark calls.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct cJSON;
struct cJSON *cJSON_Parse(const char *value); // NOLINT(readability-identifier-naming)
void cJSON_Delete(struct cJSON *item);        // NOLINT(readability-identifier-naming)

#ifdef __cplusplus
}
#endif
