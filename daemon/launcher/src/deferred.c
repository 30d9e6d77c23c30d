// A call that may block is made by a fork. No signal can wake its caller meanwhile, so the supervisor
// looks for one, and interrupts the fork as the kernel would have interrupted the caller.
#include <linux/time.h>
#include <linux/wait.h>

#include "launcher.h"

/** In a process with threads, a signal that has stayed this long is one that no other will take. */
#define LOOKS_TO_BE_SURE 5

static struct deferred {
  int fork, caller, looks;
  uint64_t id;
} deferred[1024];
static size_t count;

bool is_fork;

static void wake(int signal) { (void)signal; }

long defer(struct call *call) {
  long pid = fork_process();
  if (pid > 0 && count < COUNT(deferred))
    deferred[count++] = (struct deferred){pid, call->stopped.pid, 0, call->stopped.id};
  if (pid != 0) return pid < 0 ? pid : DEFERRED;
  is_fork = true;
  catch_signal(SIGUSR1, wake);
  return sys(prctl, PR_SET_PDEATHSIG, SIGKILL);
}

void forget_fork(int pid) {
  for (size_t at = count; at-- > 0;)
    if (deferred[at].fork == pid) deferred[at] = deferred[--count];
}

bool has_signal(struct call *call) {
  uint64_t pending = status_of(call, "\nSigPnd:\t", 16);
  // A signal for the whole process goes to its first thread, unless that blocks it.
  if (status_of(call, "\nTgid:\t", 10) == call->stopped.pid) pending |= status_of(call, "\nShdPnd:\t", 16);
  return pending & ~status_of(call, "\nSigBlk:\t", 16);
}

static bool is_time_to_look(void) {
  static long last;
  long time[2];
  sys(clock_gettime, CLOCK_MONOTONIC, time);
  long now = time[0] * 1000000000 + time[1];
  return now - last >= LOOK_AGAIN_NS && (last = now);
}

bool watch_forks(int listener, bool is_urgent) {
  static struct call call;
  bool looks = count > 0 && is_time_to_look();
  for (size_t at = count; (looks || is_urgent) && at-- > 0;) {
    struct deferred *each = &deferred[at];
    if (sys(ioctl, listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &each->id) == -ENOENT) {
      // Until it has ended, it still counts as a pipe's reader or writer.
      sys(kill, each->fork, SIGKILL);
      sys(wait4, each->fork, NULL, __WALL);
      *each = deferred[--count];
    } else if (looks) {
      call.stopped.pid = each->caller;
      each->looks = has_signal(&call) ? each->looks + 1 : 0;
      if (each->looks >= LOOKS_TO_BE_SURE) sys(kill, each->fork, SIGUSR1);
    }
  }
  return count > 0;
}
