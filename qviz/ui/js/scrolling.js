/** Scrolls a lesson to its top when it opens, and to each part that an answer reveals. */

/** Streamlit fills a container over several frames, so it is followed for as long as this. */
const SETTLING_MS = 1000;
const KEY = /st-key-(lesson-text|new)-\S+/;

/** @type {string[]} The keys of the containers that were there last time. See lessons/text.py. */
let seen = [];
/** @type {ResizeObserver | undefined} */
let following;

/** To be called at the end of each of the page's runs. */
export function scrollToWhatIsNew() {
  const boxes = [
    ...document.querySelectorAll('[class*="st-key-lesson-text"], [class*="st-key-new-"]'),
  ];
  const keys = boxes.map(({ className }) => KEY.exec(className)?.[0] ?? "");
  const fresh = boxes.filter((_, index) => !seen.includes(keys[index]));
  seen = keys;
  if (!fresh.length) return;
  following?.disconnect();
  if (fresh[0] === boxes[0]) {
    for (const box of [boxes[0], boxes[0].closest('[data-testid="stMain"]')]) box?.scrollTo(0, 0);
    return;
  }
  const observer = new ResizeObserver(() => fresh[0].scrollIntoView({ block: "nearest" }));
  observer.observe(fresh[0]);
  setTimeout(() => observer.disconnect(), SETTLING_MS);
  following = observer;
}
