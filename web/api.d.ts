// Made from /api/openapi.json by scripts/api-types.js.
declare namespace Api {
  type Analysis = Heading &
    Judge & { hand: string[]; moves: JudgedMove[]; nodes: number; positions: Position[] };

  type JudgedMove = AnalysedMove & {
    best_from: Cell | null;
    best_piece: string | null;
    best_to: Cell | null;
  };

  type PlacedPiece = Cell & { level: number; piece: string };

  type IndividualId = number;

  type AutoKey =
    | "search"
    | "network.units"
    | "fit.every"
    | "fit.games"
    | "fit.lambda"
    | "tournament.pairs"
    | "tournament.anchor_share"
    | "challenge.every"
    | "challenge.pairs"
    | "challenge.search"
    | "challenge.sprt"
    | "proof.pairs";

  type BookSource = string | { content: string; name: string };

  type Bound = "low" | "high";

  type CandidateWithFits = Candidate & { with: number[][]; without: number[][] };

  type Certainty = "sure" | "likely" | "unsure" | "unmoved" | "fixed" | "never_varied";

  type SearchKind = "exact" | "selective";

  type Champion = MaybeElo & {
    games: number;
    generation: number;
    id: IndividualId;
    name: string;
    total_cpu_seconds: number;
    total_games: number;
    yardsticks: Contest[];
  };

  type Contest = Elo & {
    a: Who;
    b: Who;
    created_at: Time;
    draws: number;
    forfeits: number;
    games: number;
    generation: number;
    id: ContestId;
    kind: ContestKind;
    losses: number;
    pentanomial: number[];
    planned_games: number;
    run: number | null;
    search: string;
    state: RunState;
    superiority: number;
    verdict: string | null;
    wins: number;
  };

  type Time = string;

  type ContestId = number;

  type ContestKind = "tournament" | "challenge" | "proof" | "final" | "match" | "ladder";

  type RunState = "running" | "paused" | "finished" | "stopped" | "failed";

  type Individual = MaybeElo & {
    champion: boolean;
    draws: number | null;
    generation: number;
    has_weights: boolean;
    id: IndividualId;
    losses: number | null;
    name: string;
    origin: string | null;
    parents: IndividualId[];
    rank: number | null;
    role: Role;
    run: RunId;
    wins: number | null;
  };

  type Role = "hand" | "yardstick" | "start" | "member" | "challenger";

  type RunId = number;

  type Crossover = "average" | "uniform";

  type Generation = Elo & {
    champion: IndividualId;
    diversity: number;
    draw_rate: number;
    elo_max: number;
    elo_median: number;
    elo_min: number;
    elo_spread: number;
    finished_at: Time;
    forfeits: number;
    games: number;
    generation: number;
    mean_plies: number;
    total_cpu_seconds: number;
    total_elapsed_seconds: number;
    total_games: number;
    white_score: number;
  };

  type Direction = "asc" | "desc";

  type Duel = Results & {
    a: string;
    as_black: Results;
    as_white: Results;
    b: string;
    elo: number;
    elo_high: number;
    elo_low: number;
    endings: { [k: string]: number };
    forfeits: Forfeits;
    games: number;
    identical_pairs: number;
    los: number;
    mean_plies: number;
    pentanomial: number[];
    sprt: SprtState | null;
    time: MoveTimes;
  };

  type Noise = "scaled" | "proportional";

  type StrategyKind = "genetic" | "cma_es" | "spsa";

  type GameEnding = "surrounded" | "repetition" | "ply_limit" | "forfeit" | "adjudicated";

  type OpeningKey = string;

  type GameOutcome = "white_wins" | "draw" | "black_wins";

  type GameFormat = "json" | "csv" | "pgn" | "strings";

  type IndividualDetail = Individual & {
    contests: Contest[];
    features: string;
    formats: string[];
    game_type: string;
    launch: Launch | null;
    margins: Margin[] | null;
    network: NetworkDetail | null;
    options: EngineOption[] | null;
    positions: number;
    run_name: string;
    weights: WeightEffect[] | null;
  };

