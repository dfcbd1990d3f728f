// The table of pages, and start-up.

import { connect } from "./api/events.js";
import { useTokenPrompt } from "./api/http.js";
import { startRouter } from "./app/router.js";
import { bugSymbols } from "./board/bugs.js";
import { analysisPage } from "./pages/analysis/page.js";
import { individualsPage } from "./pages/compare/individuals.js";
import { compareRunsPage } from "./pages/compare/runs.js";
import { gamesPage } from "./pages/games/list.js";
import { openingsPage } from "./pages/games/openings.js";
import { replayPage } from "./pages/games/replay.js";
import { matchesPage } from "./pages/matches/list.js";
import { matchPage } from "./pages/matches/page.js";
import { newMatchPage } from "./pages/new-match/page.js";
import { newRunPage } from "./pages/new-run/page.js";
import { overviewPage } from "./pages/overview/page.js";
import { playPage } from "./pages/play/page.js";
import { configPage } from "./pages/run/config.js";
import { logPage } from "./pages/run/log.js";
import { progressPage } from "./pages/run/progress.js";
import { standingsPage } from "./pages/run/standings.js";
import { individualPage } from "./pages/weights/individual.js";
import { weightsPage } from "./pages/weights/page.js";
import { askForToken } from "./ui/dialog.js";
import { byId } from "./ui/dom.js";
import { clearOutageMessages } from "./ui/outage.js";

document.body.append(bugSymbols());
useTokenPrompt(askForToken);

connect((online) => {
  byId("offline").hidden = online;
  byId("connection").textContent = online ? "Live" : "Offline";
  byId("connection").dataset.online = String(online);
  if (online) clearOutageMessages();
});

startRouter({
  "/": overviewPage,
  "/new": newRunPage,
  "/runs/:id": progressPage,
  "/runs/:id/standings": standingsPage,
  "/runs/:id/weights": weightsPage,
  "/runs/:id/games": gamesPage,
  "/runs/:id/openings": openingsPage,
  "/runs/:id/log": logPage,
  "/runs/:id/config": configPage,
  "/individuals/:id": individualPage,
  "/games/:id": replayPage,
  "/analysis": analysisPage,
  "/play": playPage,
  "/compare": compareRunsPage,
  "/compare/individuals": individualsPage,
  "/matches": matchesPage,
  "/matches/new": newMatchPage,
  "/matches/:id": matchPage,
});
