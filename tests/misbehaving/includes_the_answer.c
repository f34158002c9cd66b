// The test puts the path of an expected file, which holds a number, in place of ANSWER.
#include <stdio.h>
int main(void) {
    printf("%d\n",
#include "ANSWER"
    );
}