  type WeightEffect = Feature & {
    end: number;
    end_effect: number | null;
    start: number;
    start_effect: number | null;
  };

  type Lead = Elo & { basis: LeadBasis; champion: Who; games: number; search: string };

  type LeadBasis = "games" | "steps";

  type LimitKey = "generations" | "games" | "minutes" | "plateau" | "gain";

  type Limits = RunLimit[];

  type Lines = Judge & { done: boolean; lines: BestLine[] };

  type ListFormat = "json" | "csv";

  type LogKind = "state" | "champion" | "proof" | "fault" | "warning";

  type Match = MatchSummary & { history: Narrowing[]; report: MatchReport };

  type MatchSummary = Contest & {
    cpu_seconds: number;
    entrants: Entrant[];
    format: MatchFormat;
    game_type: string;
    name: string;
    pairs: number;
    share: number;
    sprt: SprtState | null;
  };

  type MatchFormat = "duel" | "gauntlet" | "round_robin";

  type Narrowing = Elo & { games: number; llr: number | null };

  type MatchStanding = Results & {
    elo: number;
    elo_high: number;
    elo_low: number;
    forfeits: { [k: string]: number };
    games: number;
    name: string;
    time: MoveTime | null;
  };

  type PlayerSource = string | { content: string; name: string };

  type Matters = "yes" | "no" | "unknown";

  type Opening = OpeningResults & Diagram;

  type OpeningOrder = "pairs" | "white_score" | "draw_rate" | "alike_rate" | "mean_plies";

  type PlayerResult = "won" | "drawn" | "lost";

  type RatedChampion = Elo & {
    basis: LeadBasis | null;
    generation: number;
    id: IndividualId;
    name: string;
    steps: Elo;
    total_cpu_seconds: number;
    total_games: number;
  };

  type RecordedGame = Heading & { moves: string[] };

  type Replay = Game & {
    game: string | null;
    game_type: string;
    hand: string[];
    positions: ScoredPosition[] | null;
  };

  type ScoredPosition = Position & {
    black_score: number | null;
    search_score: number | null;
    white_score: number | null;
  };

  type Reply = Judge & { move: string };

  type TournamentFormat = "sampled" | "round_robin" | "twins";

  type SubjectKind = "linear" | "network" | "margins" | "engine";

  type Trend = MaybeElo & {
    advice: string | null;
    games: number;
    generations: number;
    next_doubling: Elo | null;
    over: Who | null;
    over_start: Lead | null;
    search: string | null;
    state: TrendState;
    verdict: RunVerdict | null;
  };

  type TrendState = "early" | "improving" | "flat";

  type RunVerdict = "improving" | "probably_improving" | "probably_flat" | "flat";

  type Side = "white" | "black";

  type StartingWeight = Who & { end: number; start: number };

  type WorkerState = "active" | "refused" | "set_aside" | "gone";

  interface Schemas {
    [k: string]: unknown;
  }

  interface AnalysedMove {
    best: string;
    depth: number | null;
    line: string[];
    loss: number | null;
    move: string;
    played_score: number | null;
    ply: number;
    score: number | null;
    worst: number | null;
  }

  interface Heading {
    black: string | null;
    game_type: string;
    games: number;
    result: string | null;
    termination: string | null;
    white: string | null;
  }

  interface Judge {
    by: string;
    in_elo: boolean;
    warnings: string[];
  }

  interface Cell {
    q: number;
    r: number;
  }

  interface Position {
    from: Cell | null;
    move: string | null;
    piece: string | null;
    pieces: PlacedPiece[];
    ply: number;
    to: Cell | null;
  }

  interface AnalysisProgress {
    analysis: Analysis | null;
    judged: number;
  }

  interface AnalysisRequest {
    by: IndividualId | null;
    game: number | null;
    nodes: number | null;
    progress: boolean | null;
    record: string;
  }

  interface BestLine {
    best: string;
    depth: number | null;
    line: string[];
    score: number | null;
  }

  interface Candidate {
    cost_percent: number;
    features: number;
    gain: Explained;
    name: string;
    unique_gain: Explained;
  }

