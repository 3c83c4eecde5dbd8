import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminCampaign } from '../../../core/api/campaigns.ts';
import { type Format, useFormat } from '../../shared/format.ts';
import { resumed } from '../drafts.ts';
import { create, useEdit } from '../edit.ts';
import { useResource } from '../load.ts';
import { timeZone } from '../local-time.ts';
import { timeZoneChoices } from '../parts/control.tsx';
import { currencyField, type Field, type Values } from '../parts/form-values.ts';
import type { FormProps } from '../parts/form.tsx';
import { Await } from '../parts/page.tsx';
import { RecordForm } from '../parts/record-form.tsx';
import { useSession } from '../session.ts';
import { type Text, useText } from '../text/text.ts';

const DEFAULTS = { dailyLimit: 3, noticeSeconds: 60, openSeconds: 15, enrolment: 'self' };

/** A campaign may be stored without a currency. None is guessed for it, as that would decide what its budget is worth. */
function moneyFields(t: Text, format: Format, locked: boolean, campaign?: AdminCampaign): Field[] {
  const text = t.campaignForm;
  const budget: Field = { name: 'budgetMinor', kind: 'money', hint: text.budget };
  const currency: Field = { ...currencyField(locked), hint: locked ? text.locked : text.currency };
  if (campaign?.currency !== null) return [budget, currency];
  const { budgetMinor } = campaign;
  return [
    budgetMinor === null ? budget : { ...budget, hint: text.bareBudget(format.count(budgetMinor)) },
    {
      ...currency,
      required: budgetMinor !== null,
      choices: [['', text.noCurrency], ...(currency.choices ?? [])],
    },
  ];
}

function useGroups(campaign?: AdminCampaign): FormProps['groups'] {
  const t = useText();
  const format = useFormat();
  const text = t.campaignForm;
  const locked = campaign !== undefined && campaign.committedMinor > 0;
  return [
    {
      title: t.kinds.campaign,
      about: t.campaigns.about,
      fields: [
        { name: 'title', kind: 'text', required: true },
        !campaign && { name: 'id', kind: 'id', required: true, hint: t.form.id },
        ...moneyFields(t, format, locked, campaign),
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
          locked,
          choices: timeZoneChoices(campaign?.timeZone ?? timeZone()),
          hint: locked ? text.locked : text.timeZone,
        },
      ],
    },
  ];
}

export function NewCampaign(): VNode {
  const t = useText();
  const { api } = useSession();
  const [initial] = useState<Values>({ ...DEFAULTS, timeZone: timeZone(), currency: t.common.usualCurrency });
  return (
    <RecordForm
      kind="campaigns"
      title={t.campaigns.create}
      groups={useGroups()}
      initial={initial}
      save={({ id, ...values }) => create(api, `/api/admin/campaigns/${id as string}`, values)}
    />
  );
}

function CampaignEditor({ campaign }: { campaign: AdminCampaign }): VNode {
  const t = useText();
  const { seen, save } = useEdit('campaign', resumed(campaign));
  return (
    <RecordForm
      kind="campaigns"
      id={seen.id}
      title={t.campaigns.edit}
      groups={useGroups(seen)}
      basis={seen}
      initial={seen}
      save={(_values, changed) => save(changed)}
    />
  );
}

export function EditCampaign({ id }: { id: string }): VNode {
  const loaded = useResource<AdminCampaign>(`/api/admin/campaigns/${id}`);
  return <Await loaded={loaded}>{(campaign) => <CampaignEditor campaign={campaign} />}</Await>;
}
