// Writes 400 MiB in files of 1 MiB; with the input "deleted", in files that have no name.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
static char block[1 << 20];
int main(void) {
    int deleted = getchar() == 'd';
    for (int i = 0; i < 400; i++) {
        char name[16];
        sprintf(name, "%d", i);
        int file = creat(name, 0600);
        if (deleted) unlink(name);
        if (write(file, block, sizeof block) != sizeof block) break;
        usleep(2000);
    }
    sleep(1);
}
