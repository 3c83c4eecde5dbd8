import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { ClaimStatus } from '../claim/claim-status.tsx';
import { holds, type ShownPrice } from '../claim/claim.ts';
import { useProof } from '../claim/use-proof.ts';
import { useRefusal } from '../claim/use-refusal.ts';
import { OrderActions } from '../orders/order-actions.tsx';
import { OrderMoney } from '../orders/order-money.tsx';
import { useClaim } from '../own/use-own.ts';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { useInView } from '../parts/in-view.ts';
import { Refused } from '../parts/refused.tsx';
import { LapseWarning, SignIn } from '../parts/sign-in.tsx';
import { isFarBack } from '../queue/place.ts';
import { NotifyMe, useTurnAlert } from '../queue/turn-alert.tsx';
import { useTurn } from '../queue/use-turn.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { Leave } from './leave.tsx';
import { Obstacle } from './obstacle.tsx';
import { Outcome, Prospects } from './outcome.tsx';
import { entryFrom, fullTitleOf, type Product } from './products.ts';
import { usePriceChange } from './use-price-change.ts';
import { AcceptFewer, Quantity } from './wish-fields.tsx';

/** Early enough for a slow phone, late enough that the proof is still good at the start. */
const PROVE_AHEAD_MS = 5 * 60_000;

const priceIn = ({ faults }: Refusal): ShownPrice | undefined =>
  faults.find(({ code }) => code === 'price_is')?.params as ShownPrice | undefined;

export function SignedOut({ sale, state }: { sale: Sale; state: SaleState }): VNode {
  const text = useText();
  const canBuy = state === 'open' || state === 'upcoming';
  const toBuy = { first_come: text.signInToBuy, raffle: text.signInToEnter, queue: text.signInToQueue }[
    sale.mode
  ];
  return (
    <>
      <Prospects sale={sale} state={state} />
      <div class="purchase">
        {sale.calledOff && <p class="notice warn">{text.calledOffNews.other}</p>}
        {state !== 'ended' && <SignIn label={canBuy ? toBuy : text.signIn} />}
      </div>
    </>
  );
}

type Props = {
  /** With the buyer's own start. */
  sale: Sale;
  product: Product;
  state: SaleState;
  now: number;
  choose: (saleId: string) => void;
  reload: () => unknown;
  /** The server refused the price that is shown. It usually tells the right one. */
  onRepriced: (price: ShownPrice | undefined) => void;
};

