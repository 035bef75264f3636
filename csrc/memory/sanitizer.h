/* Shows AddressSanitizer which bytes of a pooled block may be used. Free in other builds. */
#ifndef FF_SANITIZER_H
#define FF_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__)
#define FF_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FF_ADDRESS_SANITIZER 1
#endif
#endif

#ifdef FF_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define FF_RED_ZONE 64 /* spare bytes after every block, so that an overflow lands in them */
#define FF_UNCHECKED __attribute__((no_sanitize_address))
#define FF_FORBID(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#define FF_ALLOW(address, size) ASAN_UNPOISON_MEMORY_REGION(address, size)
#else
#define FF_RED_ZONE 0
#define FF_UNCHECKED
#define FF_FORBID(address, size) ((void)0)
#define FF_ALLOW(address, size) ((void)0)
#endif

#endif
