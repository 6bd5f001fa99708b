#pragma once

// The checked arithmetic that xdiff's sources expect of libgit2.

#define GIT_ERROR_CHECK_ALLOC_ADD(out, a, b) \
  if (__builtin_add_overflow(a, b, out)) return -1
#define GIT_ERROR_CHECK_ALLOC_ADD3(out, a, b, c) \
  if (__builtin_add_overflow(a, b, out) || __builtin_add_overflow(*(out), c, out)) return -1
#define GIT_ERROR_CHECK_ALLOC_MULTIPLY(out, a, b) \
  if (__builtin_mul_overflow(a, b, out)) return -1
