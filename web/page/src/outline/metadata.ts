// Collects a page's meta tags, JSON-LD, headings and links as JSON, with one entry on each line.
import { attribute, shorten } from '../dom';
import { plainText } from './model';
import { readUncached } from './read-outline';

const MAX_VALUE_CHARS = 1000;
const MAX_JSON_LD_CHARS = 500_000;
/** Meta tags with these names hold credentials, such as anti-forgery tokens, and are left out. */
const CREDENTIAL = /csrf|xsrf|token|nonce|secret/i;

function metaTags(): Record<string, string | string[]> {
  const tags = [...document.querySelectorAll('meta[content]')].flatMap((tag) => {
    const key = attribute(tag, 'property') ?? attribute(tag, 'name') ?? attribute(tag, 'itemprop');
    return key && !CREDENTIAL.test(key)
      ? { key, value: shorten(attribute(tag, 'content') ?? '', MAX_VALUE_CHARS) }
      : [];
  });
  const grouped = [...Map.groupBy(tags, ({ key }) => key)].map(
    ([key, all]) => [key, all.map(({ value }) => value)] as const,
  );
  return Object.fromEntries(grouped.map(([key, values]) => [key, values.length > 1 ? values : values.join()]));
}

function linkedData(): unknown[] {
  return [...document.querySelectorAll('script[type="application/ld+json" i]')].map(({ textContent }) => {
    try {
      return JSON.parse(textContent.slice(0, MAX_JSON_LD_CHARS)) as unknown;
    } catch {
      return { unreadable: shorten(textContent.trim(), MAX_VALUE_CHARS) };
    }
  });
}

export function metadataOf(scope: Element | undefined): string {
  const lines = readUncached(scope, false).map(({ line }) => line);
  const links = new Map<string, string>();
  for (const { element, name } of lines.flatMap(({ marks }) => marks)) {
    const href = element instanceof HTMLAnchorElement && !attribute(element, 'href')?.startsWith('#') && element.href;
    if (href && /^(https?|mailto|tel):/.test(href) && !links.has(href)) links.set(href, name);
  }
  const metadata = {
    title: document.title,
    url: location.href,
    language: document.documentElement.lang || undefined,
    canonical: document.querySelector<HTMLLinkElement>('link[rel=canonical]')?.href,
    meta: metaTags(),
    jsonLd: linkedData(),
    headings: lines.flatMap((line) => (line.level ? { level: line.level, text: plainText(line) } : [])),
    links: [...links].map(([href, text]) => ({ text, href: shorten(href, 2000) })),
  };
  const json = (value: unknown) => JSON.stringify(value).replaceAll('\x7f', '');
  const entries = Object.entries(metadata).flatMap(([key, value]) => {
    if (value === undefined) return [];
    return `"${key}":${Array.isArray(value) && value.length ? `[\n${value.map(json).join(',\n')}\n]` : json(value)}`;
  });
  return `{\n${entries.join(',\n')}\n}`;
}
