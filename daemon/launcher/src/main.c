// Orca's sandbox launcher for Linux: what Node cannot do. It decides nothing. It takes its options
// in order, each a step, and then becomes the program that follows `--`.
//
//   --mask, --unmask            block every signal, or none
//   --capabilities BITS         those that --landlock and the supervisor keep
//   --ro PATH, --rw PATH        what --landlock will allow
//   --landlock
//   --writable, --frozen, --hidden PATH   layers that the supervisor will hold file calls to
//   --supervise SOCKET TICKET   put sockets and signals to the broker there; with "", refuse them
//   --offline PORT              with no supervisor: no socket, but TCP to this port if it is not 0
#include "launcher.h"

static void mask_signals(uint64_t mask) {
  sys(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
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
  // Without it the kernel allows no filter, and root would get back what it gives up.
  must(sys(prctl, PR_SET_NO_NEW_PRIVS, 1), "give up privileges");
  for (const char *option; !is_same(option = NEXT, "--");) {
    if (is_same(option, "--mask")) mask_signals(~0ULL);
    else if (is_same(option, "--unmask")) mask_signals(0);
    else if (is_same(option, "--capabilities")) capabilities = number_at(NEXT, 10);
    else if (is_same(option, "--ro")) grant(NEXT, false);
    else if (is_same(option, "--rw")) grant(NEXT, true);
    else if (is_same(option, "--writable")) add_layer(NEXT, WRITABLE);
    else if (is_same(option, "--frozen")) add_layer(NEXT, FROZEN);
    else if (is_same(option, "--hidden")) add_layer(NEXT, HIDDEN);
    else if (is_same(option, "--landlock")) {
      enter_landlock();
      keep_capabilities(capabilities);
    } else if (is_same(option, "--supervise")) {
      const char *socket = NEXT;
      supervise(socket, NEXT, capabilities);
    } else if (is_same(option, "--offline")) {
      int port = number_at(NEXT, 10);
      install_offline_filter(limit_to_port(port) && port != 0);
    } else must(-EINVAL, "read its options");
  }
  must(*words ? become(words, environment) : -EINVAL, "start the program");
}