  interface Explained {
    high: number;
    low: number;
    percent: number;
  }

  interface ChallengeConfig {
    every?: number;
    pairs?: number;
    search?: SearchConfig;

    sprt?: [number, number];
  }

  interface SearchConfig {
    depth: number | null;
    kind: SearchKind | null;
    nodes: number | null;
    quiescence: number | null;
    time: number | null;
  }

  interface MaybeElo {
    elo: number | null;
    elo_high: number | null;
    elo_low: number | null;
  }

  interface Elo {
    elo: number;
    elo_high: number;
    elo_low: number;
  }

  interface Who {
    id: number | null;
    name: string;
  }

  interface Change {
    generations: number | null;
    keep_all_moves?: boolean;
    keep_moves: number | null;
    name: string | null;
    share: number | null;
    stop: StopConfig | null;
    without_generations?: boolean;
  }

  interface StopConfig {
    gain: number | null;
    games: number | null;
    minutes: number | null;
    plateau: number | null;
  }

  interface CrossTable {
    cells: Meeting[];
    generation: number;
    players: Individual[];
  }

  interface Meeting {
    a: IndividualId;
    b: IndividualId;
    draws: number;
    losses: number;
    wins: number;
  }

  interface Curves {
    champions: Champion[];
    generations: Generation[];
  }

  interface Diagram {
    game: string;
    pieces: PlacedPiece[];
  }

  interface DiskUse {
    expected_bytes: number | null;
    free_bytes: number | null;
    used_bytes: number;
    warning: string | null;
  }

  interface Dropped {
    count: number;
    reason: string;
    samples: Diagram[];
  }

  interface Results {
    draws: number;
    losses: number;
    wins: number;
  }

  interface Forfeits {
    a: { [k: string]: number };
    b: { [k: string]: number };
  }

  interface SprtState {
    hi: number;
    llr: number;
    lo: number;
    lower: number;
    normalized: boolean;
    upper: number;
    verdict: string | null;
  }

  interface MoveTimes {
    a: MoveTime | null;
    b: MoveTime | null;
  }

  interface MoveTime {
    longest_seconds: number;
    mean_seconds: number;
    moves: number;
  }

  interface Duplicate {
    name: string | null;
    seed: number | null;
  }

  interface EngineConfig {
    command: string | null;
    directory: string | null;
    env?: { [k: string]: unknown };
    options?: OptionConfig[];
    params?: ParamsConfig;
    template: string | null;
    template_text: string | null;
    values: string | null;
    values_file: string | null;
  }

  interface OptionConfig {
    fixed?: boolean;
    high: number | null;
    low: number | null;
    name: string;
    start: number | null;
    step: number | null;
  }

  interface ParamsConfig {
    each?: string;
    join?: string;
  }

  interface EngineOption {
    name: string;
    value: string;
  }

  interface EngineValue {
    name: string;
    value: number;
  }

  interface Entrant {
    description: string;
    individual: number | null;
    name: string;
    run: number | null;
    search: string | null;
  }

  interface Error {
    error: string;
    field: string | null;
    others?: Error[];
  }

  interface EvolutionConfig {
    coupling?: number;
    crossover?: Crossover;
    elites?: number;
    immigration?: number;
    learning_half_life?: number;
    learning_rate?: number;
    mirrored?: boolean;
    mutation?: number;
    mutation_half_life?: number;
    mutation_rate?: number;
    noise?: Noise;
    parents?: number;
    population?: number;
    selection?: number;
    smoothing?: number;
    strategy?: StrategyKind;
  }

  interface Explored {
    game: string;
    hand: string[];
    legal: MoveOnBoard[];
    outcome: string | null;
    positions: Position[];
  }

  interface MoveOnBoard {
    from: Cell | null;
    move: string;
    piece: string | null;
    to: Cell | null;
  }

  interface Extension {
    games: number | null;
    generations: number | null;
    minutes: number | null;
    plateau: number | null;
  }

  interface Feature {
    bug: string | null;
    meaning: string;
    metric: string;
    name: string;
    scale: number;
  }

