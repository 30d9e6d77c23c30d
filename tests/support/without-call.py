"""Runs a program with one system call refused, as a container's profile may: NUMBER PROGRAM..."""
import ctypes, os, struct, sys

REFUSED, EPERM = int(sys.argv[1]), 1
program = [(0x20, 0, 0, 0), (0x15, 0, 1, REFUSED), (0x06, 0, 0, 0x50000 | EPERM), (0x06, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
PR_SET_SECCOMP, FILTER = 22, 2
header = struct.pack("HP", len(program), ctypes.addressof(code))
assert ctypes.CDLL(None).prctl(PR_SET_SECCOMP, ctypes.c_ulong(FILTER), header) == 0
os.execvp(sys.argv[2], sys.argv[2:])
