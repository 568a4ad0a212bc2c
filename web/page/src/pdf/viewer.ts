// Reads the text from Chrome's PDF viewer, through the messages that it takes from the document around it.
import { queryAll, stripInvisibleChars } from '../dom';

const ANSWER_TIMEOUT_MS = 4000;
const RETRY_MS = 250;

/** The viewer gives only the text that is selected, so this leaves all of it selected. */
export function readViewerText(): Promise<string | null> {
  const viewer = () => (queryAll('iframe')[0] as HTMLIFrameElement | undefined)?.contentWindow;
  const ask = () => ['selectAll', 'getSelectedText'].forEach((type) => viewer()?.postMessage({ type }, '*'));
  return new Promise((resolve) => {
    const finish = (text: string | null) => {
      clearInterval(retries);
      clearTimeout(timeout);
      removeEventListener('message', onMessage);
      resolve(text);
    };
    const onMessage = ({ source, data }: MessageEvent<{ type?: string; selectedText?: string } | null>) => {
      if (source === viewer() && data?.type === 'getSelectedTextReply')
        finish(stripInvisibleChars(data.selectedText ?? '').replaceAll('\r', ''));
    };
    // A viewer that is still starting drops messages.
    const retries = setInterval(ask, RETRY_MS);
    const timeout = setTimeout(() => finish(null), ANSWER_TIMEOUT_MS);
    addEventListener('message', onMessage);
    ask();
  });
}
