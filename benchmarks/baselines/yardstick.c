/* A conventional native 15-puzzle solver, to time nsearch against in the same run.
 *
 *   cc -O3 -march=native yardstick.c -o yardstick
 *   yardstick manhattan|663 < boards
 *
 * Reads 16 tiles a line, goal 0 1 ... 15. Prints each optimal length, then on standard
 * error the seconds spent on tables and on search.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const int GROUPS[3][6] = {{1, 4, 5, 8, 9, 12}, {2, 3, 6, 7, 10, 11}, {13, 14, 15}};
static const int SIZES[3] = {6, 6, 3};
static int neighbours[16][5], distance[16][16], group[16], shift[16], mirror[16], board[16];
static uint8_t *table[3];
static int keys[2][3];
static long long generated;

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

/* The cells that the blank reaches from `cell` without moving a pattern tile. */
static unsigned region(unsigned free, int cell) {
    unsigned grown = 1u << cell, last;
    do {
        last = grown;
        grown |= free & (last << 4 | last >> 4 | (last & 0x7777) << 1 | (last & 0xEEEE) >> 1);
    } while (grown != last);
    return grown;
}

static void build(int j) {
    int size = SIZES[j];
    uint32_t goal = 0, taken = 0, *queue = malloc(sizeof *queue << 24);
    uint16_t *seen = calloc(1 << 4 * size, sizeof *seen);
    table[j] = calloc(1 << 4 * size, 1);
    for (int i = 0; i < size; i++) goal |= GROUPS[j][i] << 4 * i, taken |= 1 << GROUPS[j][i];
    seen[goal] = region(~taken & 0xFFFF, 0);
    queue[0] = goal << 4;
    for (int head = 0, tail = 1, depth = 1; head < tail; depth++)
        for (int end = tail; head < end; head++) {
            uint32_t key = queue[head] >> 4, free = 0xFFFF;
            for (int i = 0; i < size; i++) free ^= 1 << (key >> 4 * i & 15);
            unsigned blanks = region(free, queue[head] & 15);
            for (int i = 0; i < size; i++) {
                int from = key >> 4 * i & 15;
                for (int *to = neighbours[from]; *to >= 0; to++) {
                    if (!(blanks >> *to & 1)) continue;
                    uint32_t next = key ^ (from ^ *to) << 4 * i;
                    if (seen[next] >> from & 1) continue;
                    if (!seen[next]) table[j][next] = depth;
                    seen[next] |= region(free ^ 1 << from ^ 1 << *to, from);
                    queue[tail++] = next << 4 | from;
                }
            }
        }
    free(queue), free(seen);
}

static int by_manhattan(int blank, int last, int left, int h) {
    if (!h) return 1;
    for (int *to = neighbours[blank]; *to >= 0; to++) {
        if (*to == last) continue;
        int tile = board[*to], next = h - distance[tile][*to] + distance[tile][blank];
        generated++;
        if (next >= left) continue;
        board[blank] = tile;
        if (by_manhattan(*to, blank, left - 1, next)) return 1;
        board[*to] = tile;
    }
    return 0;
}

static int by_tables(int blank, int last, int left, int h, int mirrored) {
    if (!h) return 1;
    for (int *to = neighbours[blank]; *to >= 0; to++) {
        if (*to == last) continue;
        int tile = board[*to], a = group[tile], old_a = keys[0][a];
        int key_a = old_a ^ (*to ^ blank) << shift[tile];
        int next = h - table[a][old_a] + table[a][key_a];
        generated++;
        if (next >= left) continue;
        int b = group[mirror[tile]], old_b = keys[1][b];
        int key_b = old_b ^ (mirror[*to] ^ mirror[blank]) << shift[mirror[tile]];
        int other = mirrored - table[b][old_b] + table[b][key_b];
        if (other >= left) continue;
        board[blank] = tile, keys[0][a] = key_a, keys[1][b] = key_b;
        if (by_tables(*to, blank, left - 1, next, other)) return 1;
        board[*to] = tile, keys[0][a] = old_a, keys[1][b] = old_b;
    }
    return 0;
}

static int solve(int use_tables) {
    int blank = 0, bound = 0, h[2] = {0, 0};
    memset(keys, 0, sizeof keys);
    for (int cell = 0; cell < 16; cell++) {
        int tile = board[cell];
        if (!tile) { blank = cell; continue; }
        bound += distance[tile][cell];
        keys[0][group[tile]] |= cell << shift[tile];
        keys[1][group[mirror[tile]]] |= mirror[cell] << shift[mirror[tile]];
    }
    if (!use_tables) {
        for (int start = bound; !by_manhattan(blank, -1, bound, start);) bound += 2;
        return bound;
    }
    for (int j = 0; j < 3; j++) h[0] += table[j][keys[0][j]], h[1] += table[j][keys[1][j]];
    for (bound = h[0] > h[1] ? h[0] : h[1]; !by_tables(blank, -1, bound, h[0], h[1]);) bound += 2;
    return bound;
}

int main(int argc, char **argv) {
    int use_tables = argc > 1 && !strcmp(argv[1], "663");
    for (int c = 0; c < 16; c++) {
        int *n = neighbours[c];
        if (c > 3) *n++ = c - 4;
        if (c % 4) *n++ = c - 1;
        if (c % 4 < 3) *n++ = c + 1;
        if (c < 12) *n++ = c + 4;
        *n = -1;
        mirror[c] = c % 4 * 4 + c / 4;
        for (int t = 1; t < 16; t++) distance[t][c] = abs(t / 4 - c / 4) + abs(t % 4 - c % 4);
    }
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < SIZES[j]; i++) group[GROUPS[j][i]] = j, shift[GROUPS[j][i]] = 4 * i;
    double began = now();
    for (int j = 0; use_tables && j < 3; j++) build(j);
    double built = now();
    for (;;) {
        int cell = 0;
        while (cell < 16 && scanf("%d", &board[cell]) == 1) cell++;
        if (cell < 16) break;
        printf("%d\n", solve(use_tables));
    }
    fprintf(stderr, "tables %.4f search %.4f generated %lld\n", built - began, now() - built, generated);
}
