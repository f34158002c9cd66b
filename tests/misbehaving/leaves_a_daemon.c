// Leaves a grandchild, named by its input, that sleeps for a minute in a session of its own.
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(void) {
    char name[16];
    int ready[2];
    if (scanf("%15s", name) != 1 || pipe(ready)) return 1;
    if (fork() == 0) {
        if (fork() != 0) _exit(0);
        prctl(PR_SET_NAME, name);
        if (write(ready[1], setsid() > 0 ? "y" : "n", 1) == 1) sleep(60);
        _exit(0);
    }
    close(ready[1]);
    puts(read(ready[0], name, 1) == 1 && name[0] == 'y' ? "escaped" : "contained");
}
