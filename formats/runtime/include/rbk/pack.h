/* Files that `rigbake bake --pack` wrote for download. They are unpacked once, into the plain file. */
#ifndef RBK_PACK_H
#define RBK_PACK_H

#include "core.h"

/* A packed file unpacks to at most 2 GiB, and to at most this many times its own size. */
#define RBK_MAX_UNPACKED_BYTES 0x80000000u
#define RBK_MAX_UNPACKED_RATIO 256u

/* The size of the plain file. It is 0 if the bytes are not a whole packed file, or state a size over the limits; for
 * those rbk_unpack gives the reason. Only the header is read. */
RBK_API size_t rbk_unpacked_size(const void* bytes, size_t size);

/* Writes the plain file, byte for byte, to `plain`, which must not overlap `bytes`. Neither needs alignment, though
 * rbk_open will. The checksum is verified first. RBK_ERROR_ARGUMENT if the file is plain already.
 * It uses about 40 kB of stack, and time in proportion to the plain size. Unlike other calls, it may have written to
 * `plain` when it returns RBK_ERROR_DAMAGED. */
RBK_API rbk_status rbk_unpack(const void* bytes, size_t size, void* plain, size_t capacity);

#endif
