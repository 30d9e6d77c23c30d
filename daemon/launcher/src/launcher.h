// What the launcher's files share.
#pragma once
#include <linux/ioctl.h>
#include <linux/seccomp.h>

#include "system.h"

// landlock.c

/** Lets a path be read, or changed too, once `enter_landlock` has been called. */
void grant(const char *path, bool is_writable);
/** Grants each file and folder in `path` but for `names`, which end with an empty one. */
void grant_all_but(const char *path, char **names, bool is_writable);
void enter_landlock(void);
/** Keeps signals within the command, and TCP to a port unless it is -1. Gives whether the port holds. */
bool enter_scope(int port);
/** Gives up all capabilities but these. */
void keep_capabilities(uint32_t kept);

// mounts.c

/** The first four show a source at the path. */
enum mount_kind { READ_WRITE, READ_ONLY, TERMINAL, DEVICE, LINK, FOLDER, COVER, EMPTY, NEW_TERMINALS };
void add_mount(enum mount_kind kind, const char *source, char *path);
/** Makes all that is mounted read-only, and then makes the added mounts in order. */
void make_mounts(void);

// teardown.c

/** An option of `prctl` that the kernel does not know. With it, a caller has `keep_mounts` run. */
#define KEEP_MOUNTS 0x4f726361
struct call;
long keep_mounts(struct call *call);
/** Leaves what was kept for the kernel to free in its own time. */
void abandon_mounts(void);

// terminals.c

/** These two give a pseudo-terminal's number, or minus an errno. The first is that of stdout. */
long first_terminal(void);
long terminal_number(unsigned long device);
const char *name_of_terminal(struct path *path, int number);
/** Grants the command those that the next `enter_landlock` is to leave it. */
void prepare_terminals(void);
/** Gives the master of one that is the command's from now on. */
long new_terminal(int flags);
/** Of the command's own, it can open a GRANTED one by itself. The MAKER is /dev/ptmx. */
enum terminal_kind { NO_TERMINAL, MAKER, GRANTED, LENT, ANOTHERS };
enum terminal_kind terminal_kind_of(int file);

// filter.c

/** Which calls on files the supervisor gets. Each level includes those before it. */
enum file_calls { NO_FILE_CALLS, ATTRIBUTE_CALLS, CHANGING_CALLS, ALL_OPENS };
/** Gives the descriptor on which the stopped calls arrive, or minus an errno. */
int install_supervised_filter(enum file_calls calls);
enum ip { NO_IP, TCP_ONLY, ALL_IP };
void install_unsupervised_filter(enum ip ip);

// supervisor.c

/** Returns only in the process that is to become the command. */
void supervise(const char *broker_socket, const char *ticket, uint32_t capabilities);

// broker.c

#define MAX_ADDRESS_BYTES 128
enum question { HELLO = 1, CONNECT, AIM, SEND, BIND, LISTEN, SIGNAL, MADE_AS };
struct address {
  uint32_t size;
  union {
    uint16_t family;
    /** With room for a NUL after the longest. */
    char bytes[MAX_ADDRESS_BYTES + 1];
  };
};
void greet_broker(const char *socket, const char *ticket);
/** Gives 0 or minus an errno. The broker may put another address in `replaced`. */
long ask(enum question question, const void *subject, size_t size, struct address *replaced);

// call.c

/** A system call that a thread of the command has been stopped in. */
struct call {
  int listener;
  struct seccomp_notif stopped;
  /** Descriptors to close once it has its answer. */
  int held[256];
  size_t held_count;
};
#define ARGUMENT(call, index) ((long)(call)->stopped.data.args[index])

/** Answers that are no result: the kernel is to make the call after all, or a fork will answer. */
#define PROCEED (-10000L)
#define DEFERRED (-10001L)

void answer(struct call *call, long result);
long hold(struct call *call, long fd);
/** Copies from the caller's memory. Gives 0 or minus an errno. */
long read_bytes(struct call *call, long address, void *to, size_t size);
long write_bytes(struct call *call, long address, const void *from, size_t size);
long read_text(struct call *call, long address, char *to, size_t room);
/** The text of one of the caller's files in /proc, until the next use. Empty if it has gone. */
const char *read_own(struct call *call, const char *name);
/** A number in the caller's /proc status, such as "\nTgid:\t". */
long status_of(struct call *call, const char *field, int base);
/** Whether the system lets `borrow` work. */
extern bool can_borrow;
/** A held copy of one of the caller's descriptors. */
long borrow(struct call *call, int fd);
/** Gives the caller a copy of a descriptor, and gives its number there. */
long lend(struct call *call, int fd, bool closes_on_exec);
/** Makes `path` lead this process to where `name` would lead the caller from `folder`. */
const char *locate(struct path *path, struct call *call, int folder, const char *name);

// deferred.c

/** No event tells that a caller has a signal waiting, or that the command has closed a socket. */
#define LOOK_AGAIN_NS 20000000

extern bool is_fork;
/** For work that may block. Gives 0 in a fork that is to do it, and the answer in the supervisor. */
long defer(struct call *call);
void forget_fork(int pid);
bool has_signal(struct call *call);
/** Ends or interrupts those whose callers have ended or have a signal. Gives whether any are left. */
bool watch_forks(int listener, bool is_urgent);

// socket-files.c

/** For a Unix address that is a path. Gives 0 or minus an errno, and makes it name the judged file. */
long admit_file(struct call *call, enum question question, struct address *address);

// sockets.c, files.c and processes.c give -ENOSYS for a call that is not theirs.

long serve_socket_call(struct call *call);
long serve_file_call(struct call *call);
long serve_process_call(struct call *call);

long socket_option(int socket, int option);

enum access { UNNAMED, WRITABLE, FROZEN, HIDDEN };
/** Each layer overrides those before it, for all that is under its path. */
void add_layer(const char *path, enum access access);
enum file_calls file_calls_needed(void);
/** Whether the caller's descriptors stay as they are while it is stopped. */
bool is_alone(struct call *call);

// made-sockets.c, which stands in for `borrow`

long make_socket_for(struct call *call);
/** Gives -EISCONN for one that has been released. */
long find_made_socket(struct call *call, int fd);
bool is_stream_of_caller(struct call *call, int fd);
/** Closes the copies of those that are connected, listening or closed. Gives whether any are left. */
bool release_made_sockets(void);
