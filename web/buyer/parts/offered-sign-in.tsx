import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Refusal } from '../../../core/refusal.ts';
import { Api } from '../../shared/api.ts';
import { useTitle } from '../../shared/router.tsx';
import { useResource } from '../resource.ts';
import { isPassing } from '../retry.ts';
import { type Buyer, buyerOf } from '../session.ts';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { Action } from './action.tsx';
import { Pending } from './placeholder.tsx';

/** Until the server has taken a token, even the id in it may be made up. */
async function verified(token: string): Promise<Buyer | Refusal> {
  const buyer = buyerOf(token);
  if (!buyer) return new Refusal('unauthenticated');
  const answer = await new Api(token).get('/api/orders');
  return answer instanceof Refusal ? answer : buyer;
}

/** The id comes first and alone, because the name is whatever the account's holder chose. */
function Identity({ buyer: { id, name } }: { buyer: Buyer }): VNode {
  const text = usePageText();
  return (
    <dl class="notice identity">
      <dt>{text.accountId}</dt>
      <dd class="account-id">
        <bdi>{id}</bdi>
      </dd>
      {name !== id && (
        <>
          <dt>{text.accountName}</dt>
          <dd class="account-name">
            <bdi>{name}</bdi>
          </dd>
        </>
      )}
    </dl>
  );
}

/** Stands in for the page while a link offers a sign-in that this browser did not start. */
export function OfferedSignIn({ token }: { token: string }): VNode {
  const { buyer, signIn, declineOffer } = useSite();
  const text = usePageText();
  const { data: offered, refusal } = useResource(() => verified(token));
  const isRenewal = offered !== undefined && offered.id === buyer?.id;
  useTitle(text.signIn);
  useEffect(() => {
    if (isRenewal) signIn(offered);
  }, [isRenewal]);

  const asks = offered && !isRenewal;
  const broken = refusal && !isPassing(refusal);
  return (
    <section class="card offered-sign-in">
      <div class="stack" role="alert">
        {broken && <h1>{text.brokenSignIn}</h1>}
        {asks && (
          <>
            <h1>{text.offerTitle}</h1>
            <p>{text.offerLead}</p>
            <Identity buyer={offered} />
            {buyer && <p class="notice warn">{text.offerReplaces(buyer.id)}</p>}
          </>
        )}
      </div>
      {!asks && !broken && <Pending refusal={refusal} />}
      <Action onClick={declineOffer}>{buyer ? text.keepAccount : text.staySignedOut}</Action>
      {asks && (
        <Action class="button large" onClick={() => signIn(offered)}>
          {text.acceptOffer}
        </Action>
      )}
    </section>
  );
}
