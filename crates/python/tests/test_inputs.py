"""A slow reading of docs/networks.md, against the inputs that the search uses.

The indexes and sizes are parsed from the manual's table. What docs/features.md defines, such as
noisy moves and free guards, comes from `hivetune eval --json`.
"""

import itertools
import json
import re

import hivetune

BUGS = "QSBGAMLP"
STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


def least(ring):
    return min(
        int("".join(str(ring[(start + step * at) % 6]) for at in range(6)), 3)
        for start in range(6)
        for step in (1, -1)
    )


LEAST = {ring: least(ring) for ring in itertools.product(range(3), repeat=6)}
RINGS = sorted(set(LEAST.values()))


def read_table(manual):
    """Each group's first index, and how many values a, b and c have."""
    table = {}
    for name, first, cells in re.findall(r"^\| `(\w+)` \| (\d+) \|(.*)\|$", manual, re.MULTILINE):
        sizes = [re.search(r"\((\d+)\) $", cell) for cell in cells.split("|")[1:]]
        table[name] = int(first), [int(size[1]) if size else 1 for size in sizes]
    return table


def around(cell):
    return [(cell[0] + q, cell[1] + r) for q, r in STEPS]


def bug(piece):
    return BUGS.index(piece[1])


class Player:
    def __init__(self, position, color, moved_last):
        self.moved_last = moved_last
        self.color, self.counts = color[0], position[color]
        self.metrics, self.places = position["metrics"], position["coordinates"]
        self.stacks = {}
        for piece in sorted(self.places, key=lambda piece: self.places[piece][2]):
            self.stacks.setdefault(self.cell(piece), []).append(piece)
        self.in_play = [piece for piece in self.places if not self.is_enemy(piece)]
        own = [piece for piece in self.metrics if not self.is_enemy(piece)]
        self.hand = [piece for piece in own if piece not in self.places]

    def cell(self, piece):
        return tuple(self.places[piece][:2])

    def is_enemy(self, piece):
        return piece[0] != self.color

    def beside(self, cell):
        return [self.stacks[other] for other in around(cell) if other in self.stacks]

    def count(self, metric):
        (value,) = (value for name, value in self.counts.items() if name.endswith(metric))
        return value

    def noisy(self, piece):
        return self.metrics[piece][3]

    def moves(self, piece):
        return self.noisy(piece) + self.metrics[piece][4]

    def ring(self, cell, level):
        stacks = map(self.stacks.get, around(cell))
        digits = tuple(1 + self.is_enemy(stack[level]) if stack else 0 for stack in stacks)
        return RINGS.index(LEAST[digits])

    def is_locked(self, piece):
        left = set(self.stacks) - {self.cell(piece)}
        reached = [left.pop()] if left else []
        for cell in reached:
            reached.extend(left & set(around(cell)))
            left -= set(around(cell))
        return bool(left)

    def state(self, piece):
        stack = self.stacks[self.cell(piece)]
        facts = [stack[-1] != piece, stack[0] != piece, self.noisy(piece), self.moves(piece)]
        for state, is_true in zip([5, 4, 3, 2], facts, strict=True):
            if is_true:
                return state
        return 0 if self.is_locked(piece) else 1

    def place(self, piece, queen):
        if queen not in self.places:
            return 9
        q, r = (a - b for a, b in zip(self.cell(piece), self.cell(queen), strict=True))
        distance, is_straight = max(abs(q), abs(r), abs(q + r)), 0 in (q, r, q + r)
        places = [0, 1, 2, 4, 6] if is_straight else [0, 1, 3, 5, 7]
        return places[distance] if distance <= 4 else 8

    def of_piece(self, piece):
        cell, level = self.cell(piece), self.places[piece][2]
        stack, beside = self.stacks[cell], self.beside(cell)
        enemy_queen = "bQ" if self.color == "w" else "wQ"
        yield "OwnQueen", bug(piece), self.state(piece), self.place(piece, self.color + "Q")
        yield "EnemyQueen", bug(piece), self.state(piece), self.place(piece, enemy_queen)
        yield "Ring", bug(piece), level > 0, self.ring(cell, 0)
        yield from self.of_places(piece, enemy_queen)
        if piece[1] in "MP" and stack[-1] == piece:
            for other in beside:
                yield "Touching", bug(piece), self.is_enemy(other[-1]), bug(other[-1])
        if level > 0:
            below = stack[level - 1]
            yield "Holding", bug(piece), 1 + self.is_enemy(below), bug(below)
        if len(stack) == 1 and len(beside) == 1 and self.is_enemy(beside[0][0]):
            yield "Holding", bug(piece), 0, bug(beside[0][-1])

    def of_places(self, piece, enemy_queen):
        state, own_queen = self.state(piece), self.color + "Q"
        for group, color in (("OwnPillbug", self.color), ("EnemyPillbug", enemy_queen[0])):
            place = self.place(piece, color + "P")
            if 1 <= place <= 3 and self.state(color + "P") != 5:
                yield group, bug(piece), state, place - 1
        own, enemy = self.place(piece, own_queen), self.place(piece, enemy_queen)
        if own <= 1:
            yield "Defence", bug(piece), state, len(self.beside(self.cell(own_queen)))
        if enemy <= 3:
            neighbours = len(self.beside(self.cell(enemy_queen)))
            yield "Attack", bug(piece), state + 6 * (enemy > 1), neighbours
        if piece == self.moved_last:
            yield "MovedLast", bug(piece), own // 2, enemy // 2

    def of_queen(self, cell):
        neighbours = len(self.beside(cell))
        gaps = [other for other in around(cell) if other not in self.stacks]
        attackers = sum(self.is_enemy(piece) and self.noisy(piece) > 0 for piece in self.places)
        is_safe = [not any(self.is_enemy(stack[-1]) for stack in self.beside(gap)) for gap in gaps]
        yield "Guards", neighbours, self.count("FreeGuardWeight"), self.count("IsRescuableWeight")
        yield "Threats", neighbours, attackers, self.count("OpenCellWeight")
        yield "Rescue", neighbours, any(is_safe), self.color + "P" in self.hand
        has_pillbug = any(stack[-1] == self.color + "P" for stack in self.beside(cell))
        yield "Shelter", 0, has_pillbug, self.ring(cell, -1)
        for gap in gaps:
            yield "Gap", 0, 0, self.ring(gap, -1)

    def facts(self):
        for piece in self.in_play:
            yield from self.of_piece(piece)
        for number in range(len(BUGS)):
            in_hand = sum(bug(piece) == number for piece in self.hand)
            pieces = [piece for piece in self.hand + self.in_play if bug(piece) == number]
            yield "Reserve", number, in_hand, sum(map(self.noisy, pieces))
        spots = sum(self.count("SpotWeight") >= bound for bound in (1, 2, 3, 5, 9))
        yield "Spots", 0, len(self.hand), spots
        mobile = sum(self.moves(piece) > 0 for piece in self.in_play)
        yield "Freedom", 0, mobile, self.count("FreedomWeight") // 4
        if self.color + "Q" in self.places:
            yield from self.of_queen(self.cell(self.color + "Q"))


def index(table, group, *numbers):
    first, sizes = table[group]
    a, b, c = (min(number, size - 1) for number, size in zip(numbers, sizes, strict=True))
    return first + (a * sizes[1] + b) * sizes[2] + c


def test_the_slow_reading_agrees_with_the_fast_one(binary, root, boards, reference):
    table = read_table((root / "docs/networks.md").read_text())
    recorded = [hivetune.Board(position["game"]) for position in reference]
    boards = [board for board in boards + recorded if board.ply and board.legal_moves()]
    printed = binary("eval", "--json", stdin="\n".join(map(str, boards))).splitlines()
    seen = set()
    for board, position in zip(boards, map(json.loads, printed), strict=True):
        both, moved_last = [], str(board).split(";")[-1].split()[0]
        for color, first in (("white", 0), ("black", hivetune.INPUTS)):
            facts = list(Player(position, color, moved_last).facts())
            slow = sorted(index(table, *fact) for fact in facts)
            printed = sorted(position["network"][color])
            assert printed in (slow, [n for n in slow if n < table["OwnPillbug"][0]]), board
            both += [first + number for number in slow]
            seen.update(group for group, *_ in facts)
        assert board.inputs().tolist() == both
    assert seen == set(table) and len(table) == 18
