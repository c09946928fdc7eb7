import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { deflateSync } from "node:zlib";
import { SocketTransport } from "../../qviz/ui/js/socket.js";

let sockets;
let outages;
let transport;

globalThis.location = { origin: "http://localhost" };
globalThis.WebSocket = class {
  static OPEN = 1;
  sent = [];

  constructor() {
    sockets.push(this);
  }

  open() {
    this.readyState = WebSocket.OPEN;
    this.onopen();
    return this;
  }

  send(text) {
    this.sent.push(JSON.parse(text));
  }

  answer(answer) {
    this.onmessage({ data: new Blob([deflateSync(JSON.stringify(answer))]) });
  }

  close() {}
};

/** A millisecond at a time, so that timers set by timers run too. */
function pass(ms) {
  for (let n = 0; n < ms; n++) mock.timers.tick(1);
}

beforeEach(() => {
  mock.timers.reset();
  mock.timers.enable();
  globalThis.document = new EventTarget();
  [sockets, outages] = [[], []];
  transport = new SocketTransport("/player", (isCutOff) => outages.push(isCutOff));
});

for (const [how, drop] of Object.entries({ loud: (socket) => socket.onclose(), silent() {} })) {
  test(`after a ${how} drop the request is sent again, on a new connection`, async () => {
    const answer = transport.send({ n: 1 });
    drop(sockets[0].open());
    pass(4100);
    assert.deepEqual(sockets.at(-1).open().sent, [{ n: 1 }]);
    sockets.at(-1).answer({ lost: true });
    assert.deepEqual([await answer, sockets.length, outages], [{ lost: true }, 2, [true, false]]);
  });
}

test("a slow answer is waited for while the server shows signs of life", () => {
  transport.send({ n: 1 });
  sockets[0].open();
  for (let second = 0; second < 30; second++) {
    pass(1000);
    sockets[0].onmessage({ data: "" });
  }
  assert.deepEqual([sockets.length, outages], [1, []]);
});

test("a hidden tab asks for nothing until it is shown", () => {
  document.hidden = true;
  transport.send({ n: 1 });
  pass(10_000);
  assert.equal(sockets.length, 0);
  document.hidden = false;
  document.dispatchEvent(new Event("visibilitychange"));
  assert.deepEqual(sockets[0].open().sent, [{ n: 1 }]);
});
