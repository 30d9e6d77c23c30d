// The seccomp filters: which calls stop for the supervisor, and which would get round it.
#include <asm/ioctls.h>
#include <asm/sockios.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/netlink.h>
#include <linux/sched.h>

#include "launcher.h"

#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif
/** A later call could do what the filter is there to stop, and programs can do without a new one. */
#define LAST_KNOWN_CALL 462

#define ALLOW SECCOMP_RET_ALLOW
#define STOP SECCOMP_RET_USER_NOTIF
#define FAIL(error) (SECCOMP_RET_ERRNO | (error))

/** Holds if the low half of an argument, masked, equals the value. */
struct test {
  uint32_t argument, mask, value;
};
#define IS(argument, value) {argument, ~0U, value}
#define HAS(argument, bits) {argument, bits, bits}
#define IS_TYPE(type) {1, 0xf, type}

static struct sock_filter program[1024];
static unsigned short size;
/** Whether the call's number is still loaded at the program's end. */
static bool has_number;
/** What becomes of a call for a kind of socket that is allowed. */
static uint32_t new_socket = ALLOW;

static void emit(int code, uint32_t value, int if_true, int if_false) {
  program[size++] = (struct sock_filter){code, if_true, if_false, value};
}
#define LOAD(field) emit(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field), 0, 0)

