import assert from "node:assert/strict";
import { mock, test } from "node:test";

// A page that is visible and connected.
globalThis.document = { addEventListener() {}, querySelector: () => ({}) };
globalThis.MutationObserver = class {
  observe() {}
};
const { askForRerun, sendRerunsThrough } = await import("../../qviz/ui/js/reruns.js");

test("a rerun goes through the newest sender whose component is on the page", () => {
  const [earlier, present, departed] = [mock.fn(), mock.fn(), mock.fn()];
  sendRerunsThrough(earlier, { isConnected: true });
  sendRerunsThrough(present, { isConnected: true });
  sendRerunsThrough(departed, { isConnected: false });
  askForRerun();
  const calls = [earlier, present, departed].map((sender) => sender.mock.callCount());
  assert.deepEqual(calls, [0, 1, 0]);
});
