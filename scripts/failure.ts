/** Something the person at the terminal can put right. It is printed as it is, without a stack trace. */
export class Failure extends Error {}
