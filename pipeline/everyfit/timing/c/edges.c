/* The yardstick for edge matching: a plain row-by-row search over candidate tables, counting only.
 * It reads a framed board of at most 64 tiles whose colours are 0 (the border) to 15.
 *
 *   cc -O3 -march=native edges.c -o edges
 *   ./edges 6 6 < tiles.txt    one tile a line: its north, east, south and west colours
 *
 * The last line is the CPU seconds on one core.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct { uint64_t tile; int east, south; } Candidate;
static Candidate *candidates[64][256]; /* by cell, then by north * 16 + west; a zero tile ends a list */
static int length[64][256], north[128], rows, cols;

static uint64_t count(int cell, uint64_t used, int west) {
  if (cell == rows * cols) return 1;
  uint64_t total = 0;
  for (Candidate *c = candidates[cell][north[cell] * 16 + west]; c && c->tile; c++) {
    if (used & c->tile) continue;
    north[cell + cols] = c->south;
    total += count(cell + 1, used | c->tile, c->east);
  }
  return total;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  rows = atoi(argv[1]), cols = atoi(argv[2]);
  for (int tile = 0, e[4]; scanf("%d %d %d %d", e, e + 1, e + 2, e + 3) == 4; tile++)
    for (int turn = 0; turn < 4; turn++)
      for (int cell = 0; cell < rows * cols; cell++) {
        int n = e[turn], east = e[(turn + 1) % 4], s = e[(turn + 2) % 4], w = e[(turn + 3) % 4];
        int row = cell / cols, col = cell % cols, key = n * 16 + w;
        if (!n != !row || !w != !col || !s != (row == rows - 1) || !east != (col == cols - 1)) continue;
        int at = length[cell][key]++;
        Candidate *list = candidates[cell][key] = realloc(candidates[cell][key], (at + 2) * sizeof(Candidate));
        list[at] = (Candidate){1ull << tile, east, s};
        list[at + 1].tile = 0;
      }

  clock_t start = clock();
  printf("%llu solutions\n", (unsigned long long)count(0, 0, 0));
  printf("%.3f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
}
