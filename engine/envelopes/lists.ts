import type { AdminEnvelope, AdminShare, MyEnvelope, Share } from '../../core/api/envelopes.ts';
import type { Page } from '../../core/api/fields.ts';
import type { Buyer } from '../../core/claim.ts';
import { type EnvelopeDrop, withoutKind, withoutQueue } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import { listShares, liveClaimsOf } from '../../db/claims.ts';
import { allDrops, envelopesOfUser } from '../../db/drop-lists.ts';
import { groupIdOf, publicCampaign } from '../campaigns/campaigns.ts';
import type { Members } from '../campaigns/members.ts';
import type { Engine } from '../engine.ts';
import { adminEnvelopeView, envelopeViewFor, shareView } from './views.ts';

export async function listEnvelopes(
  { db, shop }: Engine,
  { campaignId, after }: { campaignId?: string; after?: string },
): Promise<Page<AdminEnvelope>> {
  const { items, next } = await allDrops<EnvelopeDrop>(db, 'envelope', {
    groupId: campaignId && groupIdOf(campaignId),
    after,
  });
  return { items: items.map((envelope) => adminEnvelopeView(shop.state, envelope)), next };
}

/** Those that a user has sent or has a share of. */
export async function listEnvelopesOf(
  { db, shop }: Engine,
  userId: string,
  after?: string,
): Promise<Page<MyEnvelope>> {
  const { items, next } = await envelopesOfUser(db, userId, after);
  const claims = await liveClaimsOf(
    db,
    items.map(({ id }) => ({ dropId: id, userId })),
  );
  const shares = claims.filter((claim) => claim.status === 'claimed');
  const mine = items.map((envelope): MyEnvelope => {
    const share = shares.find(({ dropId }) => dropId === envelope.id);
    return {
      ...envelopeViewFor(shop.state, userId, withoutQueue(envelope)),
      sent: envelope.senderId === userId,
      share: share ? { id: share.id, amountMinor: share.amountMinor } : null,
    };
  });
  return { items: mine, next };
}

export async function sharesOf({ db }: Engine, envelope: EnvelopeDrop, after = 0): Promise<Page<AdminShare>> {
  const { items, next } = await listShares(db, envelope.id, after);
  return { items: items.map((share) => shareView(envelope, share)), next };
}

/** Who got what as another user may see it: by name, never by user id. In a campaign for members, only they may. */
export async function sharesSeenBy(
  engine: Engine,
  members: Members,
  buyer: Buyer,
  envelope: EnvelopeDrop,
  after = 0,
): Promise<Page<Share> | Refusal> {
  const campaign = envelope.groupId && (await publicCampaign(engine, withoutKind(envelope.groupId)));
  if (campaign instanceof Refusal) return campaign;
  if (campaign && !(await members.isEnrolled(campaign, buyer))) return new Refusal('not_enrolled');
  const { items, next } = await engine.reads.get(`shares ${envelope.id} ${envelope.version} ${after}`, () =>
    sharesOf(engine, envelope, after),
  );
  return {
    items: items.map(({ name, amountMinor, luckiest, ...share }) => ({
      name,
      amountMinor,
      mine: share.userId === buyer.userId,
      luckiest,
    })),
    next,
  };
}
