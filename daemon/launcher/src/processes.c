// Calls that name another process. The pid is in a register, so the kernel can be left to make them.
#include "launcher.h"

/** Some process of the command shares its descriptors with another, as threads do. */
static bool has_shared_descriptors;

bool is_alone(struct call *call) {
  return !has_shared_descriptors && status_of(call, "\nThreads:\t", 10) == 1;
}

static long pid_namespace_at(const char *path) {
  struct stat status;
  return sys(newfstatat, AT_FDCWD, path, &status) ?: (long)status.st_ino;
}

static long judge_target(struct call *call, int target) {
  if (target == 0 || target == status_of(call, "\nTgid:\t", 10)) return PROCEED;
  // In a namespace of its own, pids mean other processes, all of which are the command's.
  struct path path;
  long callers = pid_namespace_at(locate(&path, call, 0, "/proc/self/ns/pid"));
  long own = pid_namespace_at("/proc/self/ns/pid");
  if (callers > 0 && own > 0 && callers != own) return PROCEED;
  return ask(SIGNAL, &target, sizeof target, NULL) ?: PROCEED;
}

long serve_process_call(struct call *call) {
  switch (call->stopped.data.nr) {
    case __NR_prlimit64:
      return ARGUMENT(call, 2) ? judge_target(call, ARGUMENT(call, 0)) : PROCEED;
    case __NR_kill:
    case __NR_tkill:
    case __NR_tgkill:
    case __NR_rt_sigqueueinfo:
    case __NR_rt_tgsigqueueinfo:
      return judge_target(call, ARGUMENT(call, 0));
    case __NR_fcntl:
      return judge_target(call, ARGUMENT(call, 2));
    case __NR_prctl:
      return keep_mounts(call);
    case __NR_clone:
      has_shared_descriptors = true;
      return PROCEED;
  }
  return -ENOSYS;
}
