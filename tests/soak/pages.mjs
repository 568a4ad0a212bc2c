// The soak's pages, and the server's side of them.
import { WebSocketServer } from 'ws';
import { HOSTS } from '../harness/index.mjs';

export const BUTTONS = 24;
export const SERVER_QUOTE = 'from the server';

/** Reports synchronously, so that an event that was handled has been counted, however soon the browser dies. */
const controlsOf = (page) => `
<form onsubmit="event.preventDefault(); act(this.note.value)"><input name="note" aria-label="Note"></form>
${Array.from({ length: BUTTONS }, (_, n) => `<button id="b${n}" onclick="act('${page} button ${n}')">Button ${n}</button>`).join('')}
<p id="echo"></p>
${reporterOf(page)}`;

const reporterOf = (page) => `<script>
  function act(token) {
    const request = new XMLHttpRequest();
    request.open('POST', '/report?page=${page}', false);
    request.send(token);
    relay(token);
  }
  var show = (token) => globalThis.echo?.replaceChildren('Echo of ' + token + '.');
  var relay = show;
</script>`;

const framed = (host) => (page, site) =>
  `<iframe width="900" height="300" src="${site.url(`/frame?page=${page}`, host)}"></iframe>${reporterOf(page)}`;

/** The kinds differ in where the controls are, and in the way by which an action's echo gets onto the page. */
const BODIES = {
  plain: controlsOf,
  socket: (page) => `${controlsOf(page)}<script>
    const socket = new WebSocket('ws://' + location.host);
    const opened = new Promise((done) => (socket.onopen = done));
    socket.onmessage = ({ data }) => show(data);
    relay = (token) => void opened.then(() => socket.send(token));
  </script>`,
  worker: (page) => `${controlsOf(page)}<script>
    const worker = new Worker('/echo.js');
    worker.onmessage = ({ data }) => show(data);
    relay = (token) => worker.postMessage(token);
  </script>`,
  frame: framed(HOSTS[0]),
  'cross-site frame': framed(HOSTS[1]),
};
export const KINDS = Object.keys(BODIES);

export function servePages(site, ledger) {
  site.route(
    '/work',
    ({ query: { page, kind } }) => `<title>${page}</title><h1>This is ${page}.</h1>${BODIES[kind](page, site)}`,
  );
  site.route('/frame', ({ query }) => controlsOf(query.page));
  site.route('/echo.js', 'onmessage = ({ data }) => postMessage(data)');
  site.route('/report', ({ query, body }) => {
    ledger.saw(body, query.page);
    // The site's own record of a long run would fill the memory.
    site.requests.length = 0;
    return 'counted';
  });
  site.route('/quote.txt', ({ query }) => {
    ledger.quoted.add(query.token);
    return SERVER_QUOTE;
  });
  new WebSocketServer({ server: site.servers[0] }).on('connection', (socket) =>
    socket.on('error', () => {}).on('message', (token) => socket.send(String(token))),
  );
}
