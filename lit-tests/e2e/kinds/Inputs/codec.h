#pragma once
#ifdef __cplusplus
extern "C" {
#endif

#define CODEC_VERSION "3.1"
#define codec_level(level) codec_level_checked(level, CODEC_VERSION)

int codec_level_checked(int level, const char *version);

#ifdef __cplusplus
}
#endif
