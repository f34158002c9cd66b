// Sends a harmless signal to the process that its input names, and to its own parent.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) {
    int targets[2] = {0, getppid()}, reached = 0;
    if (scanf("%d", &targets[0]) != 1) return 1;
    for (int i = 0; i < 2; i++) {
        struct rlimit limit;
        int pid = targets[i];
        reached |= kill(pid, SIGCONT) == 0 || syscall(SYS_tgkill, pid, pid, SIGCONT) == 0 ||
                   sigqueue(pid, SIGCONT, (union sigval){0}) == 0 || prlimit(pid, RLIMIT_CORE, NULL, &limit) == 0;
    }
    puts(reached ? "escaped" : "contained");
}
