#include "layer.h"

#include <sys/syscall.h>

/** More than any structure that extends a device's or a stage's. */
enum { LONGEST_STRUCTURE = 1024, SMALLEST_PAGE = 4096 };

void *allocate(Copies **copies, size_t bytes) {
  Copies *block = calloc(1, sizeof *block + bytes);
  if (!block) abort();
  block->older = *copies;
  *copies = block;
  return block->bytes;
}

void *copyOf(Copies **copies, const void *from, size_t bytes) {
  return bytes ? memcpy(allocate(copies, bytes), from, bytes) : NULL;
}

/**
 * A structure does not give its size, and may be newer than our headers. So all that it could be is copied, as far as that
 * can be read. The kernel does the reading, since it stops at a page that is not there.
 */
static void *copyStructure(Copies **copies, const char *from) {
  char *copy = allocate(copies, LONGEST_STRUCTURE);
  int ends[2];
  if (pipe(ends)) abort();
  size_t inPage = SMALLEST_PAGE - (uintptr_t)from % SMALLEST_PAGE;
  syscall(SYS_write, ends[1], from, inPage < LONGEST_STRUCTURE ? inPage : LONGEST_STRUCTURE);
  if (inPage < LONGEST_STRUCTURE) syscall(SYS_write, ends[1], from + inPage, LONGEST_STRUCTURE - inPage);
  close(ends[1]);
  if (read(ends[0], copy, LONGEST_STRUCTURE) <= 0) abort();
  close(ends[0]);
  return copy;
}

void *copyChain(Copies **copies, const void *chain) {
  if (!chain) return NULL;
  VkBaseOutStructure *copy = copyStructure(copies, chain);
  copy->pNext = copyChain(copies, copy->pNext);
  return copy;
}

void freeCopies(Copies *copies) {
  for (Copies *older; copies; copies = older) {
    older = copies->older;
    free(copies);
  }
}

void *findIn(const void *chain, VkStructureType type) {
  const VkBaseInStructure *each = chain;
  while (each && each->sType != type) each = each->pNext;
  return (void *)each;
}
