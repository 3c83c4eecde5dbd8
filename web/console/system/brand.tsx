import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Brand } from '../../../core/api/site.ts';
import { Refusal } from '../../../core/refusal.ts';
import { keepDraft, recallDraft } from '../drafts.ts';
import { useResource } from '../load.ts';
import type { Field, Texts, Values } from '../parts/form-values.ts';
import { Form } from '../parts/form.tsx';
import { Await, PageHead } from '../parts/page.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { BrandPreview, LINKS } from './brand-preview.tsx';

const PATH = '/api/admin/site';
const ADDRESS = '/admin/brand';

function BrandEditor({ opened }: { opened: Brand }): VNode {
  const t = useText();
  const { api, announce } = useSession();
  // Each round is a fresh form.
  const [{ saved, round }, setState] = useState({ saved: opened, round: 0 });
  const [typed, setTyped] = useState(() => recallDraft(ADDRESS)?.typed);

  function keep(texts: Texts | undefined): void {
    keepDraft(ADDRESS, texts && { typed: texts });
    setTyped(texts);
  }

  function startFrom(brand: Brand): void {
    keep(undefined);
    setState({ saved: brand, round: round + 1 });
  }

  /** The call replaces every field, so those that were not touched are sent as they are by now. */
  async function save(_values: Values, changed: Values): Promise<Refusal | undefined> {
    const current = await api.get<Brand>(PATH);
    if (current instanceof Refusal) return current;
    const brand = await api.call<Brand>('PUT', PATH, { body: { ...current, ...changed } });
    if (brand instanceof Refusal) return brand;
    announce(t.brand.saved);
    startFrom(brand);
    return undefined;
  }

  const look: Field[] = [
    { name: 'name', kind: 'text', required: true },
    { name: 'accentColor', kind: 'text', hint: t.brand.accentColor },
    { name: 'logoUrl', kind: 'text', hint: t.saleForm.imageUrl },
  ];
  return (
    <>
      <BrandPreview brand={{ ...saved, ...typed }} />
      <Form
        key={round}
        groups={[
          { title: t.brand.look, about: t.brand.lookAbout, fields: look },
          {
            title: t.brand.linksTitle,
            about: t.saleForm.imageUrl,
            fields: LINKS.map((name) => ({ name, kind: 'text' })),
          },
        ]}
        initial={saved}
        draft={typed}
        submitLabel={t.common.save}
        onType={keep}
        onSubmit={save}
      >
        {typed && (
          <>
            <span class="hint">{t.brand.unsaved}</span>
            <button type="button" class="button" onClick={() => startFrom(saved)}>
              {t.common.discard}
            </button>
          </>
        )}
      </Form>
    </>
  );
}

export function BrandPage(): VNode {
  const t = useText();
  const mayWrite = useMay()('write', 'sales');
  const loaded = useResource<Brand>(PATH);
  return (
    <>
      <PageHead title={t.nav.brand} about={t.brand.about}>
        <a class="button small" href="/">
          {t.common.publicPage}
        </a>
      </PageHead>
      <Await loaded={loaded}>
        {(brand) => (mayWrite ? <BrandEditor opened={brand} /> : <BrandPreview brand={brand} />)}
      </Await>
    </>
  );
}
