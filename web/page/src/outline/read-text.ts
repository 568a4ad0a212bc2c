// Reads a page's text as Markdown, plain text, HTML or metadata.
import type { OmittedText, PageText, ReadText } from '../../../protocol';
import { elementOf, encloses, idOf, isVisible, queryAll, scopesIn } from '../dom';
import { findCovers } from '../dom/legibility';
import { editorText } from './editor-text';
import { HtmlRenderer } from './html-renderer';
import { metadataOf } from './metadata';
import { TextRenderer } from './text-renderer';

/** A `main` with less than this share of the page's text probably does not hold the real content. */
const MIN_MAIN_SHARE = 0.1;
const MIN_ARTICLE_SHARE = 0.4;
/** Without the page's headline an article may be a teaser for another page, so it has to be most of the text. */
const MIN_UNTITLED_SHARE = 0.7;
/** This much text is real content whatever its share, as in an article above a long discussion. */
const AMPLE_CHARS = 2000;
const NOTHING_OMITTED: OmittedText = { characters: 0, frames: 0 };

const lengthOf = (element: Element) => (element instanceof HTMLElement ? element.innerText.length : 0);

/** The page's main content and any dialogs over it. Empty if the page does not mark its main content. */
function mainContent(body: Element): Element[] {
  const scopes = scopesIn(document);
  const visible = (selector: string) => queryAll(selector, document, scopes).slice(0, 100).filter(isVisible);
  const only = (selector: string, qualifies: (element: Element) => boolean) => {
    const [first, ...others] = visible(selector);
    return first && others.every((other) => first.contains(other)) && qualifies(first) ? first : undefined;
  };
  const hasShare = (element: Element, share: number) => lengthOf(element) >= lengthOf(body) * share;
  const hasContent = (element: Element, share: number) =>
    lengthOf(element) > AMPLE_CHARS || !!element.querySelector('iframe, slot') || hasShare(element, share);
  const isStory = (element: Element) => {
    const headlines = visible('h1');
    const own = headlines.filter((headline) => encloses(element, headline));
    if (headlines.length && !own.length) return false;
    return own.length && own.length === headlines.length
      ? hasContent(element, MIN_ARTICLE_SHARE)
      : hasShare(element, MIN_UNTITLED_SHARE);
  };
  const main =
    only('main, [role=main]', (element) => hasContent(element, MIN_MAIN_SHARE)) ??
    only('article', isStory) ??
    only('#content, #main', isStory);
  return main
    ? [
        ...visible('dialog, [role=dialog], [role=alertdialog]').filter(
          (it) => !main.contains(it) && !it.contains(main),
        ),
        main,
      ]
    : [];
}

function omittedBy(parts: Element[], body: Element): OmittedText {
  const scopes = scopesIn(document);
  // `innerText` is much faster than rendering, but leaves out shadow trees.
  const measure = scopes.length > 1 ? (it: Element) => new TextRenderer(false, false).render(it).length : lengthOf;
  const frames = queryAll('iframe, frame, object, embed', document, scopes).filter(
    (frame) => isVisible(frame) && !parts.some((part) => encloses(part, frame)),
  );
  const characters = parts.reduce((rest, part) => rest - measure(part), measure(body));
  return { characters: Math.max(characters, 0), frames: frames.length };
}

export function readText({ format, scope, main, reveal }: ReadText): PageText {
  const chosen = scope === null ? undefined : elementOf(scope);
  if (format === 'metadata') return { text: metadataOf(chosen), frames: [], omitted: NOTHING_OMITTED };
  const body = document.body ?? document.documentElement;
  const parts = !chosen && main ? mainContent(body) : [];
  if (chosen || parts.length) findCovers();
  const exact = format === 'html' ? undefined : editorText(chosen ?? body, format === 'markdown');
  if (exact !== undefined) return { text: exact, frames: [], omitted: NOTHING_OMITTED };
  const renderer = format === 'html' ? new HtmlRenderer(reveal) : new TextRenderer(format === 'markdown', reveal);
  const text = (parts.length ? parts : [chosen ?? body]).map((part) => renderer.render(part)).join('\n\n');
  return { text, frames: renderer.frames.map(idOf), omitted: parts.length ? omittedBy(parts, body) : NOTHING_OMITTED };
}
