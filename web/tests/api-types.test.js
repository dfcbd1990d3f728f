import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { TYPES_FILE, apiTypes } from "../scripts/api-types.js";
import { serve } from "./fixture.js";

test("api.d.ts is what `npm run api-types` would write", async (t) => {
  const server = await serve(t, { workers: 0 });
  assert.equal(readFileSync(TYPES_FILE, "utf8"), await apiTypes(server));
});
