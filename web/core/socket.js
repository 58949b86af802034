// A WebSocket that comes back by itself.

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 15_000;
// A phone that has slept this long may hold a dead socket that still looks open.
const ASLEEP_MS = 60_000;

/**
 * @param {object} options
 * @param {() => string} options.path Asked again for each attempt.
 * @param {(frame: any) => void} options.onFrame
 * @param {() => void} options.onDrop
 * @param {AbortSignal} options.signal Closes it for good.
 */
export function keepConnected({ path, onFrame, onDrop, signal }) {
  /** @type {WebSocket | undefined} */
  let socket;
  let timer = 0;
  let failures = 0;
  let hiddenAt = Date.now();

  function hangUp() {
    clearTimeout(timer);
    const old = socket;
    if (!old) return;
    old.onclose = old.onmessage = null;
    // Closing one that is still connecting is reported as an error.
    if (old.readyState === WebSocket.CONNECTING) old.onopen = () => old.close();
    else old.close();
  }

  function connect() {
    hangUp();
    socket = new WebSocket(location.origin.replace(/^http/, "ws") + path());
    socket.onmessage = (message) => {
      failures = 0;
      onFrame(JSON.parse(message.data));
    };
    socket.onclose = drop;
  }

  function drop() {
    hangUp();
    const wait = Math.min(FIRST_WAIT_MS * 1.6 ** failures++, LONGEST_WAIT_MS);
    // Spread out, so that a restarted server is not met by everyone at once.
    timer = setTimeout(connect, wait * (0.5 + Math.random() / 2));
    onDrop();
  }

  function onVisibilityChange() {
    if (document.hidden) hiddenAt = Date.now();
    else if (failures > 0 || Date.now() - hiddenAt > ASLEEP_MS) connect();
  }

  addEventListener("online", connect, { signal });
  addEventListener("offline", drop, { signal });
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  signal.addEventListener("abort", hangUp);
  connect();
}
