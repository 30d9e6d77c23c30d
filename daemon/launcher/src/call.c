// The supervisor's reach into a stopped call. It copies what the call names, judges the copy and
// makes the call itself, since another thread could change the original at any time.
#include <linux/uio.h>

#include "launcher.h"

#define PAGE_BYTES 4096
/** The kernel makes this EINTR, or makes the call again, as the signal's handler has asked. */
#define ERESTARTSYS 512

bool can_borrow;

/** The signal that is to interrupt a fork's call may come when the call is done, and must not undo it. */
static long tell_kernel(struct call *call, unsigned long request, void *subject) {
  long result;
  while ((result = sys(ioctl, call->listener, request, subject)) == -EINTR) continue;
  return result;
}

void answer(struct call *call, long result) {
  struct seccomp_notif_resp response = {.id = call->stopped.id};
  if (result == -EINTR && has_signal(call)) result = -ERESTARTSYS;
  if (result == PROCEED) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  else if (result < 0) response.error = result;
  else response.val = result;
  // First, or the caller could close a file and find it still busy.
  while (call->held_count > 0) sys(close, call->held[--call->held_count]);
  if (result != DEFERRED) tell_kernel(call, SECCOMP_IOCTL_NOTIF_SEND, &response);
  if (is_fork) sys(exit_group, 0);
}

long hold(struct call *call, long fd) {
  if (fd < 0) return fd;
  if (call->held_count < COUNT(call->held)) return call->held[call->held_count++] = fd;
  sys(close, fd);
  return -EMFILE;
}

static long copy(long number, struct call *call, long address, const void *own, size_t size) {
  struct iovec here = {(void *)own, size}, there = {(void *)address, size};
  long copied = SYS_(number, call->stopped.pid, &here, 1, &there, 1, 0, 0);
  return copied == (long)size ? 0 : copied < 0 ? copied : -EFAULT;
}

long read_bytes(struct call *call, long address, void *to, size_t size) {
  return copy(__NR_process_vm_readv, call, address, to, size);
}

long write_bytes(struct call *call, long address, const void *from, size_t size) {
  return copy(__NR_process_vm_writev, call, address, from, size);
}

long read_text(struct call *call, long address, char *to, size_t room) {
  // A page at a time, since the one after the text's end may not exist.
  for (size_t at = 0; at < room;) {
    size_t size = PAGE_BYTES - (address + at) % PAGE_BYTES;
    size_t end = size < room - at ? at + size : room;
    long error = read_bytes(call, address + at, to + at, end - at);
    if (error) return error;
    for (; at < end; at++)
      if (!to[at]) return 0;
  }
  return -ENAMETOOLONG;
}

const char *read_own(struct call *call, const char *name) {
  struct path path;
  static char text[16384];
  int fd = sys(openat, AT_FDCWD, locate(&path, call, 0, name), O_RDONLY);
  long size = sys(read, fd, text, sizeof text - 1);
  sys(close, fd);
  text[size < 0 ? 0 : size] = 0;
  return text;
}

long status_of(struct call *call, const char *field, int base) {
  for (const char *at = read_own(call, "/proc/self/status"), *value; *at; at++)
    if ((value = after(field, at))) return number_at(value, base);
  return -ESRCH;
}

long borrow(struct call *call, int fd) {
  // Only a process's first thread has the pid that this takes.
  long process = sys(pidfd_open, call->stopped.pid);
  if (process < 0) process = sys(pidfd_open, status_of(call, "\nTgid:\t", 10));
  if (process < 0) return process;
  long copy = sys(pidfd_getfd, process, fd);
  sys(close, process);
  return hold(call, copy);
}

long lend(struct call *call, int fd, bool closes_on_exec) {
  struct seccomp_notif_addfd request = {
      .id = call->stopped.id, .srcfd = fd, .newfd_flags = closes_on_exec ? O_CLOEXEC : 0};
  return tell_kernel(call, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
}

const char *locate(struct path *path, struct call *call, int folder, const char *name) {
  // These mean another thing to each process.
  static const char *const own[][2] = {
      {"/proc/self/", "/"},    {"/proc/thread-self/", "/"}, {"/dev/fd/", "/fd/"},
      {"/dev/stdin", "/fd/0"}, {"/dev/stdout", "/fd/1"},    {"/dev/stderr", "/fd/2"},
  };
  path->length = 0;
  append(path, "/proc/");
  append_number(path, call->stopped.pid);
  for (size_t at = 0; at < COUNT(own); at++) {
    const char *rest = after(own[at][0], name);
    if (!rest) continue;
    append(path, own[at][1]);
    append(path, rest);
    return path->text;
  }
  if (*name == '/') append(path, "/root");
  else {
    append(path, folder == AT_FDCWD ? "/cwd" : "/fd/");
    if (folder != AT_FDCWD) append_number(path, (unsigned)folder);
    if (*name) append(path, "/");
  }
  append(path, name);
  return path->text;
}
