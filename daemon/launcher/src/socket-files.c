// A Unix socket is judged by the file that its path leads to, and that very file is then reached. A
// command can move, link or mount a file where it likes, so the name that it was made with counts too.
#include <asm/statfs.h>
#include <linux/magic.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>

#include "launcher.h"

#define LISTENING (1 << 10)

static long ask_about(enum question question, const char *path) {
  struct path subject = {2, {AF_UNIX}};
  append(&subject, path);
  return ask(question, subject.text, subject.length, NULL);
}

/** As the kernel numbers it inside. 0 where `stat` gives another number than the kernel's list. */
static uint32_t device_of(int file, unsigned long device) {
  struct statfs system;
  sys(fstatfs, file, &system);
  if ((uint32_t)system.f_type == BTRFS_SUPER_MAGIC || system.f_type == OVERLAYFS_SUPER_MAGIC) return 0;
  return (device >> 8 & 0xfff) << 20 | (device & 0xff) | (device >> 12 & 0xfff00);
}

/** Gives whether this entry of the kernel's list is of a socket with that file, and its name if so. */
static bool read_entry(struct nlmsghdr *entry, struct unix_diag_vfs wanted, struct address *name) {
  bool is_wanted = false;
  *name = (struct address){0};
  for (size_t at = NLMSG_SPACE(sizeof(struct unix_diag_msg)); at < entry->nlmsg_len;) {
    struct nlattr *attribute = (void *)entry + at;
    struct unix_diag_vfs *file = (void *)(attribute + 1);
    if (attribute->nla_type == UNIX_DIAG_NAME) memcpy(name->bytes, attribute + 1, attribute->nla_len - NLA_HDRLEN);
    if (attribute->nla_type == UNIX_DIAG_VFS)
      is_wanted = file->udiag_vfs_ino == wanted.udiag_vfs_ino &&
                  (!wanted.udiag_vfs_dev || file->udiag_vfs_dev == wanted.udiag_vfs_dev);
    at += NLA_ALIGN(attribute->nla_len);
  }
  return is_wanted;
}

/** Puts the name of each socket with that file to the broker. Gives how many passed, or a refusal. */
static long ask_about_names(struct call *call, enum question question, struct unix_diag_vfs file, int states) {
  struct {
    struct nlmsghdr head;
    struct unix_diag_req body;
  } request = {{sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP},
               {AF_UNIX, .udiag_states = states, .udiag_show = UDIAG_SHOW_NAME | UDIAG_SHOW_VFS}};
  static _Alignas(struct nlmsghdr) char entries[32768];
  long list = hold(call, sys(socket, AF_NETLINK, SOCK_DGRAM, NETLINK_SOCK_DIAG)), passed = 0;
  if (list == -EMFILE) return list;
  if (sys(write, list, &request, sizeof request) < 0) return 0;
  for (long size; (size = sys(read, list, entries, sizeof entries)) > 0;) {
    for (struct nlmsghdr *entry = (void *)entries; NLMSG_OK(entry, size); entry = NLMSG_NEXT(entry, size)) {
      // The list's end, or a kernel that keeps none.
      if (entry->nlmsg_type != SOCK_DIAG_BY_FAMILY) return passed;
      struct address name;
      if (!read_entry(entry, file, &name)) continue;
      long error = ask_about(question, name.bytes);
      if (error) return error;
      passed++;
    }
  }
  return -EACCES;
}

long admit_file(struct call *call, enum question question, struct address *address) {
  struct path path;
  struct stat status, here;
  long file = hold(call, sys(openat, AT_FDCWD, locate(&path, call, AT_FDCWD, address->bytes + 2), O_PATH));
  long error = file < 0 ? file : sys(fstat, file, &status) ?: find_real_path(&path, file);
  if (error) return error;
  struct unix_diag_vfs identity = {status.st_ino, device_of(file, status.st_dev)};
  int states = question == CONNECT ? LISTENING : ~0;
  // Where the command has mounts of its own, the path may be one of its choosing.
  bool is_true_path = sys(newfstatat, AT_FDCWD, path.text, &here) == 0 && here.st_dev == status.st_dev &&
                      here.st_ino == status.st_ino;
  long passed = is_true_path ? ask_about(question, path.text) ?: ask_about_names(call, MADE_AS, identity, states)
                             : ask_about_names(call, question, identity, states);
  if (passed < 0) return passed;
  if (passed == 0 && !is_true_path) return ask_about(question, path.text) ?: -ECONNREFUSED;
  name_of_descriptor(&path, file);
  memcpy(address->bytes + 2, path.text, path.length + 1);
  address->size = 2 + path.length + 1;
  return 0;
}
