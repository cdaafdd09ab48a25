#pragma once
#include "version.h"

struct handle;
int handle_open_(struct handle *handle, int mode, const char *version);
#define handle_open(mode, handle) handle_open_((handle), mode, VERSION)
#define handle_open_twice(handle) (handle_open_(handle, 0, "") + handle_open_(handle, 1, ""))
int sensor_read(int channel);
void sensor_reset(struct handle *handle);
