// Writes api.d.ts from the OpenAPI document of a real server: `npm run api-types -- BINARY`.

import { writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
import { format, resolveConfig } from "prettier";
import { Server } from "./server.js";

export const TYPES_FILE = new URL("../api.d.ts", import.meta.url);

/**
 * The server writes null for a value that it lacks, so every key of a reply that may be null is
 * there. Only types are kept: the document itself explains the fields.
 * @param {string} key @param {any} value
 */
function simplify(key, value) {
  if (key === "description" && typeof value === "string") return undefined;
  if (value?.$ref) return { $ref: value.$ref };
  if (!value?.properties) return value;
  const mayBeNull = (/** @type {any} */ schema) =>
    [schema.type, ...(schema.oneOf ?? []).map((/** @type {any} */ it) => it.type)]
      .flat()
      .includes("null");
  const nullable = Object.keys(value.properties).filter((it) => mayBeNull(value.properties[it]));
  const required = [...(value.required ?? []), ...nullable];
  return { additionalProperties: false, ...value, required };
}

/** The text of api.d.ts. @param {Server} server */
export async function apiTypes(server) {
  const document = await server.call("/api/openapi.json");
  const text = JSON.stringify(document.components.schemas, simplify);
  const definitions = JSON.parse(text.replaceAll("#/components/schemas/", "#/definitions/"));
  const options = { bannerComment: "", unreachableDefinitions: true, format: false };
  const types = await compile({ type: "object", definitions }, "Schemas", options);
  const source = `// Made from /api/openapi.json by scripts/api-types.js.
    declare namespace Api {${types.replaceAll(/\/\*\*[^]*?\*\/|^export /gm, "")}}`;
  return format(source, { ...(await resolveConfig(TYPES_FILE)), parser: "typescript" });
}

if (process.argv[1] === import.meta.filename) {
  const server = await new Server(process.argv[2], { workers: 0 }).start();
  try {
    writeFileSync(TYPES_FILE, await apiTypes(server));
  } finally {
    await server.remove();
  }
}
