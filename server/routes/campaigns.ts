import { Campaign, type CampaignInput } from '../../core/api/campaigns.ts';
import { Batcher } from '../../core/batcher.ts';
import { type EnvelopeDrop, isVisible, type Snapshot } from '../../core/drop.ts';
import { noSuch, Refusal } from '../../core/refusal.ts';
import { envelopeView } from '../../core/views.ts';
import { transact } from '../../db/connect.ts';
import { nextInCampaign } from '../../db/drop-lists.ts';
import { addMembers, type Member, memberKey, membersAmong, readGroups } from '../../db/groups.ts';
import { groupIdOf } from '../../engine/campaigns.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { ByDropId } from './inputs.ts';

export function campaignRoutes({ engine, reads }: Parts): Route[] {
  const { db, catalog } = engine;
  const enrolments = new Batcher((members: Member[]) =>
    transact(db, (trx) => addMembers(trx, members)).then(() => []),
  );
  const memberships = new Batcher(async (candidates: Member[]) => {
    const members = new Set((await membersAmong(db, candidates)).map(memberKey));
    return candidates.map((candidate) => members.has(memberKey(candidate)));
  });

  async function timetable(
    groupId: string,
  ): Promise<{ terms: CampaignInput; next: EnvelopeDrop[] } | undefined> {
    const terms = (await readGroups(db, [groupId]))[0]?.campaign;
    return terms ? { terms, next: await nextInCampaign(db, groupId, Date.now()) } : undefined;
  }

  async function campaignOf(id: string): Promise<Campaign | Refusal> {
    const found = await reads.get(`campaign ${id}`, () => timetable(groupIdOf(id)));
    if (!found) return noSuch('campaign');
    const now = Date.now();
    const announced = found.next.filter((drop) => isVisible(drop, now) && now < drop.endsAt);
    // One that is empty is shown until its time is up, unless the next is announced by then.
    const shown = announced.find(({ remaining }) => remaining > 0) ?? announced[0];
    const snapshot = shown && ((await catalog.get(shown.id)) as Snapshot<EnvelopeDrop> | undefined);
    const { budgetMinor: _private, ...terms } = found.terms;
    return { id, ...terms, envelope: snapshot ? envelopeView(snapshot, now) : null };
  }

  return [
    route({
      method: 'get',
      path: '/api/campaigns/:id',
      summary: 'A campaign, with its announced or open envelope',
      access: { limit: 'read', optional: true },
      params: ByDropId,
      returns: Campaign,
      async handle({ params: { id }, who }) {
        const campaign = await campaignOf(id);
        if (campaign instanceof Refusal) return campaign;
        if (!who) {
          const reply = Reply.shared(campaign);
          reply.headers.vary = 'Authorization, Origin';
          return reply;
        }
        const enrolled =
          campaign.enrolment === 'none' ||
          (await memberships.add({ groupId: groupIdOf(id), userId: who.userId }));
        return { ...campaign, enrolled };
      },
    }),

    route({
      method: 'post',
      path: '/api/campaigns/:id/enrolment',
      summary: 'Enrol in a campaign',
      access: { limit: 'write' },
      params: ByDropId,
      returns: Campaign,
      async handle({ params: { id }, who: { userId } }) {
        const campaign = await campaignOf(id);
        if (campaign instanceof Refusal) return campaign;
        if (campaign.enrolment === 'operator')
          return new Refusal('forbidden', "The operator chooses this campaign's members.");
        if (campaign.enrolment === 'self') await enrolments.add({ groupId: groupIdOf(id), userId });
        return { ...campaign, enrolled: true };
      },
    }),
  ];
}
