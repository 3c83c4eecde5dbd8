/** A store is away or overloaded. The same call may well work in a moment, which sets it apart from a bug. */
export class Outage extends Error {}
