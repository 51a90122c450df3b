/* CaDiCaL names these calls, and WASI has none of them. They serve its compressed files and its
   own alarm, and clauses that come through the API reach neither. Each fails. */
#pragma once
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static inline FILE *no_stream(...) { return 0; }
static inline int no_call(...) { return -1; }

#define popen no_stream
#define pclose no_call
#define pipe(ends) no_call()
#define fork no_call
#define dup2 no_call
#define execv no_call
#define waitpid no_call
/* CaDiCaL has methods of this name too, so it gets a name of its own. */
#define alarm no_alarm
static inline unsigned no_alarm(unsigned) { return 0; }
/* Read for statistics alone. */
#define ru_maxrss ru_utime.tv_sec
