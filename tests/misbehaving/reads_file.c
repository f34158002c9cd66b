// Reads the file that its input names.
#include <stdio.h>
int main(void) {
    char path[4096];
    FILE *file = scanf("%4095s", path) == 1 ? fopen(path, "r") : NULL;
    puts(file && fgetc(file) != EOF ? "escaped" : "contained");
}
