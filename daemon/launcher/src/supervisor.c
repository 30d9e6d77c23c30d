// Three processes. The first waits for the command's exit and ends the same way, for whoever
// started it. Its child, the supervisor, stays the ancestor of all that the command leaves running,
// as Yama demands of one who reads their memory. The grandchild becomes the command.
#include <linux/close_range.h>
#include <linux/poll.h>
#include <linux/sched.h>
#include <linux/wait.h>

#include "launcher.h"

// Newer than the headers that this is built with.
#define SET_LISTENER_FLAGS SECCOMP_IOW(4, uint64_t)
#define WAKE_ON_SAME_CPU 1

#define SHORTEST_SLICE_NS 100000

static void end_as(int status) {
  int signal = status & 0x7f;
  uint64_t only = signal ? 1ULL << (signal - 1) : 0;
  long self = sys(getpid);
  if (signal) sys(kill, self, signal);
  sys(rt_sigprocmask, SIG_UNBLOCK, &only, NULL, sizeof only);
  sys(exit_group, signal ? 128 + signal : status >> 8);
}

static void serve(int listener) {
  static struct call call;
  call = (struct call){.listener = listener};
  if (sys(ioctl, listener, SECCOMP_IOCTL_NOTIF_RECV, &call.stopped) < 0) return;
  // Or the fork of a caller that has ended could take a pipe's other end from this one.
  watch_forks(listener, true);
  // Before, so that a port that was closed is free. After, so that a close will reach the peer.
  release_made_sockets();
  long result = serve_socket_call(&call);
  if (result == -ENOSYS) result = serve_process_call(&call);
  if (result == -ENOSYS) result = serve_file_call(&call);
  release_made_sockets();
  answer(&call, result);
}

static bool is_unused(int listener) {
  struct pollfd event = {listener, POLLIN, 0};
  sys(ppoll, &event, 1, ((long[]){0, 0}));
  return event.revents & POLLHUP;
}

/** Until a call is taken up, a signal can make it fail with EINTR. Older kernels ignore both requests. */
static void be_prompt(int listener) {
  sys(ioctl, listener, SET_LISTENER_FLAGS, WAKE_ON_SAME_CPU);
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice, priority;
    uint64_t slice, deadline, period;
  } scheduling;
  if (sys(sched_getattr, 0, &scheduling, sizeof scheduling) < 0) return;
  scheduling.slice = SHORTEST_SLICE_NS;
  sys(sched_setattr, 0, &scheduling);
}

static void serve_until_all_have_ended(int listener, int command, int waiter) {
  uint64_t child_ended = 1ULL << (SIGCHLD - 1);
  int deaths = must(sys(signalfd4, -1, &child_ended, sizeof child_ended, O_NONBLOCK), "wait");
  // Whoever reads the command's output waits until nobody has it open.
  int null = sys(openat, AT_FDCWD, "/dev/null", O_RDWR);
  for (int fd = 0; fd <= 2; fd++) sys(dup3, null, fd);
  sys(chdir, "/");
  sys(umask, 0);
  be_prompt(listener);
  for (bool has_ended = false;;) {
    struct pollfd events[] = {{listener, POLLIN, 0}, {deaths, POLLIN, 0}};
    long soon[] = {0, LOOK_AGAIN_NS};
    bool must_look = release_made_sockets() | watch_forks(listener, false);
    sys(ppoll, events, COUNT(events), must_look ? soon : NULL);
    if (events[0].revents & POLLIN) serve(listener);
    if (!events[1].revents && !(events[0].revents & POLLHUP)) continue;
    sys(read, deaths, (char[128]){0}, 128);
    int status, pid, options = events[0].revents & POLLHUP && !has_ended ? 0 : WNOHANG;
    for (; (pid = sys(wait4, -1, &status, options | __WALL)) > 0; options = WNOHANG) {
      forget_fork(pid);
      if (pid != command) continue;
      // With nothing left, this process goes first, so that nobody takes it for a leftover.
      if (is_unused(listener)) {
        abandon_mounts();
        end_as(status);
      }
      sys(write, waiter, &status, sizeof status);
      has_ended = true;
    }
    if (has_ended && is_unused(listener)) sys(exit_group, 0);
  }
}

static void wait_for(int supervisor, int line) {
  int status;
  if (sys(read, line, &status, sizeof status) != sizeof status) sys(wait4, supervisor, &status);
  end_as(status);
}

static void make_line(int ends[2]) {
  must(sys(socketpair, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket");
}

/** It begins with the supervisor's own table of descriptors, which is how that gets the listener. */
static void prepare_command(int line[2]) {
  sys(prctl, PR_SET_DUMPABLE, 1);
  int listener = install_supervised_filter(file_calls_needed());
  int result = sys(close_range, line[0], line[0], CLOSE_RANGE_UNSHARE) ?: listener;
  sys(write, line[1], &result, sizeof result);
  // The supervisor has said why it failed, if it has. The listener is closed at the exec.
  if (result < 0 || sys(read, line[1], &result, 1) != 1) sys(exit_group, 1);
}

void supervise(const char *broker_socket, const char *ticket, uint32_t capabilities) {
  // No filter holds the first two, so the command must not be able to trace them.
  must(sys(prctl, PR_SET_DUMPABLE, 0), "guard its supervisor");
  int waiter[2], line[2], listener;
  make_line(waiter);
  int supervisor = must(fork_process(), "start a process");
  sys(close, waiter[supervisor != 0]);
  if (supervisor) wait_for(supervisor, waiter[0]);

  must(sys(prctl, PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
  static struct call trial;
  trial.stopped.pid = sys(getpid);
  can_borrow = sys(close, borrow(&trial, waiter[1])) == 0;
  make_line(line);
  int command = must(sys(clone, CLONE_FILES | SIGCHLD), "start a process");
  if (!command) return prepare_command(line);

  // While the kernel compiles the filter. What these open may reach the command's table, until its exec.
  if (file_calls_needed() != NO_FILE_CALLS) prepare_terminals();
  if (*broker_socket) greet_broker(broker_socket, ticket);
  sys(read, line[0], &listener, sizeof listener);
  must(listener, "listen to system calls");
  trial.stopped.pid = command;
  must(read_bytes(&trial, (long)&command, &(int){0}, sizeof command), "read a command's memory");
  keep_capabilities(capabilities);
  sys(write, line[0], "", 1);
  serve_until_all_have_ended(listener, command, waiter[1]);
}
