/** Plain controls, for a host that has none of its own. qviz/lab/controls.py declares them. */

import { element, onChange } from "../dom.js";
import { numberField, settingControl } from "./fields.js";
import { codeDialog, learnerChoice, learnerMenus, relearnSwitch, worldMenu } from "./menus.js";

/**
 * @import { Player } from "../play/player.js"
 * @import { Control, Setting } from "./fields.js"
 * @typedef {{name: string, title: string, family: string, summary: string, source: string,
 *   uses: string[]}} Algorithm
 * @typedef {object} Declared
 * @property {{key: string, name: string, group: string, packed: string}[]} worlds
 * @property {Algorithm[]} algorithms
 * @property {Setting[]} settings
 * @property {{world: string, relearn: string}} help
 */

/**
 * Every control is made once, and then shown or hidden, so none is replaced while it is held.
 * @param {HTMLElement} box
 * @param {Player} player
 * @param {Declared} declared
 * @param {{preset?: import("../types.js").Preset | null}} host A preset offers only a few.
 * @returns {() => void} Brings them into line with the player.
 */
export function mountControls(box, player, declared, host) {
  const isWhole = !host.preset;
  const worlds = worldMenu(player, declared);
  const learners = learnerMenus(player, declared.algorithms, host);
  const [whose, relearn] = [learnerChoice(player), relearnSwitch(player, declared.help.relearn)];
  const [code, note] = [codeDialog(), element("p", "note")];

  const controls = declared.settings.map((setting) => settingControl(setting, player));
  const isUpFront = (/** @type {Control} */ { setting }) => setting.isUpFront || !isWhole;
  const fields = declared.settings
    .filter(({ slider, stops }) => slider || stops.length)
    .map((setting) => numberField(setting, player, setting.fieldLabel));
  const nodesOf = (/** @type {Control[]} */ some) => some.map(({ node }) => node);

  const settings = element("div", "settings", ...nodesOf(controls.filter(isUpFront)));
  const sliders = element(
    "div",
    "sliders",
    ...(isWhole ? [whose.node, settings, relearn.node] : [settings]),
  );
  const more = element(
    "details",
    "",
    element("summary", "", "More settings"),
    element("p", "note", "Type exact values"),
    element("div", "exact", ...nodesOf(fields)),
    ...nodesOf(controls.filter((control) => !isUpFront(control))),
  );
  const nodes = isWhole
    ? [worlds.node, learners.node, sliders, more, code.node, note]
    : [learners.node, sliders];
  const root = element("div", "qviz-controls", ...nodes);
  root.hidden = true;
  box.replaceChildren(root);

  const arrange = onChange((/** @type {any} */ { names, learner, world, offered, idle }) => {
    const running = declared.algorithms.filter(({ name }) => names.includes(name));
    const actedOn = running.filter(({ name }) => name === (names[learner] ?? name));
    for (const { node, setting } of [...controls, ...fields]) {
      const isUsed = actedOn.some(({ uses }) => uses.includes(setting.name));
      const isIdle = [...world.unused, ...idle].includes(setting.name);
      node.hidden = !isUsed || isIdle || offered?.includes(setting.name) === false;
    }
    learners.show(names);
    whose.show(names.length > 1, learner);
    code.show(running);
    note.replaceChildren(element("b", "", `${world.name}. `), world.description);
    root.hidden = false;
  });

  return () => {
    if (!player.frame || !player.world) return;
    if (!player.isChoosing) {
      const link = new URLSearchParams(player.address.slice(1));
      const names = [link.get("algorithm"), link.get("versus")].filter(Boolean);
      const { learner, world } = player;
      arrange({
        names,
        learner,
        world,
        idle: withoutEffect(declared.settings, player.settingsAsSet),
        offered: host.preset?.settings,
        algorithms: host.preset?.algorithms,
      });
      worlds.show(world, link.get("map") ?? "");
      // A choice that the Lab refused is taken back.
      learners.hold(names);
    }
    relearn.show();
    const { settings, settingsAsSet } = player;
    for (const { show, setting } of controls) show(settings[setting.name]);
    for (const { show, setting } of fields) show(settingsAsSet[setting.name]);
  };
}

/**
 * The names of the settings that others have switched off, as softmax does ε.
 * @param {Setting[]} settings
 * @param {Record<string, number>} values
 */
function withoutEffect(settings, values) {
  return settings
    .filter(({ needs }) =>
      Object.entries(needs).some(([name, some]) => !some.includes(values[name])),
    )
    .map(({ name }) => name);
}
