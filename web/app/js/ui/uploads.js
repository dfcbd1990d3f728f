// Files that the user sends to the server.

import { ApiError } from "../api/http.js";
import { messageOf } from "../text/words.js";

/** The value of a menu's choice of an uploaded file. No player or path can be spelt so. */
export const UPLOAD = " upload";

/** The most that the server takes in one request. */
const MAX_BYTES = 4 * 1024 * 1024;

/**
 * A file's text. Unlike `File.text`, a `FileReader` knows UTF-16 by its byte order mark.
 * The server reports any character that could not be read.
 * @param {File} file @returns {Promise<string>}
 */
export function readText(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 4 MB, too large to upload.`);
    const reader = new FileReader();
    reader.onload = () => resolve(/** @type {string} */ (reader.result));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
}

/** @param {HTMLInputElement} input @param {string} key the field to blame @returns {Promise<Exclude<Api.PlayerSource, string>>} */
export async function readUpload(input, key) {
  const file = input.files?.[0];
  if (!file) throw new ApiError(422, "Choose a file to upload.", key);
  try {
    return { name: file.name, content: await readText(file) };
  } catch (error) {
    throw new ApiError(422, messageOf(error), key);
  }
}