/** The first rule whose tests all hold decides. A call that meets none is allowed. */
static void add_rule(int number, uint32_t action, const struct test *tests, size_t count) {
  // The kernel compiles the program for each command, so it is kept short.
  if (!has_number) LOAD(nr);
  has_number = count == 0;
  emit(BPF_JMP | BPF_JEQ, number, 0, 3 * count + 1);
  for (; count > 0; count--, tests++) {
    LOAD(args[tests->argument]);
    emit(BPF_ALU | BPF_AND, tests->mask, 0, 0);
    emit(BPF_JMP | BPF_JEQ, tests->value, 0, 3 * (count - 1) + 1);
  }
  emit(BPF_RET, action, 0, 0);
}
#define RULE(name, action, ...) \
  add_rule(__NR_##name, action, (struct test[]){__VA_ARGS__}, COUNT(((struct test[]){__VA_ARGS__})))
#define ALWAYS(name, action) add_rule(__NR_##name, action, NULL, 0)

/** arm64 has only the calls that take a folder. */
#ifdef __x86_64__
#define ON_X64(rules) rules
#else
#define ON_X64(rules)
#endif

static void begin(void) {
  LOAD(arch);
  emit(BPF_JMP | BPF_JEQ, ARCHITECTURE, 0, 2);
  LOAD(nr);
  emit(BPF_JMP | BPF_JGT, LAST_KNOWN_CALL, 0, 1);
  emit(BPF_RET, FAIL(ENOSYS), 0, 0);
  // A ring makes calls that no filter sees.
  ALWAYS(io_uring_setup, FAIL(ENOSYS));
  // The kernel's key rings hold logins.
  ALWAYS(keyctl, FAIL(ENOSYS));
  ALWAYS(add_key, FAIL(ENOSYS));
  ALWAYS(request_key, FAIL(ENOSYS));
  // These would type into a terminal.
  RULE(ioctl, FAIL(EPERM), IS(1, TIOCSTI));
  RULE(ioctl, FAIL(EPERM), IS(1, TIOCLINUX));
  // A routing header sends a packet elsewhere than to its address.
  RULE(setsockopt, FAIL(EPERM), IS(1, IPPROTO_IPV6), IS(2, IPV6_RTHDR));
  RULE(setsockopt, FAIL(EPERM), IS(1, IPPROTO_IPV6), IS(2, IPV6_2292PKTOPTIONS));
  RULE(socket, new_socket, IS(0, AF_NETLINK), IS(2, NETLINK_ROUTE));
}

static long install(int flags) {
  ALWAYS(socket, FAIL(EACCES));
  ALWAYS(socketpair, FAIL(EACCES));
  emit(BPF_RET, ALLOW, 0, 0);
  // Older kernels would otherwise slow the whole command, against a side channel.
  flags |= SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  return sys(seccomp, SECCOMP_SET_MODE_FILTER, flags, (&(struct sock_fprog){size, program}));
}

static void allow_protocol(int type, int protocol) {
  RULE(socket, new_socket, IS(0, AF_INET), IS_TYPE(type), IS(2, protocol));
  RULE(socket, new_socket, IS(0, AF_INET6), IS_TYPE(type), IS(2, protocol));
}

static void allow_ip(enum ip ip) {
  if (ip == NO_IP) return;
  allow_protocol(SOCK_STREAM, 0);
  allow_protocol(SOCK_STREAM, IPPROTO_TCP);
  if (ip == TCP_ONLY) return;
  allow_protocol(SOCK_DGRAM, 0);
  allow_protocol(SOCK_DGRAM, IPPROTO_UDP);
  allow_protocol(SOCK_DGRAM, IPPROTO_ICMP);
}

/** One for datagrams can be aimed at any path, so it needs a supervisor that can send on it. */
static void allow_unix(int number, uint32_t action, bool allows_datagrams) {
  add_rule(number, action, (struct test[]){IS(0, AF_UNIX), IS_TYPE(SOCK_STREAM)}, 2);
  add_rule(number, action, (struct test[]){IS(0, AF_UNIX), IS_TYPE(SOCK_SEQPACKET)}, 2);
  if (allows_datagrams) add_rule(number, action, &(struct test)IS(0, AF_UNIX), 1);
}

static void stop_socket_calls(void) {
  allow_ip(ALL_IP);
  RULE(socket, new_socket, IS(0, AF_NETLINK), IS(2, NETLINK_SOCK_DIAG));
  RULE(socket, new_socket, IS(0, AF_NETLINK), IS(2, NETLINK_KOBJECT_UEVENT));
  allow_unix(__NR_socket, new_socket, can_borrow);
  allow_unix(__NR_socketpair, ALLOW, can_borrow);
  RULE(sendto, ALLOW, IS(5, 0));
  ALWAYS(sendto, STOP);
  ALWAYS(sendmsg, STOP);
  ALWAYS(sendmmsg, STOP);
  ALWAYS(connect, STOP);
  ALWAYS(bind, STOP);
  ALWAYS(listen, STOP);
}

static void stop_process_calls(void) {
  RULE(kill, ALLOW, IS(1, 0));
  // Go interrupts its threads with it all the time, and other programs ignore it.
  RULE(tgkill, ALLOW, IS(2, SIGURG));
  ALWAYS(kill, STOP);
  ALWAYS(tkill, STOP);
  ALWAYS(tgkill, STOP);
  ALWAYS(rt_sigqueueinfo, STOP);
  ALWAYS(rt_tgsigqueueinfo, STOP);
  RULE(fcntl, STOP, IS(1, F_SETOWN));
  RULE(prlimit64, ALLOW, IS(0, 0));
  ALWAYS(prlimit64, STOP);
  // ssh-agent and the like would shut the supervisor out of their memory. This does nothing, and succeeds.
  RULE(prctl, FAIL(0), IS(0, PR_SET_DUMPABLE), IS(1, 0));
  RULE(prctl, STOP, IS(0, KEEP_MOUNTS));
  RULE(clone, STOP, {0, CLONE_FILES | CLONE_THREAD, CLONE_FILES});
  // These keep the same arguments where another thread could change them.
  ALWAYS(pidfd_send_signal, FAIL(ENOSYS));
  ALWAYS(clone3, FAIL(ENOSYS));
  RULE(fcntl, FAIL(EPERM), IS(1, F_SETOWN_EX));
  RULE(ioctl, FAIL(EPERM), IS(1, FIOSETOWN));
  RULE(ioctl, FAIL(EPERM), IS(1, SIOCSPGRP));
}

static void stop_opens(int number, uint32_t flags, enum file_calls calls) {
  // Before its third version, Landlock takes this for a read.
  add_rule(number, FAIL(EINVAL), &(struct test){flags, O_ACCMODE | O_TRUNC, O_TRUNC}, 1);
  add_rule(number, ALLOW, &(struct test)HAS(flags, O_PATH), 1);
  add_rule(number, ALLOW, &(struct test)HAS(flags, O_DIRECTORY), 1);
  // Both ends of a terminal are opened so, and few files are.
  add_rule(number, STOP, &(struct test){flags, O_ACCMODE | O_CREAT, O_RDWR}, 1);
  if (calls < CHANGING_CALLS) return;
  if (calls < ALL_OPENS) add_rule(number, ALLOW, &(struct test){flags, O_ACCMODE | O_CREAT, 0}, 1);
  add_rule(number, STOP, NULL, 0);
}

static void stop_file_calls(enum file_calls calls) {
  static const short attributes[] = {
      __NR_fchmod,      __NR_fchmodat,     __NR_fchmodat2,    __NR_fchown,    __NR_fchownat,
      __NR_utimensat,   __NR_truncate,     __NR_setxattr,     __NR_lsetxattr, __NR_fsetxattr,
      __NR_removexattr, __NR_lremovexattr, __NR_fremovexattr,
#ifdef __x86_64__
      __NR_chmod,       __NR_chown,        __NR_lchown,       __NR_utime,     __NR_utimes,
      __NR_futimesat,
#endif
  };
  static const short names[] = {
      __NR_unlinkat, __NR_renameat, __NR_renameat2, __NR_linkat,
#ifdef __x86_64__
      __NR_unlink,   __NR_rmdir,    __NR_rename,    __NR_link,   __NR_creat,
#endif
  };
  for (size_t at = 0; at < COUNT(attributes); at++) add_rule(attributes[at], STOP, NULL, 0);
  // Landlock allows a mount that is attached nowhere, and a file in it has another path.
  ALWAYS(open_tree, FAIL(ENOSYS));
  ALWAYS(fsopen, FAIL(ENOSYS));
  // It opens a terminal with no name to judge. Programs then use the name, as on an older kernel.
  RULE(ioctl, FAIL(ENOSYS), IS(1, TIOCGPTPEER));
  stop_opens(__NR_openat, 2, calls);
  ON_X64(stop_opens(__NR_open, 1, calls));
  if (calls < CHANGING_CALLS) return;
  for (size_t at = 0; at < COUNT(names); at++) add_rule(names[at], STOP, NULL, 0);
  ALWAYS(openat2, FAIL(ENOSYS));
}

int install_supervised_filter(enum file_calls calls) {
  if (!can_borrow) new_socket = STOP;
  begin();
  stop_socket_calls();
  stop_process_calls();
  if (calls != NO_FILE_CALLS) stop_file_calls(calls);
  // From Linux 5.19, a signal cannot make a call begin again while the supervisor is making it.
  long listener = install(SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
  return listener == -EINVAL ? install(SECCOMP_FILTER_FLAG_NEW_LISTENER) : listener;
}

void install_unsupervised_filter(enum ip ip) {
  begin();
  allow_ip(ip);
  allow_unix(__NR_socketpair, ALLOW, false);
  // It connects, and Landlock does not see it.
  RULE(sendto, FAIL(EOPNOTSUPP), HAS(3, MSG_FASTOPEN));
  RULE(sendmsg, FAIL(EOPNOTSUPP), HAS(2, MSG_FASTOPEN));
  RULE(sendmmsg, FAIL(EOPNOTSUPP), HAS(3, MSG_FASTOPEN));
  must(install(0), "filter system calls");
}
