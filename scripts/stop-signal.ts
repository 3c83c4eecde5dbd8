/**
 * Resolves on Ctrl-C, on a process manager's signal, or when the terminal closes. Repeats are ignored,
 * because npm and the terminal each pass the same Ctrl-C on.
 */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
}
