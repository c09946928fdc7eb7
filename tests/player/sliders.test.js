import assert from "node:assert/strict";
import { test } from "node:test";
import { Rig, STEPS_PER_EPISODE } from "./fakes.js";

const alphas = (commands) => commands.map(({ settings }) => settings.alpha);

async function relearning(link) {
  const rig = await Rig.opened(link);
  rig.player.setRelearning(true);
  await rig.answerAll();
  rig.requests = [];
  return rig;
}

test("a slider held during play acts as it moves, in a few changes, and ends where it is let go", async () => {
  const rig = await Rig.opened("speed=60");
  rig.player.toggle();
  await rig.pass(200);
  for (let n = 1; n <= 100; n++) {
    rig.player.drag({ alpha: n / 100 });
    await rig.pass(20);
  }
  const whileHeld = rig.sent("set").length;
  assert.ok(whileHeld >= 4 && whileHeld <= 6);
  rig.player.drag({ alpha: 0.25 });
  rig.player.release();
  await rig.pass(100);
  assert.equal(rig.lab.changes.at(-1)[1], 0.25);
  assert.ok(rig.player.step > 100);
});

test("each value goes to the learner that was chosen when it was set", async () => {
  const rig = await Rig.opened("step=5");
  rig.player.jump(1); // The rest wait behind it, where values for one learner are merged.
  for (const [learner, alpha] of [
    [0, 0.1],
    [0, 0.2],
    [1, 0.3],
    [null, 0.4],
  ]) {
    rig.player.setLearner(learner);
    rig.player.choose({ settings: { alpha } });
  }
  await rig.answerAll();
  const sent = rig.sent("set").map(({ learner, settings }) => [learner, settings.alpha]);
  assert.deepEqual(sent, [
    [0, 0.2],
    [1, 0.3],
    [null, 0.4],
  ]);
});

test("a value that is being held back is not overtaken by a press", async () => {
  const rig = await Rig.opened("step=5");
  rig.player.toggle();
  rig.player.drag({ alpha: 0.1 });
  rig.player.drag({ alpha: 0.2 });
  rig.player.jump(1);
  await rig.answerAll();
  assert.deepEqual([rig.lab.changes.at(-1), rig.player.step], [[5, 0.2], 10]);
});

test("paused, the latest value wins, and a note stays for as long as that step does", async () => {
  const rig = await Rig.opened("step=5");
  for (const alpha of [0.1, 0.2, 0.3]) rig.player.drag({ alpha });
  assert.equal(rig.player.settings.alpha, 0.3);
  await rig.answerAll();
  assert.deepEqual(alphas(rig.sent("set")), [0.1, 0.3]);
  assert.match(rig.player.notice.noteFor(rig.player), /from the next step/);
  rig.player.release();
  rig.player.move(1);
  await rig.answerAll();
  assert.equal(rig.player.notice.noteFor(rig.player), "");
});

test("the controls follow the step on screen, and an early answer never pulls one back", async () => {
  const rig = await Rig.opened("step=20");
  rig.player.choose({ settings: { alpha: 0.1 } });
  rig.player.choose({ settings: { alpha: 0.2 } });
  await rig.answer();
  assert.equal(rig.player.settings.alpha, 0.2);
  rig.player.seek(3);
  await rig.answerAll();
  assert.deepEqual(rig.player.settings, { alpha: 0.5, epsilon: 0.1 });
});

test("switching relearning on goes to the same episode or, in the first, lets the Lab choose", async () => {
  assert.equal((await relearning("step=35")).player.step, 40);
  for (const link of ["", "step=3"]) {
    assert.equal((await relearning(link)).player.step, 100 * STEPS_PER_EPISODE);
  }
});

test("only a drag's first value keeps the run as it was, even if others replace it", async () => {
  const rig = await relearning("step=50");
  rig.player.setView({ width: 900 });
  for (const alpha of [0.1, 0.2]) rig.player.drag({ alpha });
  await rig.answerAll();
  rig.player.drag({ alpha: 0.3 });
  rig.player.release();
  await rig.answerAll();
  assert.deepEqual(
    rig
      .sent("relearn")
      .map(({ settings, compare, episodes }) => [settings.alpha, compare, episodes]),
    [
      [0.2, true, 5],
      [0.3, false, 5],
    ],
  );
});

test("a long run is begun again for each value, and always heads for the same episode", async () => {
  const rig = await relearning("step=5000");
  for (const alpha of [0.1, 0.2, 0.3]) {
    rig.player.drag({ alpha });
    while (rig.lab.changes[0][1] !== alpha) await rig.answer();
    assert.equal(rig.player.progress, 0.2);
  }
  rig.player.release();
  await rig.answerAll();
  assert.deepEqual([rig.player.step, rig.lab.changes], [5000, [[0, 0.3]]]);
});

test("a half-learned run is not compared with, and its address leads to its end", async () => {
  const rig = await relearning("step=5000");
  rig.player.choose({ settings: { alpha: 0.1 } });
  while (rig.lab.changes[0][1] !== 0.1) await rig.answer();
  assert.match(rig.player.lastingAddress, /step=1000&episodes=500&.*0:0.1$/);
  rig.player.pause();
  await rig.answerAll();
  assert.ok(rig.player.step < 5000);
  rig.player.choose({ settings: { alpha: 0.2 } });
  await rig.answerAll();
  const compared = rig.sent("relearn").map(({ compare }) => compare);
  assert.deepEqual([compared, rig.player.step], [[true, false], 5000]);
});

test("a relearning drag holds play still, and play goes on when it is let go", async () => {
  const rig = await relearning("step=50");
  rig.player.toggle();
  rig.player.drag({ alpha: 0.1 });
  await rig.pass(1000);
  assert.equal(rig.player.step, 50);
  rig.player.release();
  await rig.pass(1000);
  assert.ok(rig.player.step >= 59);
});

test("a choice keeps the mode that it was made in", async () => {
  const rig = await relearning("step=50");
  rig.player.move(1);
  rig.player.choose({ settings: { alpha: 0.1 } });
  rig.player.setRelearning(false);
  rig.player.choose({ settings: { alpha: 0.2 } });
  await rig.answerAll();
  assert.deepEqual([alphas(rig.sent("relearn")), alphas(rig.sent("set"))], [[0.1], [0.2]]);
});
