#include "codec.h"

#include <string.h>

static int clamp(int level) { return level > 9 ? 9 : level; }

int codec_level_checked(int level, const char *version) {
  if (strcmp(version, CODEC_VERSION) != 0)
    return -1;
  return clamp(level & 7);
}
