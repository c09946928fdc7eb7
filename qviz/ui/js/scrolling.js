/**
 * Scrolls a lesson to its top when it opens, and to each part that an answer reveals.
 * page.css gives those an animation, whose start says that Streamlit has just made them.
 */

/** Streamlit fills a container over several frames, so it is followed for as long as this. */
const SETTLING_MS = 1000;

addEventListener("animationstart", (/** @type {any} */ { animationName, target }) => {
  if (animationName === "lesson-opened") target.closest('[data-testid="stMain"]').scrollTo(0, 0);
  if (animationName !== "lesson-answered") return;
  const growth = new ResizeObserver(() => target.scrollIntoView({ block: "nearest" }));
  growth.observe(target);
  setTimeout(() => growth.disconnect(), SETTLING_MS);
});
