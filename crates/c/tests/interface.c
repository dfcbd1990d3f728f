// Calls every function of the header. It compiles as C and as C++.

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "hivetune.h"

#define FAILS(call, cause) assert((call) && strstr(hivetune_last_error(), cause))

static HivetuneLimits limits(uint32_t depth, uint64_t nodes, double seconds) {
  HivetuneLimits result = {depth, nodes, seconds};
  return result;
}

static void moves_are_played_and_undone(void) {
  HivetuneBoard *board = hivetune_board_new("Base");
  assert(strstr(hivetune_board_legal_moves(board), "wS1;"));
  FAILS(hivetune_board_undo(board) == HIVETUNE_ERROR, "no move to undo");
  FAILS(hivetune_board_play(board, "wQ") == HIVETUNE_ERROR, "first turn");
  assert(hivetune_board_play(board, "wS1") == HIVETUNE_OK);
  HivetuneBoard *copy = hivetune_board_copy(board);
  assert(hivetune_board_play(board, "bG1 -wS1") == HIVETUNE_OK);
  FAILS(hivetune_board_set(board, "Base;InProgress;White[1];wX"), "wX");
  assert(!strcmp(hivetune_board_game_string(board), "Base;InProgress;White[2];wS1;bG1 -wS1"));
  assert(hivetune_board_ply(board) == 2 && hivetune_board_ply(copy) == 1);
  assert(hivetune_board_undo(board) == HIVETUNE_OK);
  assert(!strcmp(hivetune_board_game_string(board), hivetune_board_game_string(copy)));
  assert(hivetune_board_set(board, hivetune_board_game_string(board)) == HIVETUNE_OK);
  hivetune_board_free(copy);
  hivetune_board_free(board);
}

static void the_champion_beats_weights_that_like_a_crowded_queen(void) {
  HivetuneModel *players[] = {
      hivetune_model_load("champion"),
      hivetune_model_from_json("{\"weights\": {\"QueenBee.FriendlyNeighborWeight\": 1}}"),
  };
  HivetuneBoard *board = hivetune_board_new("Base+MLP");
  HivetuneResult found;
  double score;
  while (hivetune_board_state(board) == HIVETUNE_STATE_IN_PROGRESS) {
    int ply = hivetune_board_ply(board);
    assert(ply < 200 && !hivetune_search(players[ply % 2], board, limits(2, 0, 0), &found));
    assert(!strncmp(found.line, found.best, strlen(found.best)));
    assert(hivetune_board_play(board, found.best) == HIVETUNE_OK);
  }
  assert(hivetune_board_state(board) == HIVETUNE_STATE_WHITE_WINS && found.score == INFINITY);
  assert(!hivetune_evaluate(players[0], board, &score) && score == INFINITY);
  assert(!*hivetune_board_legal_moves(board));
  FAILS(hivetune_search(players[0], board, limits(1, 0, 0), &found), "the game is over");
  hivetune_board_free(board);
  hivetune_model_free(players[0]);
  hivetune_model_free(players[1]);
}

static void limits_hold_and_bad_arguments_are_named(void) {
  HivetuneModel *model = hivetune_model_load("hand");
  HivetuneBoard *board = hivetune_board_new("Base;InProgress;White[2];wS1;bG1 -wS1");
  HivetuneResult found;
  double score;
  assert(!hivetune_search(model, board, limits(0, 500, 0), &found) && found.nodes <= 500);
  assert(!hivetune_search(model, board, limits(0, 0, 0.01), &found) && found.depth < 32);
  assert(!hivetune_search(model, board, limits(2, 0, 600), &found) && found.depth == 2);
  assert(strchr(found.line, ';'));
  FAILS(hivetune_search(model, board, limits(0, 0, 0), &found), "needs a limit");
  FAILS(hivetune_search(model, board, limits(33, 0, 0), &found), "depth");
  FAILS(hivetune_search(model, board, limits(0, 0, NAN), &found), "seconds");
  FAILS(hivetune_search(model, board, limits(1, 0, 0), NULL), "result is NULL");
  FAILS(hivetune_evaluate(NULL, board, &score), "model is NULL");
  FAILS(hivetune_board_state(NULL) == HIVETUNE_ERROR, "board is NULL");
  FAILS(!hivetune_board_new(NULL), "game is NULL");
  FAILS(!hivetune_board_new("\xff"), "UTF-8");
  FAILS(!hivetune_model_load("missing.json"), "missing.json");
  FAILS(!hivetune_model_from_json("{\"weights\": {\"Unknown\": 1}}"), "Unknown");
  hivetune_board_free(NULL);
  hivetune_model_free(NULL);
  hivetune_board_free(board);
  hivetune_model_free(model);
}

int main(void) {
  assert(!*hivetune_last_error());
  moves_are_played_and_undone();
  the_champion_beats_weights_that_like_a_crowded_queen();
  limits_hold_and_bad_arguments_are_named();
  puts(hivetune_version());
}
