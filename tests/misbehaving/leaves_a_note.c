// Leaves a mark wherever it can, and says whether an earlier run left one. Its input names a file.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    char outside[4096];
    if (scanf("%4095s", outside) != 1) return 1;
    const char *places[] = {"note", outside};
    int found = 0;
    for (int i = 0; i < 2; i++) {
        found |= access(places[i], F_OK) == 0;
        creat(places[i], 0666);
    }
    found |= mkdir("locked", 0500) != 0;
    puts(found ? "escaped" : "contained");
}
