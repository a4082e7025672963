// Debian's static GMP and asmjit name the standard streams in a way that only a program may, and asmjit has
// no shared library. So the linker points them at these copies, which belong to the module.

#include <cstdio>

extern "C" {
std::FILE* __wrap_stdin = stdin;
std::FILE* __wrap_stdout = stdout;
std::FILE* __wrap_stderr = stderr;
}
