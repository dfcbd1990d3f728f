import sys

import hivetune

model = hivetune.Model.load("champion")
for game in sys.stdin:
    board = hivetune.Board(game)
    print(model.evaluate(board), model.search(board, depth=2).best)
