/** Plain controls, for a host that has none of its own. qviz/lab/controls.py declares them. */

import { element, onChange } from "../dom.js";
import { labelled, menu, numberField, settingControl } from "./fields.js";

/**
 * @import { Player } from "../play/player.js"
 * @import { Control, Setting } from "./fields.js"
 * @typedef {{name: string, title: string, summary: string, source: string, uses: string[]}} Algorithm
 * @typedef {object} Declared
 * @property {{key: string, name: string, packed: string}[]} worlds
 * @property {Algorithm[]} algorithms
 * @property {Setting[]} settings
 * @property {{world: string, relearn: string}} help
 */

const LEARNERS = { First: 0, Both: null, Second: 1 };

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

  const arrange = onChange((/** @type {any} */ { names, learner, world, offered }) => {
    const running = declared.algorithms.filter(({ name }) => names.includes(name));
    const actedOn = running.filter(({ name }) => name === (names[learner] ?? name));
    for (const { node, setting } of [...controls, ...fields]) {
      const isUsed = actedOn.some(({ uses }) => uses.includes(setting.name));
      node.hidden = !isUsed || offered?.includes(setting.name) === false;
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
        offered: host.preset?.settings,
        of: host.preset?.algorithms,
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
 * A world that came in a link or a file joins the menu.
 * @param {Player} player
 * @param {Declared} declared
 */
function worldMenu(player, { worlds, help }) {
  const options = worlds.map(({ name, packed }) => [name, packed]);
  const select = menu(options, (world) => player.choose({ world }));
  return {
    node: labelled("World", select, help.world),
    /**
     * @param {{key: string, name: string}} world
     * @param {string} packed
     */
    show({ key, name }, packed) {
      const value = worlds.find((world) => world.key === key)?.packed ?? packed;
      if (select.value === value) return;
      if (![...select.options].some((option) => option.value === value))
        select.add(new Option(name, value));
      select.value = value;
    },
  };
}

/**
 * @param {Player} player
 * @param {Algorithm[]} algorithms
 * @param {{preset?: import("../types.js").Preset | null}} host
 */
function learnerMenus(player, algorithms, host) {
  const options = algorithms.map(({ title, name }) => [title, name]);
  const menus = [0, 1].map((learner) =>
    menu(options, (algorithm) => player.choose({ algorithm, learner })),
  );
  const labels = menus.map((select) => labelled("", select));
  const button = Object.assign(element("button", "link"), {
    type: "button",
    hidden: Boolean(host.preset),
  });
  button.addEventListener("click", () => player.choose({ two: Boolean(labels[1].hidden) }));
  const node = element("div", "learners", ...labels, button);
  return {
    node,
    /** @param {string[]} names */
    show(names) {
      const offered = host.preset?.algorithms;
      const isPair = names.length > 1 && !offered;
      node.hidden = Boolean(offered && offered.length < 2);
      labels[1].hidden = !isPair;
      button.textContent = isPair ? "Remove the second" : "Add a second learner";
      for (const [n, title] of [
        isPair ? "First learner" : "Algorithm",
        "Second learner",
      ].entries()) {
        labels[n].firstChild.textContent = menus[n].ariaLabel = title;
        labels[n].title = algorithms.find(({ name }) => name === names[n])?.summary ?? "";
      }
      const listed = options.filter(([, name]) => offered?.includes(name) ?? true);
      menus[0].replaceChildren(...listed.map(([title, name]) => new Option(title, name)));
    },
    /** @param {string[]} names */
    hold(names) {
      for (const [n, name] of names.entries()) if (menus[n].value !== name) menus[n].value = name;
    },
  };
}

/** @param {Player} player */
function learnerChoice(player) {
  const buttons = Object.entries(LEARNERS).map(([title, learner]) => {
    const onclick = () => player.setLearner(learner);
    return Object.assign(element("button", "", title), { type: "button", onclick });
  });
  const node = element("div", "whose", ...buttons);
  Object.assign(node, { role: "group", ariaLabel: "The sliders act on" });
  return {
    node,
    /**
     * @param {boolean} isPair
     * @param {number | null} chosen
     */
    show(isPair, chosen) {
      node.hidden = !isPair;
      for (const [n, learner] of Object.values(LEARNERS).entries())
        buttons[n].ariaPressed = String(learner === chosen);
    },
  };
}

/**
 * @param {Player} player
 * @param {string} title
 */
function relearnSwitch(player, title) {
  const box = Object.assign(element("input"), { type: "checkbox" });
  box.addEventListener("change", () => player.setRelearning(box.checked));
  const node = Object.assign(element("label", "switch", box, "Relearn as I drag"), { title });
  return { node, show: () => Object.assign(box, { checked: player.relearning }) };
}

function codeDialog() {
  const popover = element("div", "code");
  Object.assign(popover, { popover: "auto", role: "dialog", ariaLabel: "The code", tabIndex: 0 });
  const button = Object.assign(element("button", "", "Show the code"), { type: "button" });
  button.popoverTargetElement = popover;
  return {
    node: element("div", "", button, popover),
    /** @param {Algorithm[]} running */
    show(running) {
      const parts = running.flatMap(({ title, summary, source }) => [
        element(
          "p",
          "",
          element("b", "", `${title}. `),
          `${summary} This is the rule that is running.`,
        ),
        element("pre", "", source),
      ]);
      popover.replaceChildren(...parts);
    },
  };
}
