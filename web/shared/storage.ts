// Browsers that block site data throw on any use of storage. The pages then work until the next reload.

/** `sessionStorage` ends with its tab. */
type Store = 'localStorage' | 'sessionStorage';

export function recall(key: string, store: Store = 'localStorage'): string | undefined {
  try {
    return window[store].getItem(`seckill.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string | undefined, store: Store = 'localStorage'): void {
  try {
    if (value === undefined) window[store].removeItem(`seckill.${key}`);
    else window[store].setItem(`seckill.${key}`, value);
  } catch {
    // See above.
  }
}
