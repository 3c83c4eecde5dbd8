/** Not `randomUUID`, which plain HTTP lacks. */
export const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');
