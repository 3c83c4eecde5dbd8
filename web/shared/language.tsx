import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { recall, remember } from './storage.ts';

export type Language = 'en' | 'zh';

type Choice = {
  language: Language;
  /** For Intl: the language, with the browser's region where it has one. */
  locale: string;
  choose: (language: Language) => void;
};

const LanguageContext = createContext<Choice>({ language: 'en', locale: 'en', choose: () => {} });

function preferredLanguage(): Language {
  const tag = [recall('language') ?? '', ...navigator.languages].find((it) => /^(en|zh)\b/.test(it));
  return tag?.startsWith('zh') ? 'zh' : 'en';
}

const localeOf = (language: Language): string =>
  language === 'zh' ? 'zh-CN' : (navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? 'en');

export function LanguageProvider({ children }: { children: ComponentChildren }): VNode {
  const [language, setLanguage] = useState(preferredLanguage);
  const choice = useMemo(
    (): Choice => ({
      language,
      locale: localeOf(language),
      choose(chosen) {
        remember('language', chosen);
        setLanguage(chosen);
      },
    }),
    [language],
  );
  useLayoutEffect(() => {
    document.documentElement.lang = choice.locale;
  }, [choice]);
  return <LanguageContext.Provider value={choice}>{children}</LanguageContext.Provider>;
}

/** Speaks the language of a page that is not ours, and leaves that page as it is. */
export function LanguageOf({ tag, children }: { tag: string; children: ComponentChildren }): VNode {
  const choice = useMemo((): Choice => {
    const language = tag ? (/^zh\b/i.test(tag) ? 'zh' : 'en') : preferredLanguage();
    return { language, locale: localeOf(language), choose: () => {} };
  }, [tag]);
  return <LanguageContext.Provider value={choice}>{children}</LanguageContext.Provider>;
}

export const useLanguage = (): Choice => useContext(LanguageContext);

/** Makes the hook that looks up an app's messages. The types see to it that no translation is missing. */
export function messagesHook<Messages>(catalogues: Record<Language, Messages>): () => Messages {
  return () => catalogues[useLanguage().language];
}

/** Names the other language in that language, for whoever cannot read this one. */
export function LanguageSwitch(): VNode {
  const { language, choose } = useLanguage();
  const other = language === 'en' ? 'zh' : 'en';
  return (
    <button type="button" class="button quiet small" lang={localeOf(other)} onClick={() => choose(other)}>
      {other === 'zh' ? '中文' : 'English'}
    </button>
  );
}
