// The last process to leave a mount namespace takes its mounts apart, and only then is its exit
// reported. So the supervisor keeps the command's namespace, and leaves that work to the kernel.
#include <asm/socket.h>

#include "launcher.h"

static int namespace = -1;

long keep_mounts(struct call *call) {
  struct path path;
  if (namespace < 0) namespace = sys(openat, AT_FDCWD, locate(&path, call, 0, "/proc/self/ns/mnt"), O_RDONLY);
  return 0;
}

/** A socket that was sent to itself is freed, with all that came along, by the collector of such cycles. */
void abandon_mounts(void) {
  int ends[2];
  if (namespace < 0 || sys(socketpair, AF_UNIX, SOCK_DGRAM, 0, ends) < 0) return;
  struct {
    size_t size;
    int level, type, fds[2];
  } rights = {sizeof rights, SOL_SOCKET, SCM_RIGHTS, {namespace, ends[1]}};
  sys(sendmsg, ends[0], (&(struct message){.control = &rights, .control_size = sizeof rights}), MSG_DONTWAIT);
  sys(close, namespace);
  sys(close, ends[1]);
  // The end of any socket sets the collector going.
  sys(close, ends[0]);
}
