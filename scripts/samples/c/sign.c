#include <stdio.h>
#include <stdlib.h>

static const char *sign(int number) {
    if (number < 0)
        return "negative";
    if (number > 0)
        return "positive";
    return "zero";
}

int main(int count, char **words) {
    if (count > 4)
        abort();
    for (int at = 1; at < count; at++)
        puts(sign(atoi(words[at])));
    return 0;
}
