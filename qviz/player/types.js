/** What passes between a player, its Lab and its host. See qviz/lab and qviz/figures/canvas.py. */

/**
 * @typedef {Record<string, any>} Mark One owner's part of a trace, or a piece of text.
 * @typedef {Record<string, Mark>} Channel Marks by owner.
 * @typedef {Record<string, Channel>} Channels By "panel/trace".
 * @typedef {{data: Record<string, any>[], layout: Record<string, any>}} Figure
 * @typedef {{margin: number, cellWidth: number, cellHeight: number, columns: number, rows: number,
 *   width: number, height: number, layers?: number, nodes?: number[][]}} Geometry
 *   A state is cell × layers + layer. A graph has only a size, and each node's box.
 */

/**
 * @typedef {object} Scene All that stays the same from frame to frame.
 * @property {LearnerScene[]} learners One or two. The second's channels begin with "second ".
 * @property {Record<string, Figure>} figures The charts, by panel.
 * @property {"row" | "column"} layout Of one learner's boards, or of two learners.
 * @property {{offered: string[], chosen: string}} charts
 * @property {boolean} plans Whether every learner is a planner.
 * @property {{formula: string, asks: string}} question Predict's.
 * @property {boolean} predictable
 * @property {boolean} predicting
 * @property {string[]} brushes Those that can change this world's map.
 * @property {Record<string, string>} palette
 */

/**
 * @typedef {object} LearnerScene
 * @property {Record<string, Figure>} figures By panel.
 * @property {Record<string, Geometry>} geometry Of each board that is shown.
 * @property {Record<string, string>} captions
 * @property {{title: string, actions: string[], places: Record<string, string>}} table
 * @property {{offered: Record<string, string>, chosen: string}} views
 * @property {boolean} hasMoreNumbers Whether "all numbers" would show any more.
 * @property {boolean} canTest Whether it has arrows to walk along.
 * @property {boolean} hasColours Whether it needs a legend.
 * @property {number | null} inspected
 */

/**
 * @typedef {object} Options How a link wants the Lab to look. See qviz/saved/options.py.
 * @property {number} speed
 * @property {boolean} relearn
 * @property {boolean} present
 * @property {string[]} show
 * @property {string[]} view
 * @property {string} chart
 * @property {boolean} all_numbers
 */

/**
 * @typedef {object} Frame The whole screen at one step.
 * @property {number} step
 * @property {Scene} scene
 * @property {Channels} channels Shared with the frame before, wherever nothing changed.
 */

/**
 * @typedef {{name: string} & Record<string, unknown>} Command One of those in qviz/lab/commands.py.
 * @typedef {{settings?: Record<string, number>, algorithm?: string, world?: string,
 *   learner?: number | null, two?: boolean}} Choices
 *   A world is packed, as in a link. `two` adds or removes a second learner.
 */

/**
 * @typedef {object} Answer
 * @property {boolean} [lost] The Lab has no run, and did nothing.
 * @property {string} [problem]
 * @property {string} [address] The run's, at step 0.
 * @property {{key: string, name: string, description: string, unused: string[]}} [world] With each new recipe.
 * @property {number} [limit] The last step that the run may reach.
 * @property {string} [atLimit] What to say there.
 * @property {number[]} [changes] The steps at which a setting or the map changed.
 * @property {number} [nearby] How many steps each way to fetch at rest.
 * @property {string} [encoder] The one that made the frames.
 * @property {Scene} [scene] Present when the frames come from a new encoder.
 * @property {boolean} [restart] The frames' steps do not follow those in hand.
 * @property {{step: number, patch: Record<string, Record<string, Mark | null>>,
 *   scene?: Scene}[]} [frames] One has a scene if the map has changed, and is then whole.
 * @property {number} [show] A step to put on screen.
 * @property {string} [note] About that step.
 * @property {boolean} [isNewRun]
 * @property {number} [furthest] Present when the steps ahead have changed.
 * @property {{episode: number, until: number} | null} [goal] Of a jump; null once it is there.
 * @property {boolean} [working] The same command must be sent again for the result.
 * @property {{problems: string[], options?: Options}} [opened]
 * @property {boolean} [trouble] Whether a learner has had its chance, and has not learned.
 * @property {Channels[][]} [walks] For each learner, what each step of a test walk shows.
 * @property {{right: boolean, words: string}} [mark]
 * @property {{finding: string, advice: string, remedy: object | null}} [verdict]
 * @property {object[]} [found] Whether each of a challenge's needs is met,
 * @property {object} [run] and by which run.
 * @property {any} [export]
 */

/**
 * @typedef {object} Transport It is given one request at a time.
 * @property {(request: object) => Promise<Answer>} send It never fails. If its Lab is gone, it
 *   gives the request to a new one.
 */

/**
 * @typedef {object} Clock
 * @property {() => number} now In milliseconds.
 * @property {(work: () => void, ms: number) => unknown} setTimeout
 * @property {(timer: unknown) => void} clearTimeout
 */

/**
 * @typedef {object} Host What the page round a player tells it. All of it is optional.
 * @property {EventTarget} [keys] Where to listen for shortcuts, if not only in the player.
 * @property {{site: string, note: string}} [sharing] What a link starts with, and any warning.
 * @property {Preset | null} [preset] For a page that sets up the run itself, as a lesson does.
 * @property {string[]} [without] What it cannot offer: "share", "present" or "lessons".
 * @property {() => void} [painted] Called each time that the player has drawn itself.
 */

/**
 * @typedef {object} Preset
 * @property {string} link
 * @property {string[]} buttons Those to offer.
 * @property {string} [lesson] Its name.
 * @property {string[]} [algorithms] Those to choose from.
 * @property {string[]} [settings] The only ones that have a control, and that advice may change.
 * @property {number | null} [learner] The one that its sliders act on, if not both.
 * @property {boolean} [withExact] Whether Q* may be shown.
 */

export {};
