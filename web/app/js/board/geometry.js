// Where hexes are drawn, and what part of the plane a picture shows.

/** From a hex's centre to its corner. */
export const RADIUS = 50;

/** How far each level of a stack is drawn from the one below it. */
const LIFT = { x: 5, y: -8 };

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {Api.Cell & {level?: number}} hex axial, with points at the top and bottom */
export function centreOf({ q, r, level = 0 }) {
  return {
    x: Math.sqrt(3) * RADIUS * (q + r / 2) + level * LIFT.x,
    y: 1.5 * RADIUS * r + level * LIFT.y,
  };
}

/** @param {number} radius */
export function hexPath(radius) {
  const [x, y] = [(radius * Math.sqrt(3)) / 2, radius / 2].map((size) => size.toFixed(1));
  return `M0-${radius}L${x}-${y}V${y}L0 ${radius}L-${x} ${y}V-${y}z`;
}

/** The least box around some hexes, with a little air. @param {Api.Cell[]} hexes @returns {Box} */
export function boxAround(hexes) {
  const centres = (hexes.length ? hexes : [{ q: 0, r: 0 }]).map(centreOf);
  const [xs, ys] = [centres.map(({ x }) => x), centres.map(({ y }) => y)];
  const air = RADIUS * 1.2;
  const [x, y] = [Math.min(...xs) - air, Math.min(...ys) - air];
  return { x, y, width: Math.max(...xs) + air - x, height: Math.max(...ys) + air - y };
}

/**
 * A box for each position of a game. All are of one size, and each moves from the last only as
 * far as it must: a hive can drift without bound, but the eye wants it to stay still.
 * @param {Api.Position[]} positions @returns {Box[]}
 */
export function cameraPath(positions) {
  const boxes = positions.map(({ pieces, from }) =>
    boxAround([...pieces, from].filter((hex) => hex !== null)),
  );
  const width = Math.max(12 * RADIUS, ...boxes.map((box) => box.width));
  const height = Math.max(9 * RADIUS, ...boxes.map((box) => box.height));
  let [x, y] = [-width / 2, -height / 2];
  return boxes.map((box) => {
    x = Math.min(box.x, Math.max(x, box.x + box.width - width));
    y = Math.min(box.y, Math.max(y, box.y + box.height - height));
    return { x, y, width, height };
  });
}
