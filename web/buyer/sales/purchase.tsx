import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Result } from '../../../core/api/claims.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { holds, type ShownPrice } from '../claim/claim.ts';
import { ClaimStatus } from '../claim/claim-status.tsx';
import { useClaim } from '../claim/use-claim.ts';
import { useProof } from '../claim/use-proof.ts';
import { OrderActions } from '../orders/order-actions.tsx';
import { OrderMoney } from '../orders/order-money.tsx';
import { WATCH_MS, watchMs } from '../orders/watch.ts';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { usePolling } from '../resource.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { Outcome, Prospects } from './outcome.tsx';
import { usePriceChange } from './use-price-change.ts';

/** Early enough for a slow phone, late enough that the proof is still good at the start. */
const PROVE_AHEAD_MS = 5 * 60_000;

/** How soon to look at a result again, if it can change without the buyer doing anything on this page. */
function resultWatchMs(result: Result, state: SaleState, now: number): number | undefined {
  if (result.status === 'ordered') return watchMs(result.order, now);
  const inTurn = result.status === 'waiting' || (result.status === 'entered' && state === 'ended');
  return inTurn ? WATCH_MS.closely : undefined;
}

const priceIn = ({ faults }: Refusal): ShownPrice | undefined =>
  faults.find(({ code }) => code === 'price_is')?.params as ShownPrice | undefined;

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
      {sale.calledOff && <p class="notice warn">{text.calledOffNews.other}</p>}
      <Prospects sale={sale} state={state} />
      {state !== 'ended' && <SignIn label={canBuy ? toBuy : text.signIn} />}
    </>
  );
}

function AcceptFewer({ value, set }: { value: boolean; set: (value: boolean) => void }): VNode {
  const text = useText();
  return (
    <label class="accept-fewer">
      <input type="checkbox" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
      <span>
        {text.acceptFewer} <small>{value ? text.fewerTerms : text.allTerms}</small>
      </span>
    </label>
  );
}

type Props = {
  sale: Sale;
  state: SaleState;
  now: number;
  /** The server refused the price that is shown. It usually tells the right one. */
  onRepriced: (price: ShownPrice | undefined) => void;
};

/** The signed-in buyer's part of a sale's page: the button, and whatever came of it. */
export function Purchase({ sale, state, now, onRepriced }: Props): VNode {
  const { api } = useSite();
  const { count, money } = useFormat();
  const text = useText();
  const drop = `/api/sales/${sale.id}`;
  const claim = useClaim(drop);
  const { step, result, refusal } = claim.progress;
  const [chosen, setQuantity] = useState(1);
  const quantity = Math.min(chosen, sale.maxPerBuyer);
  const [acceptFewer, setAcceptFewer] = useState(true);
  const price = { priceMinor: sale.priceMinor, currency: sale.currency };
  const priceChange = usePriceChange(price);
  usePolling(() => claim.refresh(), resultWatchMs(result, state, now));
  useEffect(() => {
    // Advice to choose fewer is out of date once none are left.
    if (state === 'open' || state === 'ended' || refusal === 'not_enough_left') claim.forgetRefusal();
    if (sale.calledOff) void claim.refresh();
  }, [state, sale.calledOff]);

  const mayClaim = !holds(result) && (state === 'open' || state === 'upcoming');
  // Browsers offer Web Crypto to HTTPS and localhost only.
  const cannotProve = sale.challenge && !isSecureContext;
  const needsProof =
    sale.challenge && !cannotProve && mayClaim && Date.parse(sale.startsAt) - now < PROVE_AHEAD_MS;
  const proof = useProof(drop, needsProof && !step);
  const prove = sale.challenge ? proof.take : undefined;

  async function atShownPrice(ask: () => Promise<Refusal | undefined>): Promise<void> {
    priceChange.acknowledge();
    const answer = await ask();
    if (answer?.code === 'price_changed') onRepriced(priceIn(answer));
  }
  const buy = (): Promise<void> => atShownPrice(() => claim.claim({ quantity, price, prove }));
  const join = (fewerWillDo: boolean): Promise<void> =>
    atShownPrice(() =>
      claim.change(async () => {
        const altcha = await prove?.();
        if (altcha instanceof Refusal) return altcha;
        const body = { ...price, quantity, acceptFewer: fewerWillDo, altcha };
        return api.call('POST', `${drop}/waitlist`, { body });
      }),
    );

  // Units are on open sale beside a line only if all who wait hold out for more.
  const onOpenSale = state === 'open' && sale.mode === 'first_come' ? sale.remaining : 0;
  async function leave(): Promise<void> {
    if (onOpenSale > 0) setQuantity(onOpenSale);
    await claim.change(() => api.call('DELETE', `${drop}/waitlist`));
  }

  const mayJoin = sale.waitlist && !holds(result);
  const offersLine = mayJoin && state === 'sold_out';
  const offersWaitForAll = mayJoin && onOpenSale > 0 && onOpenSale < quantity;
  const labels = {
    ...text.states,
    upcoming: text.notYet,
    open: sale.mode === 'raffle' ? text.enter : text.buy,
    ...(offersLine && { sold_out: text.joinLine }),
    ...(sale.calledOff && { ended: text.calledOff }),
  };
  const inWords = ({ priceMinor, currency }: ShownPrice): string => money(priceMinor, currency);
  const priceNews = priceChange.was && text.priceChanged(inWords(priceChange.was), inWords(price));
  const refusals = { ...text.refusals, ...(priceNews && { price_changed: text.priceRefused(priceNews) }) };
  return (
    <>
      {(mayClaim || offersLine) && sale.maxPerBuyer > 1 && (
        <Quantity value={quantity} max={sale.maxPerBuyer} set={setQuantity} />
      )}
      {offersLine && quantity > 1 && <AcceptFewer value={acceptFewer} set={setAcceptFewer} />}
      {!holds(result) && (
        <Action
          busy={Boolean(step)}
          disabled={cannotProve || priceChange.held || !(state === 'open' || offersLine)}
          onClick={offersLine ? () => join(acceptFewer) : buy}
          onIgnored={priceChange.prolong}
        >
          {step ? text.steps[step] : labels[state]}
        </Action>
      )}
      <ClaimStatus progress={claim.progress} refusals={refusals}>
        {priceNews && refusal !== 'price_changed' && (mayClaim || offersLine) && (
          <p class="notice warn">{priceNews}</p>
        )}
        {!refusal && (!step || holds(result)) && <Outcome result={result} sale={sale} state={state} />}
        {result.status === 'waiting' && onOpenSale > 0 && (
          <p class="notice">{text.takeInstead(onOpenSale, count(onOpenSale))}</p>
        )}
      </ClaimStatus>
      {offersWaitForAll && (
        <>
          <p class="hint">{text.tooFewLeft(count(onOpenSale))}</p>
          <Action
            class="button"
            disabled={cannotProve || priceChange.held || Boolean(step)}
            onClick={() => join(false)}
            onIgnored={priceChange.prolong}
          >
            {text.waitForAll(quantity)}
          </Action>
        </>
      )}
      {refusal === 'limit_reached' && (
        <Link class="button" href="/orders">
          {text.ordersTitle}
        </Link>
      )}
      {result.status === 'ordered' && (
        <>
          <OrderMoney order={result.order} />
          {!sale.calledOff && (
            <OrderActions
              order={result.order}
              maxAttempts={sale.maxAttempts}
              onChange={() => claim.refresh()}
            />
          )}
        </>
      )}
      {(!holds(result) || result.status === 'waiting') && <Prospects sale={sale} state={state} />}
      {result.status === 'waiting' && !sale.calledOff && (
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
