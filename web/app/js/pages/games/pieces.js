// What each piece adds to a network's output in one position.

import { tileIcon } from "../../board/board.js";
import { describePiece } from "../../board/bugs.js";
import { signedBar } from "../../charts/small.js";
import { signed } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** @param {() => string} file what its download is called */
export function piecesCard(file) {
  let largest = 1;
  /** @type {import("../../ui/table.js").Column<Api.PieceEffect>[]} */
  const columns = [
    {
      label: "Piece",
      value: ({ piece }) => piece,
      show: ({ piece }) =>
        h(
          "span",
          { class: "piece-name" },
          tileIcon(piece),
          piece,
          h("small", {}, describePiece(piece)),
        ),
    },
    { label: "Effect", help: "In Elo", value: ({ score }) => score, format: signed },
    {
      label: "For Black or White",
      key: "size",
      value: ({ score }) => Math.abs(score),
      show: ({ score }) => signedBar(score / largest),
    },
  ];
  const pieces = table({ name: "pieces", file, columns, empty: "No piece is in play.", fold: 8 });
  const note = h("span");
  const node = card({ title: "The network, piece by piece", note }, pieces.node);

  /** @param {Api.NetworkTerms | null} network */
  function update(network) {
    node.hidden = network === null;
    if (!network) return;
    largest = Math.max(0, ...network.pieces.map(({ score }) => Math.abs(score))) || 1;
    patch(
      note,
      "The network's output is ",
      h("b", {}, signed(network.output)),
      " Elo. A piece's effect is what the output loses without the inputs that describe that piece. Pieces work together, so the effects do not add up to the output.",
    );
    pieces.update(network.pieces);
  }

  return { node, update };
}
