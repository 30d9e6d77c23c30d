// The limits that the kernel keeps by itself: Landlock's rules, and capabilities.
#include <linux/capability.h>
#include <linux/landlock.h>

#include "launcher.h"

// Newer than the headers that this is built with.
#define FS_TRUNCATE (1ULL << 14)
#define NET_CONNECT_TCP (1ULL << 1)
#define SCOPE_SIGNAL (1ULL << 1)
#define RULE_NET_PORT 2
struct ruleset {
  uint64_t files, network, scopes;
};
enum { REFER_VERSION = 2, TRUNCATE_VERSION = 3, NETWORK_VERSION = 4, SCOPE_VERSION = 6 };

#define FS(name) LANDLOCK_ACCESS_FS_##name
#define READING (FS(EXECUTE) | FS(READ_FILE) | FS(READ_DIR))
#define OF_A_FILE (FS(EXECUTE) | FS(READ_FILE) | FS(WRITE_FILE) | FS_TRUNCATE)

static int rules = -1;
static uint64_t handled;

static long version(void) {
  return sys(landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static int create(struct ruleset ruleset) {
  return must(sys(landlock_create_ruleset, &ruleset, sizeof ruleset), "use Landlock");
}

static void enter(int ruleset) {
  must(sys(landlock_restrict_self, ruleset), "use Landlock");
  sys(close, ruleset);
}

void grant(const char *path, bool is_writable) {
  if (rules < 0) {
    handled = (FS(REFER) - 1) | (version() >= REFER_VERSION ? FS(REFER) : 0) |
              (version() >= TRUNCATE_VERSION ? FS_TRUNCATE : 0);
    rules = create((struct ruleset){.files = handled});
  }
  // Files come and go while a command waits to start. A link must not grant its target.
  int fd = open_without_links(path);
  // Another sandbox round this one may refuse that call.
  if (fd == -ENOSYS) fd = sys(openat, AT_FDCWD, path, O_PATH | O_NOFOLLOW);
  struct stat status;
  if (fd < 0 || sys(fstat, fd, &status) < 0) return;
  uint64_t rights = (is_writable ? handled : READING) & (S_ISDIR(status.st_mode) ? ~0ULL : OF_A_FILE);
  struct landlock_path_beneath_attr rule = {rights, fd};
  sys(landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule);
  sys(close, fd);
}

void enter_landlock(void) {
  enter(rules);
  rules = -1;
}

bool enter_scope(int port) {
  bool has_port = port >= 0 && version() >= NETWORK_VERSION, has_scope = version() >= SCOPE_VERSION;
  if (!has_port && !has_scope) return false;
  int ruleset = create((struct ruleset){0, has_port ? NET_CONNECT_TCP : 0, has_scope ? SCOPE_SIGNAL : 0});
  uint64_t rule[] = {NET_CONNECT_TCP, port};
  if (has_port) must(sys(landlock_add_rule, ruleset, RULE_NET_PORT, rule), "use Landlock");
  enter(ruleset);
  return has_port;
}

void keep_capabilities(uint32_t kept) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct sets[2];
  must(sys(capget, &header, sets), "give up capabilities");
  kept &= sets[0].permitted;
  must(sys(capset, &header, ((struct __user_cap_data_struct[2]){{kept, kept, 0}})), "give up capabilities");
}
