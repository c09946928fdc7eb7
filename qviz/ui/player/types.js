/** The shapes that Python sends and receives. See qviz/lab and qviz/figures/canvas.py. */

/**
 * @typedef {Record<string, any>} Mark One owner's part of a trace, or a piece of text.
 * @typedef {Record<string, Mark>} Channel Marks by owner.
 * @typedef {Record<string, Channel>} Channels By "panel/trace".
 * @typedef {{data: Record<string, any>[], layout: Record<string, any>}} Figure
 * @typedef {{margin: number, cellWidth: number, cellHeight: number, columns: number, rows: number,
 *   width: number, height: number}} Geometry
 */

/**
 * @typedef {object} Scene All that stays the same along one tape.
 * @property {Record<string, Figure>} figures By panel.
 * @property {Record<string, Geometry>} geometry
 * @property {boolean} predictable
 * @property {boolean} predicting
 * @property {boolean} stacked
 * @property {Record<string, string>} palette
 * @property {{low: string, high: string, colours: string[]}} legend
 * @property {Record<string, string>} captions
 * @property {{title: string, actions: string[], places: Record<string, string>}} table
 * @property {{offered: Record<string, string>, chosen: string}} views
 * @property {number | null} inspected
 */

/**
 * @typedef {object} Frame The whole screen at one step.
 * @property {number} step
 * @property {Scene} scene
 * @property {Channels} channels Shared with the frame before, wherever nothing changed.
 */

/**
 * @typedef {object} Answer
 * @property {number} id The request's.
 * @property {string} run
 * @property {string} stage The lesson that the run is for, if any.
 * @property {{right: boolean, words: string}} [mark]
 * @property {{finding: string, advice: string, canFollow: boolean}} [verdict]
 * @property {number} limit The last step that any run may reach.
 * @property {number[]} changes The steps at which a setting changed.
 * @property {string} [tape]
 * @property {Scene} [scene] Present when the frames start a new tape.
 * @property {boolean} [cut] The frames do not follow those in hand.
 * @property {{step: number, patch: Record<string, Record<string, Mark | null>>}[]} [frames]
 * @property {number} [show] A step to put on screen.
 * @property {number} [furthest]
 * @property {{episode: number, until: number}} [goal] Where an unfinished jump is heading.
 * @property {number} nearby How many steps each way to fetch at rest.
 * @property {string} address The run's link, at step 0.
 * @property {boolean} [lost] The server has restarted, and needs that link to go on.
 * @property {boolean} [unknown] The server has no such Lab.
 * @property {boolean} stale Streamlit's widgets no longer match the run.
 * @property {string} [problem]
 * @property {string} [refused] Why the request could not be read. The answer holds nothing else.
 * @property {any} [export]
 */

export {};
