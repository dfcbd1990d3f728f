// Players as the server reads them.

/** The server splits a player's settings as a shell would. @param {string} text */
const quoted = (text) => (/^[\w.+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** Such as ` @depth=3`, to follow a player. @param {string} key @param {string | number} value */
export const settingText = (key, value) => ` @${quoted(key)}=${quoted(String(value))}`;

/** The listed engines that can play as they are, or with the values that they start from. @param {Api.Settings} settings */
export function readyEngines({ engines, engine_values }) {
  return engines.flatMap((command) => {
    const values = engine_values[command];
    if (!values) return [command];
    const settings = values.map(({ name, value }) => settingText(`param.${name}`, value));
    return values.length > 0 ? [command + settings.join("")] : [];
  });
}
