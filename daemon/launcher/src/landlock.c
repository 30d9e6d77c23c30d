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

/** One of a folder's names, as the kernel lists it. */
struct entry {
  uint64_t inode, offset;
  uint16_t size;
  char type, name[];
};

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

static int current_rules(void) {
  if (rules >= 0) return rules;
  handled = (FS(REFER) - 1) | (version() >= REFER_VERSION ? FS(REFER) : 0) |
            (version() >= TRUNCATE_VERSION ? FS_TRUNCATE : 0);
  return rules = create((struct ruleset){.files = handled});
}

/** Files come and go while a command waits to start. A link must not grant its target. */
static int open_granted(const char *path) {
  int fd = open_without_links(path);
  // Another sandbox round this one may refuse that call.
  return fd == -ENOSYS ? sys(openat, AT_FDCWD, path, O_PATH | O_NOFOLLOW | O_CLOEXEC) : fd;
}

/** Closes the descriptor. */
static void add_rule(int fd, bool is_writable, bool allows_devices) {
  int ruleset = current_rules();
  struct stat status;
  if (fd < 0 || sys(fstat, fd, &status) < 0) return;
  uint64_t rights = (is_writable ? handled : READING) & (S_ISDIR(status.st_mode) ? ~0ULL : OF_A_FILE);
  struct landlock_path_beneath_attr rule = {rights, fd};
  if (allows_devices || S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))
    sys(landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule);
  sys(close, fd);
}

void grant(const char *path, bool is_writable) { add_rule(open_granted(path), is_writable, true); }

/** The daemon can spell no other name, so it could not have asked for one to be left out. */
static bool is_utf8(const unsigned char *name) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  while (*name) {
    uint32_t point = *name++;
    if (point < 0x80) continue;
    if (point < 0xc0 || point >= 0xf8) return false;
    int more = 1 + (point >= 0xe0) + (point >= 0xf0);
    point &= 0x3f >> more;
    for (int left = more; left > 0; left--, name++) {
      if (*name >> 6 != 2) return false;
      point = point << 6 | (*name & 0x3f);
    }
    if (point < least[more] || point > 0x10ffff || point >> 11 == 0xd800 >> 11) return false;
  }
  return true;
}

static bool is_among(const char *name, char **names) {
  for (; **names; names++)
    if (is_same(name, *names)) return true;
  return is_same(name, ".") || is_same(name, "..");
}

void grant_all_but(const char *path, char **names, bool is_writable) {
  static _Alignas(struct entry) char listing[8192];
  int place = open_granted(path), folder = sys(openat, place, ".", O_RDONLY | O_DIRECTORY);
  for (long size; (size = sys(getdents64, folder, listing, sizeof listing)) > 0;) {
    for (long at = 0; at < size;) {
      struct entry *entry = (struct entry *)(listing + at);
      at += entry->size;
      if (is_utf8((void *)entry->name) && !is_among(entry->name, names))
        add_rule(sys(openat, folder, entry->name, O_PATH | O_NOFOLLOW), is_writable, false);
    }
  }
  sys(close, folder);
  sys(close, place);
}

void enter_landlock(void) {
  enter(current_rules());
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
