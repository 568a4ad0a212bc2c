(() => {
'use strict';
// src/invoke.ts
function invoke(name, ...args) {
  return this[name]?.(...args);
}
return {
  invoke
};
})().invoke
