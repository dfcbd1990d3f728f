// Names cut to a length that fits a table or a heading. An engine's name is its whole command.

/** The folders of a path that is quoted, and of one that is not. */
const FOLDERS =
  /(?<=['"])[^'"]*[/\\](?=[^'"/\\]+['"](?:\s|$))|(?<=^uhp:|[\s=])[^\s='"]*[/\\](?=[^\s/\\])/g;
/** An engine's program, and the script that it may be there to run. */
const ENGINE = /^uhp:(?:'[^']*'|"[^"]*"|\S+)(?: (?:'[^']*\.\w+'|[^\s@-]\S*\.\w+)(?!\S))?/;

/**
 * An engine's name stays, and so does the end, where a player's own settings and number are.
 * @param {string} name @param {number} most
 */
function withoutMiddle(name, most) {
  if ([...name].length <= most) return name;
  const text = name.includes("uhp:") ? name.replace(FOLDERS, "…/") : name;
  const letters = [...text];
  if (letters.length <= most) return text;
  const engine = [...(text.match(ENGINE)?.[0] ?? "")];
  const start = Math.min(Math.max(engine.length, Math.floor(most / 3)), most - 1);
  const end = letters.length - (most - 1 - start);
  return `${letters.slice(0, start).join("")}…${letters.slice(end).join("")}`;
}

/** The part of a name around the first letter in which it differs from its twin. @param {string} name @param {string} twin @param {number} most */
function aroundDifference(name, twin, most) {
  const [letters, others] = [[...name], [...twin]];
  const at = letters.findIndex((letter, i) => letter !== others[i]);
  const start = Math.max(0, (at < 0 ? letters.length : at) - Math.floor(most / 3));
  const end = start + most - 2;
  return `${start > 0 ? "…" : ""}${letters.slice(start, end).join("")}${end < letters.length ? "…" : ""}`;
}

/**
 * @param {string} name
 * @param {{name: string}[]} [peers] those that it must not be mistaken for; it may be among them
 * @param {number} [most] characters
 */
export function shortened(name, peers = [], most = 40) {
  const short = withoutMiddle(name, most);
  if (short === name) return name;
  const twin = peers.find((peer) => peer.name !== name && withoutMiddle(peer.name, most) === short);
  return twin ? aroundDifference(name, twin.name, most) : short;
}
