/**
 * Where a drop is in its life. `unfunded` awaits its sender's payment and `scheduled` its announcement.
 * `running` takes tickets, `drawing` turns entries into outcomes, and `closed` awaits unpaid orders. A queue takes
 * tickets while it is drawn too, and runs on afterwards.
 */
export type Phase = 'unfunded' | 'scheduled' | 'running' | 'drawing' | 'closed' | 'finished' | 'deleted';

/** Every way in which a phase may change. The manual's diagram is tested against this table. */
export const transitions = {
  fund: { from: ['unfunded'], to: 'running' },
  announce: { from: ['scheduled'], to: 'running' },
  draw: { from: ['running'], to: 'drawing' },
  serve: { from: ['drawing'], to: 'running' },
  close: { from: ['unfunded', 'scheduled', 'running', 'drawing'], to: 'closed' },
  finish: { from: ['closed'], to: 'finished' },
  reopen: { from: ['closed', 'finished'], to: 'running' },
  delete: { from: ['running', 'drawing', 'closed', 'finished'], to: 'deleted' },
  recreate: { from: ['deleted'], to: 'running' },
} satisfies Record<string, { from: Phase[]; to: Phase }>;

export type Transition = keyof typeof transitions;

export const mayTransition = ({ phase }: { phase: Phase }, name: Transition): boolean =>
  (transitions[name].from as Phase[]).includes(phase);

export const gatedPhases: Phase[] = ['unfunded', 'scheduled', 'running', 'drawing', 'closed'];

export const hasGate = ({ phase }: { phase: Phase }): boolean => gatedPhases.includes(phase);
export const takesTickets = ({ phase, terms }: { phase: Phase; terms: { mode: string } }): boolean =>
  phase === 'running' || phase === 'scheduled' || (phase === 'drawing' && terms.mode === 'queue');
