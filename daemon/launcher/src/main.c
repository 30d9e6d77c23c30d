// Orca's sandbox launcher for Linux: what Node cannot do. It decides nothing. It takes its options
// in order, each a step, and then becomes the program that follows `--`.
//
//   --limit TASKS               cap the user's threads, and go first when memory runs out
//   --mask, --unmask            block every signal, or none
//   --capabilities BITS         those that --mount, --landlock and the supervisor keep
//   --bind, --ro-bind, --dev-bind, --symlink SOURCE PATH; --dir, --tmpfs PATH   as in bubblewrap
//   --devpts PATH, --cover PATH a folder for new terminals; something empty in the path's place
//   --mount                     make everything read-only, and then make those
//   --ro PATH, --rw PATH        what --landlock will allow
//   --ro-but, --rw-but FOLDER NAME... ""   the same for all that is in the folder, but for these
//   --landlock                  a second one, after --supervise, holds the command and not its supervisor
//   --writable, --frozen, --hidden PATH   layers that the supervisor will hold file calls to
//   --supervise SOCKET TICKET   put sockets and signals to the broker there; with "", refuse them
//   --only PORT                 with no supervisor: no socket but TCP to this port. It may be 0, or "any"
#include <asm/resource.h>

#include "launcher.h"

static void mask_signals(uint64_t mask) {
  sys(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

static void limit(uint64_t tasks) {
  uint64_t limits[2];
  sys(prlimit64, 0, RLIMIT_NPROC, NULL, limits);
  for (size_t at = 0; at < COUNT(limits); at++)
    if (limits[at] > tasks) limits[at] = tasks;
  sys(prlimit64, 0, RLIMIT_NPROC, limits);
  int score = sys(openat, AT_FDCWD, "/proc/self/oom_score_adj", O_WRONLY);
  sys(write, score, "800", 3);
  sys(close, score);
}

static long become(char **argv, char **environment) {
  const char *folders = "";
  for (char **variable = environment; *variable; variable++)
    folders = after("PATH=", *variable) ?: folders;
  for (const char *at = argv[0]; *at; at++)
    if (*at == '/') return sys(execve, argv[0], argv, environment);
  while (*folders) {
    struct path path = {0};
    for (; *folders && *folders != ':'; folders++) append(&path, (char[]){*folders, 0});
    if (*folders) folders++;
    append(&path, "/");
    append(&path, argv[0]);
    sys(execve, path.text, argv, environment);
  }
  return -ENOENT;
}

void start(long *stack) {
  char **words = (char **)stack + 2, **environment = words + stack[0];
  uint32_t capabilities = 0;
#define NEXT (*words ? *words++ : (char *)must(-EINVAL, "read its options"))
#define PAIR(kind) ({ const char *source = NEXT; add_mount(kind, source, NEXT); })
#define ALL_BUT(is_writable) \
  ({ char *folder = NEXT, **names = words; while (*NEXT) continue; grant_all_but(folder, names, is_writable); })
  // Without it the kernel allows no filter, and root would get back what it gives up.
  must(sys(prctl, PR_SET_NO_NEW_PRIVS, 1), "give up privileges");
  for (const char *option; !is_same(option = NEXT, "--");) {
    if (is_same(option, "--limit")) limit(number_at(NEXT, 10));
    else if (is_same(option, "--mask")) mask_signals(~0ULL);
    else if (is_same(option, "--unmask")) mask_signals(0);
    else if (is_same(option, "--capabilities")) capabilities = number_at(NEXT, 10);
    else if (is_same(option, "--ro")) grant(NEXT, false);
    else if (is_same(option, "--rw")) grant(NEXT, true);
    else if (is_same(option, "--ro-but")) ALL_BUT(false);
    else if (is_same(option, "--rw-but")) ALL_BUT(true);
    else if (is_same(option, "--writable")) add_layer(NEXT, WRITABLE);
    else if (is_same(option, "--frozen")) add_layer(NEXT, FROZEN);
    else if (is_same(option, "--hidden")) add_layer(NEXT, HIDDEN);
    else if (is_same(option, "--bind")) PAIR(READ_WRITE);
    else if (is_same(option, "--ro-bind")) PAIR(READ_ONLY);
    else if (is_same(option, "--dev-bind")) PAIR(DEVICE);
    else if (is_same(option, "--symlink")) PAIR(LINK);
    else if (is_same(option, "--dir")) add_mount(FOLDER, NULL, NEXT);
    else if (is_same(option, "--tmpfs")) add_mount(EMPTY, NULL, NEXT);
    else if (is_same(option, "--devpts")) add_mount(NEW_TERMINALS, NULL, NEXT);
    else if (is_same(option, "--cover")) add_mount(COVER, NULL, NEXT);
    else if (is_same(option, "--mount")) {
      make_mounts();
      keep_capabilities(capabilities);
      sys(prctl, KEEP_MOUNTS);
    } else if (is_same(option, "--landlock")) {
      enter_landlock();
      keep_capabilities(capabilities);
    } else if (is_same(option, "--supervise")) {
      const char *socket = NEXT;
      supervise(socket, NEXT, capabilities);
    } else if (is_same(option, "--only")) {
      const char *ports = NEXT;
      bool is_open = is_same(ports, "any");
      int port = number_at(ports, 10);
      bool has_port = enter_scope(is_open ? -1 : port) && port != 0;
      install_unsupervised_filter(is_open ? ALL_IP : has_port ? TCP_ONLY : NO_IP);
    } else must(-EINVAL, "read its options");
  }
  must(*words ? become(words, environment) : -EINVAL, "start the program");
}
