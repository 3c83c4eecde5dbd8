import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Result } from '../../../core/api/claims.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import { Link } from '../../shared/router.tsx';
import { holds } from '../claim/claim.ts';
import { ClaimStatus } from '../claim/claim-status.tsx';
import { useClaim } from '../claim/use-claim.ts';
import { useProof } from '../claim/use-proof.ts';
import { OrderActions } from '../orders/order-actions.tsx';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { usePolling } from '../resource.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { Outcome, Prospects } from './outcome.tsx';

/** Early enough for a slow phone, late enough that the proof is still good at the start. */
const PROVE_AHEAD_MS = 5 * 60_000;
const WATCH_MS = 2500;

/** Whether the result can change without the buyer doing anything on this page. */
function isUnsettled(result: Result, state: SaleState): boolean {
  if (result.status === 'ordered') return result.order.status === 'unpaid';
  return result.status === 'waiting' || (result.status === 'entered' && state === 'ended');
}

function Quantity({ value, max, set }: { value: number; max: number; set: (value: number) => void }): VNode {
  const text = useText();
  return (
    <label class="quantity">
      {text.quantity}
      <select class="input" value={value} onChange={(event) => set(Number(event.currentTarget.value))}>
        {Array.from({ length: max }, (_, index) => (
          <option key={index} value={index + 1}>
            {index + 1}
          </option>
        ))}
      </select>
    </label>
  );
}

export function SignedOut({ sale, state }: { sale: Sale; state: SaleState }): VNode {
  const text = useText();
  const canBuy = state === 'open' || state === 'upcoming';
  const toBuy = sale.mode === 'raffle' ? text.signInToEnter : text.signInToBuy;
  return (
    <>
      <Prospects sale={sale} state={state} />
      {state !== 'ended' && <SignIn label={canBuy ? toBuy : text.signIn} />}
    </>
  );
}

/** The signed-in buyer's part of a sale's page: the button, and whatever came of it. */
export function Purchase({ sale, state, now }: { sale: Sale; state: SaleState; now: number }): VNode {
  const { api } = useSite();
  const text = useText();
  const drop = `/api/sales/${sale.id}`;
  const claim = useClaim(drop);
  const { step, result, refusal } = claim.progress;
  const [quantity, setQuantity] = useState(1);
  usePolling(() => claim.refresh(), isUnsettled(result, state) ? WATCH_MS : undefined);
  useEffect(() => {
    if (state === 'open' || state === 'ended') claim.forgetRefusal();
  }, [state]);

  const mayClaim = !holds(result) && (state === 'open' || state === 'upcoming');
  // Browsers offer Web Crypto to HTTPS and localhost only.
  const cannotProve = sale.challenge && !isSecureContext;
  const needsProof =
    sale.challenge && !cannotProve && mayClaim && Date.parse(sale.startsAt) - now < PROVE_AHEAD_MS;
  const proof = useProof(drop, needsProof && !step);

  const buy = (): Promise<void> => claim.claim(quantity, sale.challenge ? proof.take : undefined);
  const join = (): Promise<void> =>
    claim.change(async () => {
      const altcha = sale.challenge ? await proof.take() : undefined;
      if (altcha instanceof Refusal) return altcha;
      return api.call('POST', `${drop}/waitlist`, { body: { quantity, altcha } });
    });
  const leave = (): Promise<void> => claim.change(() => api.call('DELETE', `${drop}/waitlist`));

  const offersLine = state === 'sold_out' && sale.waitlist && !holds(result);
  const labels = {
    ...text.states,
    upcoming: text.notYet,
    open: sale.mode === 'raffle' ? text.enter : text.buy,
    ...(offersLine && { sold_out: text.joinLine }),
  };
  return (
    <>
      {(mayClaim || offersLine) && sale.maxPerBuyer > 1 && (
        <Quantity value={quantity} max={sale.maxPerBuyer} set={setQuantity} />
      )}
      {!holds(result) && (
        <Action
          busy={Boolean(step)}
          disabled={cannotProve || !(state === 'open' || offersLine)}
          onClick={offersLine ? join : buy}
        >
          {step ? text.steps[step] : labels[state]}
        </Action>
      )}
      <ClaimStatus progress={claim.progress} refusals={text.refusals}>
        {!refusal && (!step || holds(result)) && <Outcome result={result} sale={sale} state={state} />}
      </ClaimStatus>
      {refusal === 'limit_reached' && (
        <Link class="button" href="/orders">
          {text.ordersTitle}
        </Link>
      )}
      {result.status === 'ordered' && <OrderActions order={result.order} onChange={() => claim.refresh()} />}
      {(!holds(result) || result.status === 'waiting') && <Prospects sale={sale} state={state} />}
      {result.status === 'waiting' && (
        <Action class="button" busy={Boolean(step)} onClick={leave}>
          {text.leaveLine}
        </Action>
      )}
      {cannotProve && (mayClaim || offersLine) && <p class="notice warn">{text.needsHttps}</p>}
      {needsProof && !step && (
        <p class="hint">
          {proof.ready ? <Icon name="shield" /> : <span class="spinner" />}
          {proof.ready ? text.proofReady : text.proofRunning}
        </p>
      )}
    </>
  );
}
