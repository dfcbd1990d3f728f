import hivetune
import numpy as np
import pytest
from hivetune import ACTIONS, Board, Games, IllegalMoveError

NAMES = ["Q", "S1", "S2", "B1", "B2", "G1", "G2", "G3", "A1", "A2", "A3", "M", "L", "P"]
STEPS = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


def names_for(board):
    return [color + name for color in ("wb" if board.turn == "white" else "bw") for name in NAMES]


def action_by_the_manual(board, move):
    if move.piece is None:
        return ACTIONS - 1
    names, after = names_for(board), board.copy()
    after.push(move)
    q, r, level = after.pieces()[move.piece]
    around = [(after.stack_at(q - dq, r - dr), side) for side, (dq, dr) in enumerate(STEPS)]
    references = [(names.index(stack[-1]), side) for stack, side in around if stack]
    if level or not references:
        references = [(names.index(after.stack_at(q, r)[level - 1]), 6)]
    reference, side = min(references)
    return (names.index(move.piece) * 28 + reference) * 7 + side


def test_actions_are_numbered_as_the_manual_says(boards):
    for board in [Board(), *boards[::9]]:
        actions = [board.action(move) for move in board.legal_moves()]
        assert actions == [action_by_the_manual(board, move) for move in board.legal_moves()]
        assert [board.move_of(action) for action in actions] == board.legal_moves()
        assert np.flatnonzero(board.legal_mask()).tolist() == sorted(actions)


def test_an_observation_has_each_piece_from_the_movers_side(boards):
    for board in boards:
        names, pieces = names_for(board), board.pieces()
        hands = board.hand("white") + board.hand("black")
        origin = next(pieces[name] for name in names if name in pieces)
        for name, row in zip(names, board.observation().tolist(), strict=True):
            expected = [name in hands, 0, 0, 0, 0, 0, 0]
            if name in pieces:
                q, r, level = pieces[name]
                covered, moved = board.stack_at(q, r)[-1] != name, board.peek().piece == name
                expected = [0, 1, q - origin[0], r - origin[1], level, covered, moved]
            assert row == expected


def test_planes_have_each_piece_on_its_cell(boards):
    observations = np.stack([board.observation() for board in boards[::20]])
    planes = hivetune.planes(observations, 56)
    assert np.count_nonzero(planes) == observations[..., 1].sum()
    for game, piece, r, q in np.argwhere(planes):
        level = planes[game, piece, r, q] - 1
        assert observations[game, piece, 2:5].tolist() == [q - 28, r - 28, level]


def test_the_arrays_of_a_transformed_board_are_the_transformed_arrays(boards):
    for board in boards[::7]:
        observation, mask = board.observation(), board.legal_mask()
        for symmetry in range(hivetune.SYMMETRIES):
            image = Board(str(board.transform(symmetry)))
            expected = hivetune.transform_observations(observation, symmetry)
            assert np.array_equal(image.observation(), expected)
            assert np.array_equal(image.legal_mask(), hivetune.transform_policy(mask, symmetry))
            actions = hivetune.transform_actions(np.flatnonzero(mask), symmetry)
            assert image.legal_mask()[actions].all()
    assert len({boards[10].transform(symmetry) for symmetry in range(12)}) == 12


def test_steps_follow_single_boards():
    games = Games(8, "Base+MP", max_plies=30)
    boards = [Board("Base+MP") for _ in range(8)]
    for ply in range(1, 41):
        actions = games.random_actions()
        step = games.step(actions.astype(np.int16) if ply % 2 else actions.tolist())
        (legal, starts), (inputs, offsets) = games.legal_actions(), games.inputs()
        for index, action in enumerate(actions):
            boards[index].push(boards[index].move_of(action))
            is_over = boards[index].is_game_over()
            is_cut = boards[index].ply == 30 and not is_over
            assert (step.terminated[index], step.truncated[index]) == (is_over, is_cut)
            if is_over or is_cut:
                assert str(games.ended[index]) == str(boards[index])
                boards[index] = Board("Base+MP")
            board = boards[index]
            assert np.array_equal(step.observations[index], board.observation())
            assert np.array_equal(step.masks[index], board.legal_mask())
            assert set(legal[starts[index] : starts[index + 1]]) == set(
                np.flatnonzero(step.masks[index])
            )
            assert np.array_equal(inputs[offsets[index] : offsets[index + 1]], board.inputs())
        assert step.truncated.any() == (ply == 30) and not step.rewards[~step.terminated].any()
        assert games.white_to_move().tolist() == [board.turn == "white" for board in boards]
    assert list(games) == boards and len(set(boards)) == 8 and games[-1] == boards[-1]
    observations, masks = games.reset()
    assert observations.shape == (8, 28, 7) and masks.sum() == 8 * 6


def test_the_reward_is_for_the_player_who_moved():
    games, rewards = Games(256, "Base"), []
    for _ in range(150):
        white_moves = games.white_to_move()
        step = games.step(games.random_actions())
        assert list(games.ended) == np.flatnonzero(step.terminated).tolist()
        for index, board in games.ended.items():
            for_white = 2 * board.outcome().result - 1
            assert step.rewards[index] == (for_white if white_moves[index] else -for_white)
            assert games[index].ply == 0
        rewards.extend(step.rewards[step.terminated])
    assert {-1, 1} <= set(rewards)


def test_a_game_goes_on_from_a_board(won_game):
    games, board = Games(1), won_game.copy()
    last = board.pop()
    games.set_board(0, board)
    assert games.step([board.action(last)]).terminated.all()
    for refused in (won_game, Board("Base")):
        with pytest.raises(ValueError, match=r"over|not Base\+MLP"):
            games.set_board(0, refused)


def test_bad_actions_change_no_game():
    games = Games(2)
    legal = games.random_actions()[0]
    for action in (0, -1, ACTIONS, 2**62):
        with pytest.raises(IllegalMoveError, match="in game 1"):
            games.step([legal, action])
    with pytest.raises(ValueError, match=r"shape \(2,\)"):
        games.step([legal])
    with pytest.raises(TypeError):
        games.step([legal + 0.5, legal])
    with pytest.raises(IndexError):
        games[2]
    with pytest.raises(ValueError, match="count"):
        Games(10**12)
    assert [board.ply for board in games] == [0, 0]
