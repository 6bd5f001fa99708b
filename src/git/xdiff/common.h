#pragma once

// What xdiff's sources expect of libgit2, from which they come.

#include <stdlib.h>

#define git__malloc malloc
#define git__realloc realloc
#define git__free free
