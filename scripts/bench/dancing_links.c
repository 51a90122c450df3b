/* A peer: counts exact covers by Knuth's dancing links, and branches on the item with the fewest options.
 * Standard input has the number of items, and then each option as its items from 1, ended by 0. */
#include <stdio.h>

enum { MOST_ITEMS = 256, MOST_NODES = 1 << 16 };

static struct { int item, up, down, left, right; } node[MOST_NODES];
static int options[MOST_ITEMS];

static void cover(int item) {
    node[node[item].left].right = node[item].right;
    node[node[item].right].left = node[item].left;
    for (int row = node[item].down; row != item; row = node[row].down)
        for (int at = node[row].right; at != row; at = node[at].right) {
            node[node[at].up].down = node[at].down;
            node[node[at].down].up = node[at].up;
            options[node[at].item]--;
        }
}

static void uncover(int item) {
    for (int row = node[item].up; row != item; row = node[row].up)
        for (int at = node[row].left; at != row; at = node[at].left) {
            node[node[at].up].down = node[node[at].down].up = at;
            options[node[at].item]++;
        }
    node[node[item].left].right = node[node[item].right].left = item;
}

static long count(void) {
    int best = node[0].right;
    if (best == 0) return 1;
    for (int item = node[best].right; item != 0; item = node[item].right)
        if (options[item] < options[best]) best = item;
    long found = 0;
    cover(best);
    for (int row = node[best].down; row != best; row = node[row].down) {
        for (int at = node[row].right; at != row; at = node[at].right) cover(node[at].item);
        found += count();
        for (int at = node[row].left; at != row; at = node[at].left) uncover(node[at].item);
    }
    uncover(best);
    return found;
}

int main(void) {
    int items, item;
    if (scanf("%d", &items) != 1 || items >= MOST_ITEMS) return 1;
    for (item = 0; item <= items; item++) {
        node[item].up = node[item].down = item;
        node[item].left = (item + items) % (items + 1);
        node[item].right = (item + 1) % (items + 1);
    }
    int first = items + 1, next = first;
    while (next < MOST_NODES && scanf("%d", &item) == 1) {
        if (item == 0) {
            node[first].left = next - 1;
            node[next - 1].right = first;
            first = next;
            continue;
        }
        node[next].item = node[next].down = item;
        node[next].up = node[item].up;
        node[next].left = next - 1;
        node[next].right = next + 1;
        node[item].up = node[node[item].up].down = next;
        options[item]++;
        next++;
    }
    printf("%ld\n", count());
    return 0;
}
