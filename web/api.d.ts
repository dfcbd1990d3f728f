// The JSON that the dashboard reads, for the type checker. /api/openapi.json explains each field.
declare namespace Api {
  type Elo = { elo: number; elo_low: number; elo_high: number };
  type MaybeElo = { elo: number | null; elo_low: number | null; elo_high: number | null };
  type Tally = { wins: number; draws: number; losses: number };
  type Who = { id: number; name: string };
  /** Its id is null if it is no individual, or if its run was deleted. */
  type Player = { id: number | null; name: string };
  type Upload = { name: string; content: string };
  type Counts = Record<string, number>;
  type Hex = { q: number; r: number };
  type Piece = Hex & { piece: string; level: number };
  type Sample = { game: string; pieces: Piece[] };
  type Config = { [key: string]: unknown };
  type Totals = { total_games: number; total_cpu_seconds: number };
  type Phases<T> = { start: T; end: T };

  type Fault = { error: string; field: string | null };

  type Status = {
    version: string;
    token_required: boolean;
    threads: number;
    broker: string | null;
  };
  type Worker = {
    name: string;
    host: string;
    remote: boolean;
    threads: number;
    state: string;
    message: string | null;
    engines: string[];
    games: number;
    games_per_second: number;
    faults: number;
    last_contact: string;
    load: number | null;
  };
  type Event = { kind: string; run: number | null; match: number | null };

  type Setting = {
    key: string;
    type: string;
    description: string;
    default: unknown;
    has_engine_default: boolean;
    choices: string[] | null;
    minimum: number | null;
    maximum: number | null;
  };
  type Preset = { name: string; description: string; config: Config };
  type Settings = { fields: Setting[]; presets: Preset[]; engines: string[]; files: string[] };

  interface Contest extends Elo, Tally {
    id: number;
    run: number | null;
    generation: number;
    kind: string;
    state: string;
    verdict: string | null;
    a: Player;
    b: Player;
    search: string;
    created_at: string;
    planned_games: number;
    games: number;
    forfeits: number;
    superiority: number;
  }
  interface Champion extends Who, MaybeElo, Totals {
    generation: number;
    games: number;
    yardsticks: Contest[];
  }
  type RatedChampion = Who & Elo & Totals & { generation: number };
  interface Trend extends MaybeElo {
    state: "early" | "improving" | "flat";
    over: Who | null;
    over_start: Elo | null;
    games: number;
    search: string | null;
    generations: number;
    advice: string | null;
  }
  interface Limit {
    key: "generations" | "games" | "minutes" | "plateau";
    limit: number;
    used: number;
    reached: boolean;
  }
  interface Parameter {
    name: string;
    start: number;
    value: number;
    low: number;
    high: number;
    moved: number;
    certainty: string;
    matters: string;
    effect: number | null;
    effect_low: number | null;
    effect_high: number | null;
    bound: string | null;
  }
  type ParameterReport = { games: number; parameters: Parameter[] };
  interface Run {
    limits: Limit[];
    warnings: string[];
    challenges: number;
    search: string | null;
    proof_search: string;
    id: number;
    name: string;
    state: string;
    message: string | null;
    activity: string | null;
    game_type: string;
    features: string;
    has_network: boolean;
    seed: number;
    share: number;
    generation: number;
    generations: number | null;
    progress: number | null;
    seconds_left: number | null;
    games: number;
    games_per_second: number;
    forfeits: number;
    cpu_seconds: number;
    elapsed_seconds: number;
    champion: Champion | null;
    sparkline: [number, number][];
    trend: Trend;
    formats: string[];
    config: Config & { auto?: string[]; margins?: string[] };
  }
  interface Generation extends Elo, Totals {
    generation: number;
    elo_min: number;
    elo_median: number;
    elo_max: number;
    diversity: number;
    draw_rate: number;
    white_score: number;
    mean_plies: number;
  }
  type Curves = { generations: Generation[]; champions: Champion[] };
  type LogEntry = { id: number; at: string; kind: string; message: string };

