/** Stops waiting after `ms` and gives `fallback`. The work goes on, so its outcome is unknown. */
export async function within<Value, Fallback>(
  ms: number,
  work: Promise<Value>,
  fallback: Fallback,
): Promise<Value | Fallback> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<Fallback>((resolve) => {
    timer = setTimeout(resolve, ms, fallback);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** The pause before another try. Capped at 2 s, so that a part that is back is found soon. */
export const backOffMs = (attempt: number): number =>
  Math.min(50 * 2 ** attempt, 2000) * (1 - Math.random() / 4);
