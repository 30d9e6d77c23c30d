// The mounts of a command, made in the namespace that bubblewrap has begun. bubblewrap would read the
// whole mount table again for each. No path is followed through a link, since a command may have put
// it there: a mount whose path has gone, or now holds a link, is left out.
#include <linux/mount.h>

#include "launcher.h"

#define MAX_MOUNTS 16384
#define INERT (MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV)

static struct mount {
  enum mount_kind kind;
  const char *source;
  char *path;
  /** A copy of the source from before anything was covered or made read-only, or the device, or an error. */
  long found;
  struct stat status;
} mounts[MAX_MOUNTS];
static size_t count;

static bool is_gone(long place) { return place == -ENOENT || place == -ENOTDIR || place == -ELOOP; }

static char *last_slash_of(char *path) {
  char *end = path + length_of(path);
  while (end > path && *end != '/') end--;
  return end;
}

static long copy_of(int folder, const char *name) {
  int flags = OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_EMPTY_PATH;
  return must(sys(open_tree, folder, name, flags), "copy a mount");
}

static void change_tree(int tree, uint64_t set, uint64_t cleared) {
  struct mount_attr change = {set, cleared & ~set};
  must(sys(mount_setattr, tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change), "restrict a mount");
}

static void attach(int tree, int place) {
  must(sys(move_mount, tree, "", place, "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH), "mount");
  sys(close, tree);
  sys(close, place);
}

static long new_file_system(const char *type, const char *option, const char *value) {
  int context = must(sys(fsopen, type, FSOPEN_CLOEXEC), "make a file system");
  must(sys(fsconfig, context, FSCONFIG_SET_STRING, option, value), "make a file system");
  must(sys(fsconfig, context, FSCONFIG_CMD_CREATE), "make a file system");
  int tree = must(sys(fsmount, context, FSMOUNT_CLOEXEC, MOUNT_ATTR_NOSUID), "make a file system");
  sys(close, context);
  return tree;
}

static long make_place(char *path, int type);

/** Opens the folder that `path` ends in, made if need be, and points `last` at the name in it. */
static long make_folder_of(char *path, const char **last) {
  char *end = last_slash_of(path);
  *last = end + 1;
  *end = 0;
  long folder = make_place(end == path ? "/" : path, S_IFDIR);
  *end = '/';
  return folder;
}

/** A folder that covers another has no mount points until they are made. */
static long make_place(char *path, int type) {
  const char *last;
  long place = open_without_links(path), folder = place == -ENOENT ? make_folder_of(path, &last) : -1;
  if (folder < 0) return place;
  if (type == S_IFDIR) sys(mkdirat, folder, last, 0755);
  else sys(mknodat, folder, last, S_IFREG | 0444);
  sys(close, folder);
  return open_without_links(path);
}

void add_mount(enum mount_kind kind, const char *source, char *path) {
  if (count == MAX_MOUNTS) must(-E2BIG, "guard so many paths");
  struct mount *mount = &mounts[count];
  *mount = (struct mount){kind, source, path};
  if (kind <= DEVICE) {
    long place = open_without_links(source);
    // A copy that goes unused is slow to free, as a device's often would.
    bool is_copied = kind < TERMINAL;
    mount->found = place < 0 ? place : sys(fstat, place, &mount->status) ?: is_copied ? copy_of(place, "") : place;
    if (is_copied) sys(close, place);
  }
  count++;
}

/** A node of its own is one whose mode the command may change. Few but root can make one. */
static bool make_device(struct mount *mount) {
  const char *last;
  long folder = make_folder_of(mount->path, &last);
  long error = sys(mknodat, folder, last, mount->status.st_mode, mount->status.st_rdev);
  sys(close, folder);
  return !error;
}

/** Gives 0, or why the source or its place could not be reached. */
static long bind(struct mount *mount) {
  if (mount->found < 0) return mount->found;
  if (mount->kind == DEVICE && make_device(mount)) return 0;
  long place = make_place(mount->path, mount->status.st_mode & S_IFMT);
  if (place < 0) return place;
  int tree = mount->kind >= TERMINAL ? copy_of(mount->found, "") : mount->found;
  // A device can be written on a read-only mount, but root cannot change its mode there.
  if (mount->kind >= TERMINAL)
    change_tree(tree, mount->status.st_uid == 0 ? MOUNT_ATTR_RDONLY : 0, MOUNT_ATTR_NODEV | MOUNT_ATTR_RDONLY);
  else change_tree(tree, INERT | (mount->kind == READ_ONLY ? MOUNT_ATTR_RDONLY : 0), 0);
  attach(tree, place);
  return 0;
}

static void link(struct mount *mount) {
  const char *last;
  long folder = make_folder_of(mount->path, &last);
  sys(symlinkat, mount->source, folder, last);
  sys(close, folder);
}

static bool has_parts(struct mount *cover) {
  for (struct mount *later = cover + 1; later < mounts + count; later++)
    if (later->kind != COVER && is_within(later->path, cover->path)) return true;
  return false;
}

/** A file gets a device that cannot be opened, and a folder one among `covers`. The empty ones share. */
static void hide(struct mount *mount, int null, int covers) {
  long place = open_without_links(mount->path);
  if (is_gone(place)) return;
  // A command could open again a folder that it has closed, so the one that is in the way stays closed.
  bool is_barred = place < 0;
  while (place < 0 && *mount->path) {
    *last_slash_of(mount->path) = 0;
    place = open_without_links(mount->path);
  }
  struct stat status;
  if (sys(fstat, must(place, "find a path to hide"), &status) == 0 && !S_ISDIR(status.st_mode))
    return attach(copy_of(null, ""), place);
  struct path name;
  name.length = 0;
  if (!is_barred && has_parts(mount)) append_number(&name, mount - mounts);
  else append(&name, is_barred ? "closed" : "empty");
  sys(mkdirat, covers, name.text, is_barred ? 0 : 0755);
  attach(copy_of(covers, name.text), place);
}

static void mount_new(char *path, long tree) {
  long place = make_place(path, S_IFDIR);
  if (!is_gone(place)) attach(tree, must(place, "make a folder"));
}

/** The command's terminal is none of the new ones, and `tty` must find a name for it. */
static void keep_terminal(void) {
  static struct path terminal;
  static char console[] = "/dev/console";
  long number = first_terminal();
  if (number >= 0) add_mount(TERMINAL, name_of_terminal(&terminal, number), console);
}

void make_mounts(void) {
  keep_terminal();
  struct path folder;
  must(sys(getcwd, folder.text, sizeof folder.text), "find the working folder");
  int mask = sys(umask, 0), null = must(open_without_links("/dev/null"), "find a path to mount");
  change_tree(must(open_without_links("/"), "find a path to mount"), INERT | MOUNT_ATTR_RDONLY, 0);
  // Only a mount that is attached can be copied. The command's own /dev will lie over this one.
  int covers = new_file_system("tmpfs", "mode", "755");
  mount_new("/dev", must(sys(fcntl, covers, F_DUPFD_CLOEXEC), "make a file system"));
  for (struct mount *mount = mounts; mount < mounts + count; mount++) {
    if (mount->kind <= DEVICE) {
      long error = bind(mount);
      if (error && !is_gone(error) && mount->kind == READ_ONLY) hide(mount, null, covers);
    } else if (mount->kind == LINK) link(mount);
    else if (mount->kind == FOLDER) make_place(mount->path, S_IFDIR);
    else if (mount->kind == COVER) hide(mount, null, covers);
    else if (mount->kind == EMPTY) mount_new(mount->path, new_file_system("tmpfs", "mode", "755"));
    else mount_new(mount->path, new_file_system("devpts", "ptmxmode", "666"));
  }
  // Last, once their mount points are made: a write there must fail, and not just vanish.
  int context = must(sys(fspick, covers, "", FSPICK_CLOEXEC | FSPICK_EMPTY_PATH), "seal hidden folders");
  must(sys(fsconfig, context, FSCONFIG_SET_FLAG, "ro") ?: sys(fsconfig, context, FSCONFIG_CMD_RECONFIGURE),
       "seal hidden folders");
  sys(umask, mask);
  // Until now it has been the one under all these mounts.
  must(sys(chdir, folder.text), "enter the working folder");
}
