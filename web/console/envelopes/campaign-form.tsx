import type { VNode } from 'preact';
import type { AdminCampaign } from '../../../core/api/campaigns.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useResource } from '../load.ts';
import { timeZone } from '../local-time.ts';
import { timeZoneChoices } from '../parts/control.tsx';
import { currencyField, type Values } from '../parts/form-values.ts';
import { Await } from '../parts/page.tsx';
import { RecordForm } from '../parts/record-form.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';

const DEFAULTS = { dailyLimit: 3, noticeSeconds: 60, openSeconds: 15, enrolment: 'self' };

function CampaignForm({ campaign }: { campaign?: AdminCampaign }): VNode {
  const t = useText();
  const { api } = useSession();
  const text = t.campaignForm;

  async function save(values: Values, changed: Values): Promise<AdminCampaign | Refusal> {
    const path = `/api/admin/campaigns/${campaign?.id ?? values.id}`;
    const stored = campaign && (await api.get<AdminCampaign>(path));
    if (stored instanceof Refusal) return stored;
    const body = {
      ...(stored ?? values),
      ...changed,
      id: undefined,
      currency: undefined,
      committedMinor: undefined,
    };
    return api.call('PUT', path, { body });
  }

  return (
    <RecordForm
      kind="campaigns"
      id={campaign?.id}
      title={campaign ? t.campaigns.edit : t.campaigns.create}
      initial={{
        ...DEFAULTS,
        timeZone: timeZone(),
        ...campaign,
        currency: campaign?.currency ?? t.common.usualCurrency,
      }}
      save={save}
      groups={[
        {
          title: t.kinds.campaign,
          about: t.campaigns.about,
          fields: [
            { name: 'title', kind: 'text', required: true },
            !campaign && { name: 'id', kind: 'id', required: true, hint: t.form.id },
            { name: 'budgetMinor', kind: 'money', hint: text.budget },
            { ...currencyField(Boolean(campaign?.currency)), hint: text.currency },
          ],
        },
        {
          title: text.rules,
          fields: [
            { name: 'enrolment', kind: 'choice', choices: Object.entries(t.enrolments) },
            { name: 'dailyLimit', kind: 'count', required: true },
            { name: 'noticeSeconds', kind: 'count', required: true, hint: text.notice },
            { name: 'openSeconds', kind: 'count', required: true },
            {
              name: 'timeZone',
              kind: 'choice',
              choices: timeZoneChoices(campaign?.timeZone ?? timeZone()),
              hint: text.timeZone,
            },
          ],
        },
      ]}
    />
  );
}

export const NewCampaign = (): VNode => <CampaignForm />;

export function EditCampaign({ id }: { id: string }): VNode {
  const loaded = useResource<AdminCampaign>(`/api/admin/campaigns/${id}`);
  return <Await loaded={loaded}>{(campaign) => <CampaignForm campaign={campaign} />}</Await>;
}