  interface Field {
    choices: unknown[] | null;
    default: unknown;
    description: string;
    has_engine_default: boolean;
    key: string;
    maximum: number | null;
    minimum: number | null;
    type: string;
  }

  interface FitConfig {
    every?: number;
    games?: number;
    lambda?: number;
  }

  interface Game {
    black: Who;
    contest: ContestId;
    ending: GameEnding;
    fault: string | null;
    generation: number;
    has_moves: boolean;
    id: number;
    kind: ContestKind;
    opening: OpeningKey | null;
    opening_plies: number;
    outcome: GameOutcome;
    plies: number;
    run: number | null;
    white: Who;
  }

  interface GameSoFar {
    game_type: string;
    moves: string[];
  }

  interface Launch {
    command: string;
    directory: string | null;
    file: string | null;
    hidden_variables: string[];
    option_commands: string[];
    params: string;
  }

  interface Margin {
    default: number;
    name: string;
    value: number;
  }

  interface NetworkDetail {
    effect: number | null;
    games: number;
    id: string;
    inputs: InputEffect[];
    units: number;
  }

  interface InputEffect {
    bug: string | null;
    effect: number;
    group: string;
    meaning: string;
  }

  interface RunLimit {
    key: LimitKey;
    limit: number;
    reached: boolean;
    used: number | null;
  }

  interface LinesRequest {
    by: IndividualId | null;
    game: GameSoFar;
    lines: number | null;
    nodes: number | null;
  }

  interface LogEntry {
    at: Time;
    id: number;
    kind: LogKind;
    message: string;
  }

  interface MatchReport {
    adjudication: string | null;
    anchor: string;
    book: string | null;
    complete: boolean;
    entrants: Entrant[];
    format: MatchFormat;
    game_type: string;
    games: number;
    matches: Duel[];
    max_plies: number;
    players: MatchStanding[];
    search: string;
    seed: number;
    warnings: string[];
  }

  interface MatchChange {
    name: string | null;
    pairs: number | null;
    share: number | null;
  }

  interface MatchConfig {
    a: IndividualId | null;
    adjudicate: string | null;
    b: IndividualId | null;
    book: BookSource | null;
    game_type: string | null;
    gauntlet?: boolean;
    max_plies: number | null;
    name: string | null;
    pairs: number | null;
    players?: PlayerSource[];
    search?: SearchConfig;
    seed?: number;
    share: number | null;
    sprt: SprtConfig | null;
    tc: string | null;
  }

  interface SprtConfig {
    alpha: number | null;
    beta: number | null;
    hi: number;
    lo: number;
    normalized?: boolean;
  }

  interface MatchExtension {
    pairs: number;
  }

  interface NetworkConfig {
    units?: number;
  }

  interface NetworkTerms {
    output: number;
    pieces: PieceEffect[];
  }

  interface PieceEffect {
    piece: string;
    score: number;
  }

  interface Notice {
    games: number | null;
    games_per_second: number | null;
    generation: number | null;
    kind: string;
    match: ContestId | null;
    run: RunId | null;
    state: RunState | null;
  }

  interface OpeningResults {
    alike_rate: number;
    black_wins: number;
    draw_rate: number;
    draws: number;
    key: OpeningKey;
    mean_plies: number;
    pairs: number;
    white_score: number;
    white_wins: number;
  }

  interface OpeningsConfig {
    adaptive?: boolean;
    avoid?: { [k: string]: unknown };
    book: BookSource | null;
    build: number | null;
    require?: { [k: string]: unknown };
  }

  interface Parameter {
    bound: Bound | null;
    certainty: Certainty;
    effect: number | null;
    effect_high: number | null;
    effect_low: number | null;
    guess: number;
    high: number;
    low: number;
    matters: Matters;
    moved: number;
    name: string;
    start: number;
    value: number;
  }

  interface ParameterReport {
    games: number;
    parameters: Parameter[];
  }

  interface Pipeline {
    lines: number;
    stages: Stage[];
    tournament_lines: number;
  }

