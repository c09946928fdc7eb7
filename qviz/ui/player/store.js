/** Keeps a student's progress in their own browser. */

const KEY = "qviz progress";

/** @param {{data: {text: string | null}, setStateValue: Function}} component */
export function render({ data, setStateValue }) {
  let text = "";
  try {
    if (data.text) return localStorage.setItem(KEY, data.text);
    text = localStorage.getItem(KEY) ?? "";
  } catch {
    // Storage is switched off, so progress lasts only until a refresh.
  }
  if (!data.text) setStateValue("message", { text, sentAt: Date.now() });
}
