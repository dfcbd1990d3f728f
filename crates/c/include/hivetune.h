// The rules of Hive, and hivetune's models and search. Link with libhivetune_c.
//
// A function that fails returns NULL or HIVETUNE_ERROR, and changes nothing. Then
// hivetune_last_error() says why. Strings are UTF-8 and end in a zero. Moves and games are in the
// notation of the Universal Hive Protocol. Scores are from White's side.
//
// A pointer must be NULL, which is an error, or valid. Any number of threads may use a model at
// once. A board is for one thread at a time.

#ifndef HIVETUNE_H
#define HIVETUNE_H

// Generated from crates/c/src by `HIVETUNE_UPDATE=1 cargo test -p hivetune-c header`.

#include <stdint.h>

#define HIVETUNE_OK 0

#define HIVETUNE_ERROR -1

// Room for any move string and its zero.
#define HIVETUNE_MOVE_SIZE 16

// Room for any line of moves and its zero.
#define HIVETUNE_LINE_SIZE 512

// How a game stands.
typedef enum HivetuneState {
  HIVETUNE_STATE_IN_PROGRESS = 0,
  HIVETUNE_STATE_WHITE_WINS = 1,
  HIVETUNE_STATE_BLACK_WINS = 2,
  HIVETUNE_STATE_DRAW = 3,
} HivetuneState;

// A game of Hive with its history.
typedef struct HivetuneBoard HivetuneBoard;

// Weights, and perhaps a network, for any game type.
typedef struct HivetuneModel HivetuneModel;

// A search ends at the first limit that it reaches. 0 is no limit, and at least one must be set.
// As in `hivetune uhp`, it is selective if it has a time limit, and otherwise exact.
typedef struct HivetuneLimits {
  // In plies, up to 32.
  uint32_t depth;
  uint64_t nodes;
  double seconds;
} HivetuneLimits;

// What a search found.
typedef struct HivetuneResult {
  // From White's side, and infinite for a forced result.
  double score;
  uint64_t nodes;
  // The deepest iteration that was finished. An only move is not searched, and has 0.
  uint32_t depth;
  char best[HIVETUNE_MOVE_SIZE];
  // The moves that it expects, from the best one on, with semicolons between them.
  char line[HIVETUNE_LINE_SIZE];
} HivetuneResult;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A board from a game type, such as "Base+MLP", or from a game string.
// Free it with hivetune_board_free.
struct HivetuneBoard *hivetune_board_new(const char *game);

// An independent board with the same moves. Free it with hivetune_board_free.
struct HivetuneBoard *hivetune_board_copy(const struct HivetuneBoard *board);

// It does nothing for NULL.
void hivetune_board_free(struct HivetuneBoard *board);

// Replaces the game with that of a game type or a game string.
int32_t hivetune_board_set(struct HivetuneBoard *board, const char *game);

// Plays a legal move, such as "wA1 -bQ" or "pass".
int32_t hivetune_board_play(struct HivetuneBoard *board, const char *move_string);

// Takes back the last move.
int32_t hivetune_board_undo(struct HivetuneBoard *board);

// The number of moves played, passes included. White is to move if it is even.
int32_t hivetune_board_ply(const struct HivetuneBoard *board);

// A HivetuneState. A position that stands for the third time is a draw, but play may go on.
int32_t hivetune_board_state(const struct HivetuneBoard *board);

// The game string. The board owns it, until this is called for it again or it is freed.
const char *hivetune_board_game_string(struct HivetuneBoard *board);

// The legal moves, with semicolons between them; empty once a queen is surrounded.
// The board owns the string, until this is called for it again or it is freed.
const char *hivetune_board_legal_moves(struct HivetuneBoard *board);

// Why the last call that failed on this thread did so, or an empty string.
// It is valid until another call fails on this thread.
const char *hivetune_last_error(void);

// The library's version, such as "1.2.3".
const char *hivetune_version(void);

// Loads "champion", "hand", or the JSON weights file or feature file at a path.
// Free it with hivetune_model_free.
struct HivetuneModel *hivetune_model_load(const char *name_or_path);

// A model from the text of a JSON weights file. Free it with hivetune_model_free.
struct HivetuneModel *hivetune_model_from_json(const char *json);

// It does nothing for NULL.
void hivetune_model_free(struct HivetuneModel *model);

// Sets `score` to what `hivetune eval` gives: from White's side, and infinite for a won game.
int32_t hivetune_evaluate(const struct HivetuneModel *model,
                          const struct HivetuneBoard *board,
                          double *score);

// Finds the best move and fills `result`. It fails if a queen is surrounded.
int32_t hivetune_search(const struct HivetuneModel *model,
                        const struct HivetuneBoard *board,
                        struct HivetuneLimits limits,
                        struct HivetuneResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HIVETUNE_H */
