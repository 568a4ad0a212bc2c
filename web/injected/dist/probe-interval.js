(() => {
// ../trace-console.ts
function traceConsole() {
  return console.context("tabwright");
}

// src/probe.ts
function probe(kind, args) {
  let id = kind === "clear" ? args[0] : 0;
  if (kind === "timeout" || kind === "interval") {
    const previous = setTimeout(() => {
    });
    clearTimeout(previous);
    id = previous + 1;
  }
  if (typeof id === "number") {
    const { event } = window;
    const inInputHandler = event?.isTrusted === true && (event instanceof UIEvent || event.type === "scroll");
    traceConsole().trace(kind, id, Number(args[1]) || 0, inInputHandler);
  }
  return false;
}
return {
  probe
};
})().probe("interval", arguments)
