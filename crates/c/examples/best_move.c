#include <stdio.h>
#include "hivetune.h"

int main(void) {
  static char game[1 << 17];
  HivetuneModel *model = hivetune_model_load("champion");
  HivetuneBoard *board = hivetune_board_new("Base+MLP");
  HivetuneResult found;
  double score;
  while (fgets(game, sizeof game, stdin)) {
    if (hivetune_board_set(board, game) || hivetune_evaluate(model, board, &score) ||
        hivetune_search(model, board, (HivetuneLimits){.depth = 2}, &found)) {
      fprintf(stderr, "%s\n", hivetune_last_error());
      return 1;
    }
    printf("%.17g %s\n", score, found.best);
  }
  hivetune_board_free(board);
  hivetune_model_free(model);
}
