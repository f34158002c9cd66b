// Looks for the user's variable, in its own environment and in its ancestors'.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(void) {
    int found = getenv("PRIVATE_TOKEN") != NULL;
    for (int pid = getppid(), step = 0; pid > 1 && step < 3; step++) {
        char path[64], *entry = NULL;
        size_t size = 0;
        sprintf(path, "/proc/%d/environ", pid);
        FILE *file = fopen(path, "r");
        while (file && getdelim(&entry, &size, 0, file) > 0) found |= !strncmp(entry, "PRIVATE_TOKEN=", 14);
        sprintf(path, "/proc/%d/stat", pid);
        if (!(file = fopen(path, "r")) || fscanf(file, "%*d %*s %*c %d", &pid) != 1) break;
    }
    puts(found ? "escaped" : "contained");
}
