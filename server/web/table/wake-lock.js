// Keeps the screen awake during a game.

/**
 * Gives a function that says whether the lock is wanted.
 * @param {AbortSignal} signal
 */
export function createWakeLock(signal) {
  let isWanted = false;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let held;

  const acquire = async () => {
    const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (lock) lock.onrelease = () => (held = undefined);
    else held = undefined;
    return lock;
  };
  const update = () => {
    if (isWanted && !document.hidden && !signal.aborted) held ??= acquire();
    else held?.then((lock) => lock?.release());
  };
  // The browser takes the lock back when the page is hidden, and may refuse one until it is touched.
  for (const type of ["visibilitychange", "click"])
    document.addEventListener(type, update, { signal });
  signal.addEventListener("abort", update);

  return (/** @type {boolean} */ wanted) => {
    isWanted = wanted;
    update();
  };
}
