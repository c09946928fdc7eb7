/**
 * All that a notebook stores of the widget. It asks Python for the player's files, once for the
 * whole page, and makes modules of them.
 */

const IMPORT = /^(import [^;]*? from )"(\.[\w./]+)"/gm;
const SHARED = "qviz $version";

/** @typedef {{send: Function, on: Function, off: Function}} Model anywidget's. */

/**
 * @param {string} path
 * @param {string} from
 */
const resolved = (path, from) => new URL(path, `file:/${from}`).pathname.slice(1);

/**
 * @param {Model} model
 * @returns {Promise<DataView>}
 */
function askForFiles(model) {
  const asker = String(Math.random());
  return new Promise((resolve) => {
    model.on("msg:custom", ({ to }, buffers) => to === asker && resolve(buffers[0]));
    model.send({ files: asker });
  });
}

/** @param {DataView} packed */
async function load(packed) {
  const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { font, ...files } = await new Response(text).json();
  const addressOf = (/** @type {string} */ content) =>
    URL.createObjectURL(new Blob([content], { type: "text/javascript" }));

  const addresses = Object.fromEntries(Object.keys(files).map((n) => [n, addressOf(files[n])]));
  const modules = {
    "player/file_address.js": addressOf(`export const addressOf = (path) =>
      (${JSON.stringify(addresses)})[new URL(path, "file:/player/").pathname.slice(1)];`),
  };
  /** @param {string} name */
  function moduleOf(name) {
    const rename = (_, start, path) => `${start}"${moduleOf(resolved(path, name))}"`;
    modules[name] ??= addressOf(files[name].replace(IMPORT, rename));
    return modules[name];
  }

  document.fonts.add(
    new FontFace("Source Sans", `url(data:font/woff2;base64,${font})`, { weight: "200 900" }),
  );
  const sheets = [files["player/styles/theme.css"], files["notebook/view.css"]];
  document.head.append(
    Object.assign(document.createElement("style"), { textContent: sheets.join("") }),
  );
  return import(moduleOf("notebook/view.js"));
}

export default {
  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    el.textContent = "The Lab appears once Python is free to answer.";
    const page = /** @type {any} */ (globalThis);
    // Each asks until one has been answered, since an earlier widget's Python may be gone.
    const loaded =
      page[SHARED] ?? askForFiles(model).then((packed) => (page[SHARED] ??= load(packed)));
    const shown = loaded.then(({ showLab }) => showLab(model, el));
    return () => shown.then((remove) => remove());
  },
};
