import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeLab, Rig, STEPS_PER_EPISODE, settle } from "./fakes.js";

test("presses made while an answer is awaited act in order, each where the last one led", async () => {
  const rig = await Rig.opened();
  rig.player.jump(2);
  rig.player.move(1);
  rig.player.choose({ settings: { alpha: 0.1 } });
  rig.player.move(1);
  await rig.answerAll();
  assert.equal(rig.player.step, 22);
  assert.deepEqual(rig.lab.changes.at(-1), [21, 0.1]);
});

test("Step and Back need no answer once the steps nearby are in hand", async () => {
  const rig = await Rig.opened("step=50");
  await rig.pass(200);
  rig.player.move(1);
  assert.equal(rig.player.step, 51);
  rig.player.move(-2);
  assert.equal(rig.player.step, 49);
});

test("at one step a tick, every tick shows a step, though ticks are never quite even", async () => {
  const rig = await Rig.opened();
  rig.player.speed = 60;
  rig.player.toggle();
  rig.player.tick(0);
  await rig.answerAll();
  const shown = [16.6, 16.8, 16.6, 16.6, 16.8, 16.6].map((ms) => {
    rig.player.tick(ms);
    return rig.player.step;
  });
  assert.deepEqual(shown, [1, 2, 3, 4, 5, 6]);
});

test("play keeps its speed, waits when frames run out, and skips none afterwards", async () => {
  const rig = await Rig.opened();
  rig.player.toggle();
  await rig.pass(3000);
  assert.ok(Math.abs(rig.player.step - 30) <= 1);
  await rig.pass(10_000, { silent: true });
  const stalled = rig.player.step;
  assert.ok(stalled < 70);
  await rig.pass(40);
  assert.ok(rig.player.step - stalled <= 1);
  await rig.pass(1000);
  assert.ok(rig.player.step - stalled >= 10);
});

test("a change acts at the step on screen, though frames for later are on their way", async () => {
  const rig = await Rig.opened();
  rig.player.toggle();
  await rig.pass(1000);
  await rig.pass(1000, { silent: true });
  assert.equal(rig.waiting.request.command.name, "play");
  const seen = rig.player.step;
  rig.player.choose({ settings: { alpha: 0.1 } });
  await rig.pass(300, { silent: true });
  await rig.pass(1000);
  assert.deepEqual(rig.lab.changes.at(-1), [seen, 0.1]);
  assert.ok(rig.player.step > seen);
  assert.equal(rig.player.frame.channels["run/settings"].step.alpha, 0.1);
});

test("a resize is drawn, whatever it comes after", async () => {
  for (let answered = 0; answered < 4; answered++) {
    const rig = await Rig.opened();
    rig.player.toggle();
    await rig.pass(500);
    await rig.pass(1000, { silent: true });
    rig.player.pause();
    rig.clock.advance(200);
    for (let n = 0; n < answered && rig.waiting; n++) await rig.answer();
    rig.player.setView({ width: 1100 });
    await rig.pass(200);
    assert.deepEqual(rig.player.frame.scene, { width: 1100 });
  }
});

test("a scrubber's many positions become one request for the last", async () => {
  const rig = await Rig.opened("step=500");
  for (const step of [400, 300, 200, 100]) rig.player.seek(step);
  await rig.answerAll();
  assert.deepEqual(
    rig.sent("frames").map(({ start }) => start),
    [400, 100],
  );
  assert.deepEqual([rig.player.step, rig.player.furthest], [100, 500]);
  assert.match(rig.player.address, /step=100&.*furthest=500/);
});

test("a long jump shows its progress, goes on after a change, and stops at Pause", async () => {
  const rig = await Rig.opened();
  rig.player.jump(1000);
  await rig.answer();
  assert.equal(rig.player.progress, 0.1);
  rig.player.choose({ settings: { alpha: 0.1 } });
  for (let n = 0; n < 3; n++) await rig.answer();
  assert.deepEqual(rig.lab.changes.at(-1), [200 * STEPS_PER_EPISODE, 0.1]);
  rig.player.toggle();
  await rig.answerAll();
  assert.deepEqual([rig.player.step, rig.player.running], [400 * STEPS_PER_EPISODE, false]);
});

test("play stops at the limit and says why", async () => {
  const rig = await Rig.opened();
  rig.lab.limit = 7;
  rig.player.toggle();
  await rig.pass(2000);
  assert.deepEqual([rig.player.step, rig.player.playing], [7, false]);
  assert.equal(rig.player.notice.wordsFor(rig.player), "The end.");
});

test("a problem stops play, is shown for a while, and is not asked for again", async () => {
  const rig = await Rig.opened();
  rig.player.toggle();
  await rig.pass(20, { silent: true });
  await rig.answer({ problem: "No." });
  assert.equal(rig.player.notice.wordsFor(rig.player), "No.");
  await rig.pass(2000);
  assert.deepEqual([rig.requests.length, rig.player.playing], [1, false]);
  assert.equal(rig.player.notice.wordsFor(rig.player), "");
});

test("a command whose answer was lost with its Lab is carried out once, by a new Lab", async () => {
  const rig = await Rig.opened("step=2500&changes=0:0.5,7:0.2");
  rig.player.jump(1);
  rig.lab.answer(rig.waiting.request);
  rig.lab = new FakeLab();
  await rig.answerAll();
  assert.equal(rig.player.step, 2510);
  assert.deepEqual(rig.lab.changes.at(-1), [7, 0.2]);
});

test("two players share nothing", async () => {
  const [one, other] = [await Rig.opened("step=5"), await Rig.opened("step=9")];
  one.player.jump(1);
  await one.answerAll();
  assert.deepEqual([one.player.step, other.player.step, other.waiting], [10, 9, null]);
});

test("any order of answers, waits and lost Labs gives the run that the presses describe", async () => {
  for (let seed = 1; seed <= 150; seed++) {
    let state = seed;
    const below = (most) => {
      state = (state * 48271) % 2147483647;
      return state % most;
    };
    const rig = await Rig.opened();
    const { player } = rig;
    let [step, changes] = [0, [[0, 0.5]]];
    const presses = [
      () => [player.move(1), step + 1],
      () => [player.move(-1), Math.max(step - 1, 0)],
      () => [player.jump(1), (Math.floor(step / STEPS_PER_EPISODE) + 1) * STEPS_PER_EPISODE],
      () => [player.setView({ width: below(99) }), step],
      (to = below(99)) => [player.seek(to), to],
      (alpha = below(99) / 100) => {
        changes = [...changes.filter(([at]) => at < step), [step, alpha]];
        return [player.choose({ settings: { alpha } }), step];
      },
    ];
    for (let n = 0; n < 30; n++) {
      step = presses[below(presses.length)]()[1];
      if (below(3) === 0) rig.clock.advance(below(300));
      if (below(12) === 0) rig.lab = new FakeLab();
      await settle();
      while (rig.waiting && below(2)) await rig.answer();
    }
    player.setView({ width: 100 });
    await rig.pass(200);
    assert.deepEqual([player.step, rig.lab.changes], [step, changes], `seed ${seed}`);
    assert.deepEqual([player.frame.scene, player.busy], [{ width: 100 }, false], `seed ${seed}`);
  }
});
