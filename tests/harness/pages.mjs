/** A route that answers with `content` after a while, as a real server does. */
export const slowly = (content, milliseconds) => () =>
  new Promise((resolve) => setTimeout(resolve, milliseconds, content));

/** A page with a button that runs `script`, and `show(text)` to put a result on it. */
export const pageWith = (script, more = '') => `<button id="go">Go</button><p id="out"></p>${more}
  <script>const show = (text) => (out.textContent = text); go.addEventListener('click', async () => { ${script} })</script>`;

export const opOf = (receipt) => receipt.match(/\bop_\d+/)[0];
