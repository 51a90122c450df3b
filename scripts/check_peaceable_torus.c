/* A second method for peaceable queens on a torus (OEIS A279405), which shares nothing with boardsat.
 *
 *     cc -O3 -march=native -o check scripts/check_peaceable_torus.c && ./check 13
 *
 * Every line goes to white or to black, and an army takes the cells that have four lines of its own.
 * Ranks and files are tried up to shifts and transposing, diagonals in full, and antidiagonals by a knapsack. */
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 16 };

/* For each antidiagonal: the cells that an army would get from it. */
typedef signed char Cells __attribute__((vector_size(MOST)));

static int side, best;

static int is_least_shift(int lines) {
    for (int shift = 1; shift < side; shift++)
        if (((lines << shift | lines >> (side - shift)) & ((1 << side) - 1)) < lines) return 0;
    return 1;
}

static void share_antidiagonals(Cells white, Cells black, int whites) {
    int both = 0, blacks_beside[MOST * MOST + 1];
    for (int line = 0; line < MOST; line++) both += white[line] > black[line] ? white[line] : black[line];
    if (both / 2 <= best) return;
    for (int count = 0; count <= whites; count++) blacks_beside[count] = count == 0 ? 0 : -MOST * MOST;
    for (int line = 0; line < side; line++)
        for (int count = whites; count >= 0; count--) {
            int if_black = blacks_beside[count] + black[line];
            int if_white = count >= white[line] ? blacks_beside[count - white[line]] : if_black;
            blacks_beside[count] = if_white > if_black ? if_white : if_black;
        }
    for (int count = best + 1; count <= whites; count++)
        if (blacks_beside[count] >= count) best = count;
        else if (blacks_beside[count] > best) best = blacks_beside[count];
}

/* The bits are white's ranks and files. */
static void share_diagonals(int ranks, int files) {
    Cells on[2][MOST] = {0}, white = {0}, black = {0};
    int sizes[2][MOST] = {0}, whites = 0, blacks = 0, diagonals = 0;
    for (int row = 0; row < side; row++)
        for (int col = 0; col < side; col++) {
            int is_white = ranks >> row & 1, diagonal = (row + col) % side, across = (row - col + side) % side;
            if (is_white != (files >> col & 1)) continue;
            on[is_white][diagonal][across]++;
            sizes[is_white][diagonal]++;
            black[across] += !is_white;
            blacks += !is_white;
        }
    /* In the order of a Gray code, one diagonal changes sides at each step. */
    for (int step = 1; step < 1 << side; step++) {
        int line = __builtin_ctz(step);
        diagonals ^= 1 << line;
        int sign = diagonals >> line & 1 ? 1 : -1;
        white += sign > 0 ? on[1][line] : -on[1][line];
        black -= sign > 0 ? on[0][line] : -on[0][line];
        whites += sign * sizes[1][line];
        blacks -= sign * sizes[0][line];
        if (whites > best && blacks > best) share_antidiagonals(white, black, whites);
    }
}

int main(int count, char **arguments) {
    side = count == 2 ? atoi(arguments[1]) : 0;
    if (side < 1 || side > MOST) {
        fprintf(stderr, "give a side from 1 to %d\n", MOST);
        return 2;
    }
    for (int ranks = 0; ranks < 1 << side; ranks++)
        if (is_least_shift(ranks))
            for (int files = 0; files <= ranks; files++)
                if (is_least_shift(files)) share_diagonals(ranks, files);
    printf("%d\n", best);
    return 0;
}
