// Docker's default profile does not let the supervisor take a copy of the command's descriptors.
// There it makes each socket itself, and keeps its copy for as long as the socket may need it.
#include <asm/socket.h>

#include "launcher.h"

static struct made {
  int copy;
  /** Where the command has it. */
  int process, fd;
  unsigned long inode;
} made[512];
static size_t count;

static unsigned long inode_at(int process, int fd) {
  struct path path;
  struct stat status;
  locate(&path, &(struct call){.stopped.pid = process}, fd, "");
  return sys(newfstatat, AT_FDCWD, path.text, &status) < 0 ? 0 : status.st_ino;
}

long make_socket_for(struct call *call) {
  if (count == COUNT(made)) return -EMFILE;
  int process = status_of(call, "\nTgid:\t", 10);
  long copy = sys(socket, ARGUMENT(call, 0), ARGUMENT(call, 1), ARGUMENT(call, 2));
  long fd = copy < 0 ? copy : lend(call, copy, ARGUMENT(call, 1) & SOCK_CLOEXEC);
  if (fd >= 0) made[count++] = (struct made){copy, process, fd, inode_at(process, fd)};
  else sys(close, copy);
  return fd;
}

long find_made_socket(struct call *call, int fd) {
  unsigned long inode = inode_at(call->stopped.pid, fd);
  for (size_t at = 0; at < count; at++)
    if (made[at].inode == inode) return made[at].copy;
  return inode ? -EISCONN : -EBADF;
}

bool is_stream_of_caller(struct call *call, int fd) {
  struct path path;
  char protocol[32] = {0};
  sys(getxattr, locate(&path, call, fd, ""), "system.sockprotoname", protocol, sizeof protocol - 1);
  return after("TCP", protocol) || after("UNIX", protocol);
}

static bool is_settled(int socket) {
  struct address peer = {MAX_ADDRESS_BYTES};
  return socket_option(socket, SO_ACCEPTCONN) == 1 ||
         (socket_option(socket, SO_TYPE) == SOCK_STREAM && sys(getpeername, socket, peer.bytes, &peer.size) == 0);
}

bool release_made_sockets(void) {
  for (size_t at = count; at-- > 0;) {
    if (!is_settled(made[at].copy) && inode_at(made[at].process, made[at].fd) == made[at].inode) continue;
    sys(close, made[at].copy);
    made[at] = made[--count];
  }
  return count > 0;
}
