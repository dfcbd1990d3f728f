// Each route that the dashboard uses, with the type of its answer.

import { ask, askAndFollow, get, getAll, getPages, send } from "./http.js";

/** @import { Pages, Query } from "./http.js" */

/** @type {() => Promise<Api.Status>} */
export const status = () => get("/api/status");
/** @type {() => Promise<Api.Worker[]>} */
export const workers = () => get("/api/workers");
/** @type {() => Promise<Api.Settings>} */
export const settings = () => get("/api/settings");

/** @type {() => Promise<Api.Run[]>} */
export const runs = () => getAll("/api/runs");
/** @type {(id: number) => Promise<Api.Run>} */
export const run = (id) => get(`/api/runs/${id}`);
/** @type {(config: Record<string, unknown>) => Promise<Api.Run>} */
export const createRun = (config) => send("POST", "/api/runs", config);
/** @type {(config: Record<string, unknown>) => Promise<void>} */
export const checkRun = (config) => send("POST", "/api/settings/check", config);
/** @type {(id: number, action: string, body?: object) => Promise<Api.Run>} */
export const actOnRun = (id, action, body) => send("POST", `/api/runs/${id}/${action}`, body);
/** @type {(id: number, change: object) => Promise<Api.Run>} */
export const changeRun = (id, change) => send("PATCH", `/api/runs/${id}`, change);
/** @type {(id: number) => Promise<void>} */
export const deleteRun = (id) => send("DELETE", `/api/runs/${id}`);

/** @type {(run: number) => Promise<string>} */
export const runFile = (run) => get(`/api/runs/${run}/config`);
/** @type {(run: number, points?: number) => Promise<Api.Curves>} */
export const curves = (run, points = 500) => get(`/api/runs/${run}/curves`, { points });
/** @type {(run: number) => Promise<Api.RatedChampion[]>} */
export const ladder = (run) => get(`/api/runs/${run}/ladder`);
/** @type {(individual: number) => Promise<{features: string | Record<string, unknown>}>} */
export const weightsFile = (individual) =>
  get(`/api/individuals/${individual}/weights`, { format: "json" });
/** @type {(run: number) => Promise<Api.ParameterReport>} */
export const parameters = (run) => get(`/api/runs/${run}/parameters`);
/** @type {(run: number, query?: Query) => Promise<Api.Individual[]>} */
export const standings = (run, query) => getAll(`/api/runs/${run}/standings`, query);
/** @type {(run: number, query: Query) => Promise<Api.CrossTable>} */
export const crossTable = (run, query) => get(`/api/runs/${run}/cross-table`, query);
/** @type {(run: number, query: Query) => Promise<Api.Individual[]>} */
export const individuals = (run, query) => getAll(`/api/runs/${run}/individuals`, query);
/** @type {(run: number) => Promise<Pages<Api.Contest>>} */
export const contests = (run) => getPages(`/api/runs/${run}/contests`, { limit: 20 });
/** @type {(run: number) => Promise<Api.Contest[]>} */
export const newestContests = (run) => get(`/api/runs/${run}/contests`);
/** @type {(run: number, query: Query) => Promise<Pages<Api.LogEntry>>} */
export const log = (run, query) => getPages(`/api/runs/${run}/log`, query);
/** @type {(run: number, query: Query) => Promise<Api.Trajectories>} */
export const trajectories = (run, query) => get(`/api/runs/${run}/trajectories`, query);
/** @type {(run: number, select: number) => Promise<Api.Worth>} */
export const worth = (run, select) => get(`/api/runs/${run}/worth`, { select });
/** @type {(run: number) => Promise<Api.Pipeline>} */
export const book = (run) => get(`/api/runs/${run}/book`);
/** @type {(run: number, query: Query, pages: number) => Promise<Pages<Api.Opening>>} */
export const openings = (run, query, pages) => getPages(`/api/runs/${run}/openings`, query, pages);

/** @type {(id: number) => Promise<Api.IndividualDetail>} */
export const individual = (id) => get(`/api/individuals/${id}`);
/** @type {(id: number, depth: number) => Promise<Api.Individual[]>} */
export const ancestry = (id, depth) => get(`/api/individuals/${id}/ancestry`, { depth });

/** Whose games a list holds. @typedef {{run: number} | {match: number, entrants: Api.Entrant[]}} GameSource */

/** @param {GameSource} source */
export const gamesPath = (source) =>
  "run" in source ? `/api/runs/${source.run}/games` : `/api/matches/${source.match}/games`;
/** @type {(source: GameSource, query: Query) => Promise<Pages<Api.Game>>} */
export const games = (source, query) => getPages(gamesPath(source), query);
/** @type {(id: number) => Promise<Api.Replay>} */
export const game = (id) => get(`/api/games/${id}`);
/** @type {(id: number, ply: number, side: string) => Promise<Api.Terms>} */
export const terms = (id, ply, side) => get(`/api/games/${id}/terms`, { ply, side });

/** @type {(request: Partial<Api.RecordRequest>, signal: AbortSignal) => Promise<Api.RecordedGame>} */
export const readRecord = (request, signal) => ask("/api/analysis/record", request, signal);
/** @type {(game: Api.GameSoFar, from_ply: number, signal: AbortSignal) => Promise<Api.Explored>} */
export const explore = (game, from_ply, signal) =>
  ask("/api/analysis/position", { game, from_ply }, signal);
/** @type {(request: Api.ReplyRequest, signal: AbortSignal) => Promise<Api.Reply>} */
export const reply = (request, signal) => ask("/api/analysis/reply", request, signal);

/** @param {Partial<Api.LinesRequest>} request @param {AbortSignal} signal @param {(found: Api.Lines) => void} take */
export const bestLines = (request, signal, take) =>
  askAndFollow("/api/analysis/lines", request, signal, (/** @type {Api.Lines} */ found) => {
    take(found);
    return found.done;
  });

/** @param {Partial<Api.AnalysisRequest>} request @param {AbortSignal} signal @param {(progress: Api.AnalysisProgress) => void} take */
export const analyse = (request, signal, take) =>
  askAndFollow(
    "/api/analysis",
    { ...request, progress: true },
    signal,
    (/** @type {Api.AnalysisProgress} */ progress) => {
      take(progress);
      return progress.analysis !== null;
    },
  );

/** @type {(query: Query) => Promise<Pages<Api.MatchSummary>>} */
export const matches = (query) => getPages("/api/matches", { ...query, limit: 20 });
/** @type {(id: number) => Promise<Api.Match>} */
export const match = (id) => get(`/api/matches/${id}`);
/** @type {(config: Record<string, unknown>) => Promise<Api.MatchSummary>} */
export const startMatch = (config) => send("POST", "/api/matches", config);
/** @type {(config: Record<string, unknown>) => Promise<void>} */
export const checkMatch = (config) => send("POST", "/api/settings/check?form=match", config);
/** @type {(id: number, action: string, body?: object) => Promise<Api.MatchSummary>} */
export const actOnMatch = (id, action, body) => send("POST", `/api/matches/${id}/${action}`, body);
/** @type {(id: number, change: object) => Promise<Api.MatchSummary>} */
export const changeMatch = (id, change) => send("PATCH", `/api/matches/${id}`, change);
/** @type {(id: number) => Promise<void>} */
export const deleteMatch = (id) => send("DELETE", `/api/matches/${id}`);