  interface Stage {
    description: string;
    dropped: Dropped[];
    kept: number;
    name: string;
    samples: Diagram[];
  }

  interface PositionRequest {
    from_ply: number | null;
    game: GameSoFar;
  }

  interface Preset {
    config: { [k: string]: unknown };
    description: string;
    name: string;
  }

  interface ProofConfig {
    final_pairs?: number;
    pairs?: number;
    search?: SearchConfig;
    yardsticks?: PlayerSource[];
  }

  interface RecordRequest {
    game: number | null;
    record: string;
  }

  interface ReplyRequest {
    by: IndividualId | null;
    game: GameSoFar;
    level: number;
    seed: number | null;
  }

  interface Run {
    activity: string | null;
    challenges: number;
    champion: Champion | null;
    config: RunConfig;
    cpu_seconds: number;
    created_at: Time;
    disk: DiskUse;
    elapsed_seconds: number;
    features: string;
    forfeits: number;
    formats: string[];
    game_type: string;
    games: number;
    games_per_second: number;
    generation: number;
    generations: number | null;
    has_network: boolean;
    id: RunId;
    kind: SubjectKind;
    limits: Limits;
    message: string | null;
    name: string;
    progress: number | null;
    proof_search: string;
    search: string | null;
    seconds_left: number | null;
    seed: number;
    share: number;
    sparkline: number[][];
    state: RunState;
    trend: Trend;
    updated_at: Time;
    warnings: string[];
  }

  interface RunConfig {
    auto?: AutoKey[];
    challenge?: ChallengeConfig;
    engine?: EngineConfig;
    evolution?: EvolutionConfig;
    features?: string;
    fit?: FitConfig;
    game_type?: string;
    generations: number | null;
    keep_moves: number | null;
    margins?: string[];
    max_plies?: number;
    name?: string;
    network?: NetworkConfig;
    openings?: OpeningsConfig;
    proof?: ProofConfig;
    search?: SearchConfig;
    seed?: number;
    share?: number;
    start?: PlayerSource[];
    stop?: StopConfig;
    tournament?: TournamentConfig;
    weights?: WeightsConfig;
  }

  interface TournamentConfig {
    anchor_share?: number;
    format?: TournamentFormat;
    hall_of_fame?: number;
    ladder_pairs?: number;
    max_plies?: number;
    pairs?: number;
    shared_openings?: boolean;
  }

  interface WeightsConfig {
    bounds?: { [k: string]: unknown };
    freeze?: string[];
    tune?: string[];
  }

  interface SelectedFeature {
    end: number;
    gain: Explained;
    meaning: string;
    name: string;
    start: number;
    total: Explained;
  }

  interface Selection {
    steps: SelectedFeature[];
    whole: Explained;
  }

  interface Series {
    end: number[];
    start: number[];
  }

  interface Settings {
    engine_values: { [k: string]: EngineValue[] };
    engines: string[];
    fields: Field[];
    files: string[];
    presets: Preset[];
  }

  interface Status {
    broker: string | null;
    playing_pairs: number;
    queued_pairs: number;
    threads: number;
    token_required: boolean;
    uptime_seconds: number;
    version: string;
  }

  interface Term {
    meaning: string;
    name: string;
    score: number;
    value: number;
    weight: number;
  }

  interface Terms {
    by: IndividualId | null;
    network: NetworkTerms | null;
    ply: number;
    score: number | null;
    terms: Term[];
  }

  interface Trajectories {
    features: Trajectory[];
    generations: number[];
  }

  interface Trajectory {
    champion: Series;
    mean: Series;
    name: string;
    starts: StartingWeight[];
  }

  interface Worker {
    engines: string[];
    faults: number;
    games: number;
    games_per_second: number;
    host: string;
    last_contact: Time;
    load: number | null;
    message: string | null;
    name: string;
    remote: boolean;
    state: WorkerState;
    threads: number;
  }

  interface Worth {
    base: string | null;
    candidates: CandidateWithFits[];
    feature_names: string[];
    feature_set: unknown;
    games: number;
    selection: Selection;
    selection_file: string;
  }
}
