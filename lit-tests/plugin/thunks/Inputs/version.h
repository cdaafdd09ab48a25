#pragma once
#ifdef __cplusplus
#define VERSION "C++"
#else
#define VERSION "C"
#endif
