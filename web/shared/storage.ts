// Browsers that block site data throw on any use of storage. The pages then work until the next reload.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`seckill.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(`seckill.${key}`);
    else localStorage.setItem(`seckill.${key}`, value);
  } catch {
    // See above.
  }
}