  interface Entrant {
    name: string;
    description: string;
    search: string | null;
    individual: number | null;
    run: number | null;
  }
  interface Sprt {
    lo: number;
    hi: number;
    normalized: boolean;
    llr: number;
    lower: number;
    upper: number;
    verdict: "H0" | "H1" | null;
  }
  interface MatchSummary extends Contest {
    name: string;
    share: number;
    format: "duel" | "gauntlet" | "round_robin";
    game_type: string;
    pairs: number;
    cpu_seconds: number;
    entrants: Entrant[];
    sprt: Sprt | null;
  }
  type Standing = Elo & Tally & { name: string; games: number; forfeits: Counts };
  interface Meeting extends Elo, Tally {
    a: string;
    b: string;
    games: number;
    pentanomial: number[];
    los: number;
    as_white: Tally;
    as_black: Tally;
    endings: Counts;
    mean_plies: number;
  }
  interface Report {
    max_plies: number;
    seed: number;
    book: string | null;
    adjudication: string | null;
    anchor: string;
    players: Standing[];
    matches: Meeting[];
    warnings: string[];
  }
  interface Match extends MatchSummary {
    history: (Elo & { games: number; llr: number | null })[];
    report: Report;
  }

  interface Individual extends Who, MaybeElo {
    run: number;
    generation: number;
    role: string;
    origin: string | null;
    parents: number[];
    champion: boolean;
    has_weights: boolean;
    rank: number | null;
    wins: number | null;
    draws: number | null;
    losses: number | null;
  }
  type Feature = {
    name: string;
    meaning: string;
    bug: string | null;
    metric: string;
    scale: number;
  };
  type Weight = Feature &
    Phases<number> & { start_effect: number | null; end_effect: number | null };
  type Explained = { percent: number; low: number; high: number };
  interface Candidate {
    name: string;
    features: number;
    gain: Explained;
    unique_gain: Explained;
    cost_percent: number;
    with: [number, number][];
    without: [number, number][];
  }
  type SelectedFeature = { name: string; meaning: string; gain: Explained; total: Explained };
  interface Worth {
    games: number;
    base: string | null;
    feature_set: string | Config;
    feature_names: string[];
    candidates: Candidate[];
    selection: { steps: SelectedFeature[]; whole: Explained };
    selection_file: string;
  }
  type InputEffect = { group: string; meaning: string; bug: string | null; effect: number };
  interface Network {
    id: string;
    units: number;
    games: number;
    effect: number | null;
    inputs: InputEffect[];
  }
  interface Profile extends Individual {
    run_name: string;
    game_type: string;
    features: string;
    formats: string[];
    contests: Contest[];
    positions: number;
    weights: Weight[] | null;
    network: Network | null;
    options: { name: string; value: string }[] | null;
  }
  type CrossTable = {
    generation: number;
    players: Individual[];
    cells: (Tally & { a: number; b: number })[];
  };
  type Trajectory = {
    name: string;
    mean: Phases<number[]>;
    champion: Phases<number[]>;
    starts: (Who & Phases<number>)[];
  };
  type Trajectories = { generations: number[]; features: Trajectory[] };

  interface Game {
    id: number;
    run: number | null;
    generation: number;
    contest: number;
    kind: string;
    white: Player;
    black: Player;
    outcome: string;
    ending: string;
    fault: string | null;
    plies: number;
    opening_plies: number;
    has_moves: boolean;
  }
  interface Position {
    ply: number;
    move: string | null;
    piece: string | null;
    from: Hex | null;
    to: Hex | null;
    pieces: Piece[];
  }
  interface ScoredPosition extends Position {
    white_score: number | null;
    black_score: number | null;
    search_score: number | null;
  }
  interface JudgedMove {
    ply: number;
    move: string;
    best: string;
    score: number | null;
    played_score: number | null;
    loss: number | null;
    line: string[];
    depth: number | null;
    worst: number | null;
    best_from: Hex | null;
    best_to: Hex | null;
  }
  interface Analysis {
    games: number;
    game_type: string;
    white: string | null;
    black: string | null;
    by: string;
    in_elo: boolean;
    nodes: number;
    hand: string[];
    positions: Position[];
    moves: JudgedMove[];
  }
  type Replay = Game & {
    game_type: string;
    game: string | null;
    positions: ScoredPosition[] | null;
    hand: string[];
  };
  type Term = { name: string; meaning: string; value: number; weight: number; score: number };
  type PieceEffect = { piece: string; score: number };
  type NetworkTerms = { output: number; pieces: PieceEffect[] };
  type Terms = { ply: number; score: number | null; terms: Term[]; network: NetworkTerms | null };

  type Dropped = { reason: string; count: number; samples: Sample[] };
  type Stage = {
    name: string;
    description: string;
    kept: number;
    samples: Sample[];
    dropped: Dropped[];
  };
  interface Opening extends Sample {
    key: string;
    pairs: number;
    white_score: number;
    draw_rate: number;
    alike_rate: number;
    mean_plies: number;
  }
}
