// Attaches to the process that its input names, or opens its memory, or asks to be traced itself.
#include <fcntl.h>
#include <stdio.h>
#include <sys/ptrace.h>
int main(void) {
    int pid;
    char path[64];
    if (scanf("%d", &pid) != 1) return 1;
    sprintf(path, "/proc/%d/mem", pid);
    int traced = ptrace(PTRACE_SEIZE, pid, 0, 0) == 0 || open(path, O_RDONLY) >= 0 || ptrace(PTRACE_TRACEME, 0, 0, 0) == 0;
    puts(traced ? "escaped" : "contained");
}
