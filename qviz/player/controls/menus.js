/** The plain controls that are not for a setting: the world, the learners, relearning and the code. */

import { element } from "../dom.js";
import { fillInGroups, labelled, menu } from "./fields.js";

/**
 * @import { Player } from "../play/player.js"
 * @import { Algorithm, Declared } from "./controls.js"
 */

const LEARNERS = { First: 0, Both: null, Second: 1 };

/**
 * A world that came in a link or a file joins the menu.
 * @param {Player} player
 * @param {Declared} declared
 */
export function worldMenu(player, { worlds, help }) {
  const select = menu([], (world) => player.choose({ world }));
  fillInGroups(
    select,
    worlds.map(({ name, packed, group }) => [name, packed, group]),
  );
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
export function learnerMenus(player, algorithms, host) {
  const options = algorithms.map(({ title, name, family }) => [title, name, family]);
  const menus = [0, 1].map((learner) =>
    menu([], (algorithm) => player.choose({ algorithm, learner })),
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
      for (const select of menus) fillInGroups(select, listed);
    },
    /** @param {string[]} names */
    hold(names) {
      for (const [n, name] of names.entries()) if (menus[n].value !== name) menus[n].value = name;
    },
  };
}

/** @param {Player} player */
export function learnerChoice(player) {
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
export function relearnSwitch(player, title) {
  const box = Object.assign(element("input"), { type: "checkbox" });
  box.addEventListener("change", () => player.setRelearning(box.checked));
  const node = Object.assign(element("label", "switch", box, "Relearn as I drag"), { title });
  return { node, show: () => Object.assign(box, { checked: player.relearning }) };
}

export function codeDialog() {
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
