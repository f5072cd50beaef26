// Talks to the command, in its private folder. Each message has a connection of its own, so threads and children share nothing.
#include "layer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

/** The folder can be too deep for a socket's address, so it is reached by a descriptor. */
static int openFolder(void) {
  const char *folder = getenv("SPIRV_DEBUGINFO_CHANNEL");
  return folder ? open(folder, O_PATH | O_CLOEXEC) : -1;
}

static bool transfer(int connection, void *bytes, size_t length, bool isSending) {
  for (char *at = bytes; length > 0;) {
    ssize_t moved = isSending ? send(connection, at, length, MSG_NOSIGNAL) : recv(connection, at, length, 0);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    at += moved;
    length -= moved;
  }
  return true;
}

Reply ask(Copies **copies, enum Message kind, uint32_t device, const void *bytes, size_t length) {
  int folder = openFolder(), connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), failure;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", folder);
  do failure = connect(connection, (struct sockaddr *)&address, sizeof address);
  while (failure && errno == EINTR);
  uint32_t head[] = {kind, device, length};
  Reply reply = {0};
  bool isWhole = !failure && transfer(connection, head, sizeof head, true) && transfer(connection, (void *)bytes, length, true) &&
                 transfer(connection, &reply, 2 * sizeof(uint32_t), false) &&
                 transfer(connection, reply.bytes = allocate(copies, reply.length), reply.length, false);
  close(connection);
  close(folder);
  return isWhole ? reply : (Reply){0};
}

void tell(enum Message kind, const Device *device, const char *text) {
  Copies *copies = NULL;
  ask(&copies, kind, device->number, text, strlen(text));
  freeCopies(copies);
}

/** The command has made it. NULL if that has gone. */
void *mapResultsFile(uint32_t device) {
  char name[16];
  snprintf(name, sizeof name, "%u", device);
  int folder = openFolder(), file = openat(folder, name, O_RDWR | O_CLOEXEC);
  void *bytes = mmap(NULL, RESULT_BYTES, PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  close(folder);
  return bytes == MAP_FAILED ? NULL : bytes;
}