/** The signed-in buyer's part of a sale's page: the button, and whatever came of it. */
export function Purchase({ sale, product, state, now, choose, reload, onRepriced }: Props): VNode {
  const { api } = useSite();
  const { count, money } = useFormat();
  const text = useText();
  const drop = `/api/sales/${sale.id}`;
  const isQueue = sale.mode === 'queue';
  const claim = useClaim(drop, {
    rests: ({ isKnown, progress }) => isQueue && (!isKnown || isFarBack(progress.result, sale)),
  });
  const { step, result, elsewhere } = claim.progress;
  useTurn(claim, sale, reload);
  useTurnAlert(result, fullTitleOf(sale));
  const [chosen, setQuantity] = useState(1);
  const quantity = Math.min(chosen, sale.maxPerBuyer);
  const [acceptFewer, setAcceptFewer] = useState(true);
  const price = { priceMinor: sale.priceMinor, currency: sale.currency };
  const priceChange = usePriceChange(price);
  const refusal = useRefusal(claim.progress, state, {
    not_enough_left: sale.remaining > 0 && sale.remaining < quantity,
    price_changed: priceChange.was !== undefined && state !== 'ended',
  });

  const obstacle = holds(result) || state === 'ended' ? undefined : claim.progress.obstacle;
  const isFree = !holds(result) && !obstacle;
  const mayClaim = isFree && (state === 'open' || state === 'upcoming');
  const isOpen = state === 'open' || (isQueue && state === 'upcoming' && now >= entryFrom(sale));
  // Browsers offer Web Crypto to HTTPS and localhost only.
  const cannotProve = sale.challenge && !isSecureContext;
  const needsProof = sale.challenge && !cannotProve && mayClaim && entryFrom(sale) - now < PROVE_AHEAD_MS;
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

  const withdrawFrom = (saleId: string): Promise<Refusal | undefined> =>
    claim.change(() => api.call('DELETE', `/api/sales/${saleId}/entry`));
  async function switchFrom(saleId: string): Promise<void> {
    if (!(await withdrawFrom(saleId))) await buy();
  }
  const maySwitch = isOpen && !cannotProve && !priceChange.held && sale.mode !== 'first_come';

  // Units are on open sale beside a line only if all who wait hold out for more.
  const onOpenSale = state === 'open' && sale.mode === 'first_come' ? sale.remaining : 0;
  async function leave(): Promise<void> {
    if (onOpenSale > 0) setQuantity(onOpenSale);
    await withdrawFrom(sale.id);
  }

  const mayJoin = sale.waitlist && isFree;
  const offersLine = mayJoin && state === 'sold_out';
  const offersWaitForAll = mayJoin && onOpenSale > 0 && onOpenSale < quantity;
  const labels = {
    ...text.states,
    upcoming: text.notYet,
    open: { first_come: text.buy, raffle: text.enter, queue: text.joinQueue }[sale.mode],
    ...(offersLine && { sold_out: text.joinLine }),
    ...(sale.calledOff && { ended: text.calledOff }),
  };
  const inWords = ({ priceMinor, currency }: ShownPrice): string => money(priceMinor, currency);
  const priceNews = priceChange.was && text.priceChanged(inWords(priceChange.was), inWords(price));
  const isRepriced = priceNews && refusal?.code === 'price_changed';
  // Until the answer is in, the last unit may be this buyer's own.
  const isWaitingForAnswer = step !== undefined && !holds(result);
  const awaitsTurn = result.status === 'waiting' || result.status === 'entered';
  // The obstacle says the same.
  const isTold = result.status === 'rejected' && result.reason === obstacle && obstacle !== 'limit_reached';
  const panel = useInView<HTMLDivElement>(refusal?.code ?? (holds(result) && result.status));
  return (
    <>
      {(mayClaim || offersLine || (maySwitch && elsewhere?.status === 'entered')) && sale.maxPerBuyer > 1 && (
        <Quantity value={quantity} max={sale.maxPerBuyer} set={setQuantity} />
      )}
      {offersLine && quantity > 1 && <AcceptFewer value={acceptFewer} set={setAcceptFewer} />}
      {((isFree && !isWaitingForAnswer) || awaitsTurn) && <Prospects {...{ sale, state, result }} />}
      <div class="purchase" ref={panel}>
        {product.choices.length > 1 && isFree && (
          <p class="hint chosen">
            {text.chosen(product.choices.find((it) => it.sale.id === sale.id)?.label ?? '')}
          </p>
        )}
        <ClaimStatus step={step}>
          {isRepriced ? (
            <p class="notice bad">{text.priceRefused(priceNews)}</p>
          ) : (
            <Refused refusal={refusal} />
          )}
          {priceNews && !isRepriced && (mayClaim || offersLine) && <p class="notice warn">{priceNews}</p>}
          {(!refusal || awaitsTurn) && !isWaitingForAnswer && !isTold && (
            <Outcome result={result} sale={sale} state={state} />
          )}
          {obstacle && (
            <Obstacle
              {...{ obstacle, elsewhere, product, choose }}
              switchFrom={maySwitch ? switchFrom : undefined}
              busy={Boolean(step)}
            />
          )}
          {result.status === 'waiting' && onOpenSale > 0 && (
            <p class="notice">{text.takeInstead(onOpenSale, count(onOpenSale))}</p>
          )}
          {(mayClaim || (isQueue && awaitsTurn)) && state === 'upcoming' && (
            <LapseWarning startsAt={sale.startsAt} />
          )}
          {cannotProve && (mayClaim || offersLine) && <p class="notice warn">{text.needsHttps}</p>}
        </ClaimStatus>
        {result.status === 'ordered' && <OrderMoney order={result.order} />}
        {isFree && (
          <Action
            busy={Boolean(step)}
            disabled={cannotProve || priceChange.held || !(isOpen || offersLine)}
            onClick={offersLine ? () => join(acceptFewer) : buy}
            onIgnored={priceChange.prolong}
          >
            {step ? text.steps[step] : labels[isOpen ? 'open' : state]}
          </Action>
        )}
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
        {result.status === 'ordered' && !sale.calledOff && (
          <OrderActions order={result.order} maxAttempts={sale.maxAttempts} />
        )}
      </div>
      {awaitsTurn && isQueue && !sale.calledOff && <NotifyMe />}
      {awaitsTurn && <Leave {...{ sale, state, result, leave }} busy={Boolean(step)} />}
      {needsProof && !step && (
        <p class="hint">
          {proof.ready ? <Icon name="shield" /> : <span class="spinner" />}
          {proof.ready ? text.proofReady : text.proofRunning}
        </p>
      )}
    </>
  );
}
