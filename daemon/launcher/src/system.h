// System calls and the few helpers of a C library that the launcher needs. It links none, so that
// it is a few kilobytes, runs on any Linux, and builds to the same bytes each time.
#pragma once
#include <asm/signal.h>
#include <asm/stat.h>
#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/limits.h>
#include <linux/prctl.h>
#include <linux/stat.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef __NR_fchmodat2
#define __NR_fchmodat2 452
#endif

// The kernel's headers leave these to the C library.
enum { AF_UNIX = 1, AF_INET = 2, AF_INET6 = 10, AF_NETLINK = 16 };
enum { SOCK_STREAM = 1, SOCK_DGRAM = 2, SOCK_SEQPACKET = 5, SOCK_CLOEXEC = O_CLOEXEC };
enum { MSG_DONTWAIT = 0x40, MSG_NOSIGNAL = 0x4000, MSG_ZEROCOPY = 0x4000000, MSG_FASTOPEN = 0x20000000 };
enum { SCM_RIGHTS = 1 };
struct message {
  void *name;
  uint32_t name_size;
  struct iovec *parts;
  size_t part_count;
  void *control;
  size_t control_size;
  int flags;
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

/** Gives the call's result, or minus its errno. Arguments that are left out are 0. */
#define sys(name, ...) SYS_(__NR_##name, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYS_(number, a, b, c, d, e, f, ...) \
  system_call((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), number)
long system_call(long a, long b, long c, long d, long e, long f, long number);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
size_t length_of(const char *text);
/** What follows `prefix` in `text`, or NULL if it does not begin so. */
const char *after(const char *prefix, const char *text);
bool is_same(const char *a, const char *b);
bool is_within(const char *path, const char *folder);
long number_at(const char *text, int base);

/** A path, with room for a prefix in /proc. What does not fit makes it too long for the kernel. */
struct path {
  size_t length;
  char text[PATH_MAX + 64];
};
void append(struct path *path, const char *text);
void append_number(struct path *path, unsigned long number);
/** Makes it the name by which an open descriptor of this process can be opened again. */
const char *name_of_descriptor(struct path *path, int fd);
/** Gives a descriptor that only names the file, or minus an errno. */
long open_without_links(const char *path);
/** Makes it the real path of an open descriptor. Gives 0 or minus an errno. */
long find_real_path(struct path *path, int fd);

/** Gives `result`, unless that is an error: then the launcher ends, and no command runs. */
long must(long result, const char *what);
/** The signal then interrupts a call that is blocked. */
void catch_signal(int signal, void (*handler)(int));
long fork_process(void);
