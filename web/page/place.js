// What a view needs to look the same after Back or a reload. It is kept in the entry of the browser's history.

/**
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {T}
 */
export const kept = (name, usual) => history.state?.[name] ?? usual;

/**
 * @param {Record<string, unknown>} values
 * @param {string} [address] The entry's new one.
 */
export const keep = (values, address) => history.replaceState({ ...history.state, ...values }, "", address);

/**
 * Has a fold open again as the user left it.
 * @param {string} name
 * @param {HTMLDetailsElement} details
 */
export function remembered(name, details) {
  details.open = kept(`open ${name}`, details.open);
  let wasOpen = details.open;
  details.addEventListener("toggle", () => {
    if (details.isConnected && details.open !== wasOpen) keep({ [`open ${name}`]: details.open });
    wasOpen = details.open;
  });
  return details;
}

/** Resolves once what was just added has been drawn. A network takes a frame to learn its width, and one to fill it. */
export async function drawn() {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve))));
}
