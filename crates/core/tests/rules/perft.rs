//! Leaf counts from the empty board.

use hivetune_core::hive::Board;

const COUNTS: [(&str, [u64; 6]); 8] = [
    ("Base", [4, 96, 1_440, 21_600, 516_240, 12_219_480]),
    ("Base+M", [5, 150, 2_610, 45_414, 1_252_800, 34_233_432]),
    ("Base+L", [5, 150, 2_610, 45_414, 1_252_800, 34_233_672]),
    ("Base+P", [5, 150, 2_610, 45_414, 1_255_932, 34_395_984]),
    ("Base+ML", [6, 216, 4_320, 86_400, 2_725_920, 85_201_200]),
    ("Base+MP", [6, 216, 4_320, 86_400, 2_730_888, 85_492_248]),
    ("Base+LP", [6, 216, 4_320, 86_400, 2_730_240, 85_457_136]),
    ("Base+MLP", [7, 294, 6_678, 151_686, 5_427_108, 192_353_904]),
];

#[test]
fn every_game_type_has_its_known_counts() {
    for (game_type, counts) in COUNTS {
        let mut board: Board = game_type.parse().unwrap();
        assert_eq!(
            [1, 2, 3, 4, 5, 6].map(|depth| board.perft(depth)),
            counts,
            "{game_type}"
        );
    }
}
