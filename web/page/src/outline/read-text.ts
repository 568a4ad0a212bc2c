// Reads a page's text as Markdown, plain text, HTML or metadata.
import type { PageText, ReadText } from '../../../protocol';
import { elementOf, idOf, isVisible, queryAll, scopesIn } from '../dom';
import { findCovers } from '../dom/legibility';
import { editorText } from './editors';
import { HtmlRenderer } from './html-renderer';
import { metadataOf } from './metadata';
import { TextRenderer } from './text-renderer';

/** A `main` with less than this share of the page's text probably does not hold the real content. */
const MIN_MAIN_SHARE = 0.1;
const MIN_ARTICLE_SHARE = 0.4;

/** The page's main content and any dialogs over it. Empty if the page does not mark its main content. */
function mainContent(body: Element): Element[] {
  const scopes = scopesIn(document);
  const visible = (selector: string) => queryAll(selector, document, scopes).slice(0, 100).filter(isVisible);
  const lengthOf = (element: Element) => (element instanceof HTMLElement ? element.innerText.length : 0);
  const only = (selector: string, share: number) => {
    const [first, ...others] = visible(selector);
    if (!first || others.some((other) => !first.contains(other))) return undefined;
    return lengthOf(first) > 2000 || first.querySelector('iframe, slot') || lengthOf(first) >= lengthOf(body) * share
      ? first
      : undefined;
  };
  const main =
    only('main, [role=main]', MIN_MAIN_SHARE) ??
    only('article', MIN_ARTICLE_SHARE) ??
    only('#content, #main', MIN_ARTICLE_SHARE);
  return main
    ? [
        ...visible('dialog, [role=dialog], [role=alertdialog]').filter(
          (it) => !main.contains(it) && !it.contains(main),
        ),
        main,
      ]
    : [];
}

export function readText({ format, scope, main, reveal }: ReadText): PageText {
  const chosen = scope === null ? undefined : elementOf(scope);
  if (format === 'metadata') return { text: metadataOf(chosen), frames: [], partial: false };
  const body = document.body ?? document.documentElement;
  const parts = !chosen && main ? mainContent(body) : [];
  if (chosen || parts.length) findCovers();
  const exact = format === 'html' ? undefined : editorText(chosen ?? body, format === 'markdown');
  if (exact !== undefined) return { text: exact, frames: [], partial: false };
  const renderer = format === 'html' ? new HtmlRenderer(reveal) : new TextRenderer(format === 'markdown', reveal);
  const text = (parts.length ? parts : [chosen ?? body]).map((part) => renderer.render(part)).join('\n\n');
  return { text, frames: renderer.frames.map(idOf), partial: parts.length > 0 };
}
