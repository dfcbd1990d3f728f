use hivetune_core::{Player, hive::Board, search::Limits};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let player = Player::load("champion")?;
    for game in std::io::stdin().lines() {
        let board: Board = game?.parse()?;
        let found = player.search(&board, Limits::depth(2, 2));
        let best = found.ok_or("the game is over")?.best;
        println!("{} {best}", player.score(&board));
    }
    Ok(())
}
